#include "record/explanation.h"

#include <stdint.h>

static void write_times(struct json_writer *json, double base_ns, double head_ns)
{
    json_put_number(json, "base_ns", base_ns);
    json_put_number(json, "head_ns", head_ns);
}

static void write_cause(struct json_writer *json, const struct cause *cause)
{
    json_open(json, NULL, '{');
    json_put_text(json, "function", cause->function);
    json_put_text(json, "file", cause->file);
    json_put_number(json, "line", cause->line);
    json_put_strings(json, "callers", &cause->callers);
    write_times(json, cause->base_ns, cause->head_ns);
    json_put_bool(json, "changed", cause->changed);
    if (cause->spent_in)
        json_put_text(json, "spent_in", cause->spent_in);
    json_close(json, '}');
}

static void write_frame(struct json_writer *json, const struct frame *frame)
{
    json_open(json, NULL, '{');
    json_put_text(json, "function", frame->function);
    json_put_number(json, "depth", (double)frame->depth);
    write_times(json, frame->base_ns, frame->head_ns);
    json_put_bool(json, "in_project", frame->in_project);
    json_close(json, '}');
}

void explanation_write(struct json_writer *json, const struct explanation *explanation)
{
    if (!explanation)
        return;
    json_open(json, "causes", '[');
    for (size_t i = 0; i < explanation->causes.count; i++)
        write_cause(json, &explanation->causes.items[i]);
    json_close(json, ']');
    json_open(json, "profile", '{');
    write_times(json, explanation->base_ns, explanation->head_ns);
    if (explanation->why_none)
        json_put_text(json, "why_no_causes", explanation->why_none);
    json_open(json, "stacks", '[');
    for (size_t i = 0; i < explanation->stacks.count; i++)
        write_frame(json, &explanation->stacks.items[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static bool read_cause(struct arena *arena, const json_t *object, struct causes *causes)
{
    struct cause cause = {.function = json_copy_at(arena, object, "function"),
                          .file = json_copy_at(arena, object, "file"),
                          .line = (int)json_count_at(object, "line", INT32_MAX, 0),
                          .callers = json_strings_at(arena, object, "callers"),
                          .spent_in = json_copy_at(arena, object, "spent_in"),
                          .base_ns = json_number_at(object, "base_ns"),
                          .head_ns = json_number_at(object, "head_ns"),
                          .changed = json_true_at(object, "changed")};
    PUSH(arena, causes, cause);
    return cause.function && cause.file && cause.base_ns >= 0 && cause.head_ns >= 0;
}

static bool read_frame(struct arena *arena, const json_t *object, struct frames *stacks)
{
    size_t deepest = stacks->count ? stacks->items[stacks->count - 1].depth + 1 : 0;
    struct frame frame = {.function = json_copy_at(arena, object, "function"),
                          .depth = json_count_at(object, "depth", deepest, SIZE_MAX),
                          .base_ns = json_number_at(object, "base_ns"),
                          .head_ns = json_number_at(object, "head_ns"),
                          .in_project = json_true_at(object, "in_project")};
    PUSH(arena, stacks, frame);
    return frame.function && frame.depth <= deepest && frame.base_ns >= 0 && frame.head_ns >= 0;
}

bool explanation_read(struct arena *arena, const json_t *row, const struct explanation **read)
{
    const json_t *causes = json_object_get(row, "causes"),
                 *profile = json_object_get(row, "profile"),
                 *stacks = json_object_get(profile, "stacks");
    *read = NULL;
    if (!causes)
        return true;
    struct explanation *explanation = NEW(arena, struct explanation, 1);
    *explanation = (struct explanation){.base_ns = json_number_at(profile, "base_ns"),
                                        .head_ns = json_number_at(profile, "head_ns"),
                                        .why_none = json_copy_at(arena, profile, "why_no_causes")};
    *read = explanation;
    bool sound = json_array_size(causes) || explanation->why_none;
    for (size_t i = 0; sound && i < json_array_size(causes); i++)
        sound = read_cause(arena, json_array_get(causes, i), &explanation->causes);
    for (size_t i = 0; sound && i < json_array_size(stacks) && i < MAX_FRAMES; i++)
        sound = read_frame(arena, json_array_get(stacks, i), &explanation->stacks);
    return sound;
}
