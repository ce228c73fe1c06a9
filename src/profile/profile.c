#include "profile/profile.h"

#include "profile/attribute.h"
#include "profile/sampler.h"
#include "profile/stacks.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/map.h"
#include "util/path.h"

#include <math.h>
#include <string.h>

/* The rest of the budget is for stopping the processes and for the attribution. */
#define SAMPLING_SHARE 0.9

struct head_file {
    struct line_ranges changes, items;
    struct line_ranges **edits; /* by line, once asked for */
    size_t lines;
};

struct head_files {
    struct arena *arena;
    const struct profile_request *request;
    struct map by_name;
};

static struct head_file *read_head_file(const struct head_files *files, const char *name)
{
    struct arena *arena = files->arena;
    const struct profile_request *request = files->request;
    struct head_file *file = NEW(arena, struct head_file, 1);
    file->changes = request->changed_lines(arena, request->context, name);
    if (file->changes.count) {
        const char *text = file_text(arena, path_join(arena, request->head.root, name));
        file->items = source_items(arena, text);
        file->lines = text_count(text, strlen(text), '\n') + 1;
        file->edits = NEW(arena, struct line_ranges *, file->lines + 1);
    }
    return file;
}

static struct line_ranges edits_around(void *context, struct place place)
{
    struct head_files *files = context;
    void **slot = map_at(files->arena, &files->by_name, place.file);
    struct head_file *file = *slot = *slot ? *slot : read_head_file(files, place.file);
    if (place.line < 1 || (size_t)place.line > file->lines)
        return (struct line_ranges){0};
    struct line_ranges **edits = &file->edits[place.line];
    if (!*edits) {
        *edits = NEW(files->arena, struct line_ranges, 1);
        **edits = source_edits_around(files->arena, &file->items, &file->changes, place.line);
    }
    return **edits;
}

/* Returns why there are no samples, or NULL. */
static const char *sample_sides(struct arena *arena, const struct profile_request *request,
                                struct sampled sampled[SIDE_COUNT])
{
    const struct profile_side *sides[] = {&request->base, &request->head};
    double budget_s = request->budget_s > 0 ? request->budget_s : PROFILE_BUDGET_S;
    double end_s = clock_steady_s() + SAMPLING_SHARE * budget_s;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct profile_side *side = sides[i];
        double allowed_s = (end_s - clock_steady_s()) / (double)(SIDE_COUNT - i);
        struct subject subject = {&side->process, side->executable, side->root, allowed_s};
        const char *flaw = sampler_run(arena, &subject, &sampled[i].samples);
        if (flaw)
            return arena_printf(arena, "the %s was not sampled: %s",
                                i == SIDE_BASE ? "base" : "head", flaw);
        sampled[i].ns = side->ns;
    }
    return NULL;
}

static struct explanation explain(struct arena *arena, const struct profile_request *request)
{
    struct head_files files = {.arena = arena, .request = request};
    struct evidence evidence = {.noise_percent = fmax(request->noise_percent, 0),
                                .edits_around = edits_around,
                                .context = &files};
    const char *why_none = profile_unavailable();
    if (!why_none && !(request->base.ns > 0 && request->head.ns > 0))
        why_none = "the benchmark has no time on one side";
    if (!why_none)
        why_none = sample_sides(arena, request, evidence.sides);
    if (why_none)
        return (struct explanation){
            .base_ns = request->base.ns, .head_ns = request->head.ns, .why_none = why_none};
    struct explanation explanation = attribute(arena, &evidence);
    explanation.stacks = stacks_merge(arena, evidence.sides);
    return explanation;
}

static struct cause copy_cause(struct arena *arena, const struct cause *cause)
{
    struct cause copy = *cause;
    copy.function = arena_copy(arena, cause->function);
    copy.file = arena_copy(arena, cause->file);
    copy.spent_in = arena_copy(arena, cause->spent_in);
    copy.callers = (struct strings){0};
    for (size_t i = 0; i < cause->callers.count; i++)
        PUSH(arena, &copy.callers, arena_copy(arena, cause->callers.items[i]));
    return copy;
}

const char *profile_unavailable(void)
{
    return sampler_unavailable();
}

struct explanation profile_explain(struct arena *arena, const struct profile_request *request)
{
    /* Samples and symbols take megabytes, and little of them is kept. */
    struct arena scratch = {0};
    struct explanation found = explain(&scratch, request);
    struct explanation kept = {.base_ns = found.base_ns,
                               .head_ns = found.head_ns,
                               .why_none = arena_copy(arena, found.why_none)};
    for (size_t i = 0; i < found.causes.count; i++)
        PUSH(arena, &kept.causes, copy_cause(arena, &found.causes.items[i]));
    for (size_t i = 0; i < found.stacks.count; i++) {
        struct frame frame = found.stacks.items[i];
        frame.function = arena_copy(arena, frame.function);
        PUSH(arena, &kept.stacks, frame);
    }
    arena_free(&scratch);
    return kept;
}
