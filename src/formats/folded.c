#include "formats/folded.h"

#include "formats/formats.h"
#include "util/escape.h"

#include <math.h>
#include <string.h>

struct fold {
    FILE *out;
    struct arena arena;
    const struct frames *frames;
    bool is_head;
};

/* The format has no escape for its separator, which a type such as [u8; 32] holds. */
static const char *extended(struct arena *arena, const char *stack, const char *name)
{
    char *longer = arena_printf(arena, "%s;%s", stack, escape_text(arena, ESCAPE_LOG, name));
    for (char *at = longer + strlen(stack) + 1; (at = strchr(at, ';'));)
        *at = ',';
    return longer;
}

/* Writes the frames from `next` that are `depth` deep or more, then their caller's own time.
 * Returns the index after them. */
static size_t write_stack(struct fold *fold, const char *stack, double ns, size_t next,
                          size_t depth)
{
    while (next < fold->frames->count && fold->frames->items[next].depth >= depth) {
        const struct frame *frame = &fold->frames->items[next];
        double callee_ns = fold->is_head ? frame->head_ns : frame->base_ns;
        next = write_stack(fold, extended(&fold->arena, stack, frame->function), callee_ns,
                           next + 1, depth + 1);
        ns -= callee_ns;
    }
    if (round(ns * 1000) >= 1)
        fprintf(fold->out, "%s %.0f\n", stack, ns * 1000);
    return next;
}

void folded_write(FILE *out, const char *benchmark, const struct explanation *explanation)
{
    if (!explanation || !explanation->stacks.count)
        return;
    struct fold fold = {.out = out, .frames = &explanation->stacks};
    write_stack(&fold, extended(&fold.arena, "base", benchmark), explanation->base_ns, 0, 0);
    fold.is_head = true;
    write_stack(&fold, extended(&fold.arena, "head", benchmark), explanation->head_ns, 0, 0);
    arena_free(&fold.arena);
}

void folded_report(const struct view *view, const struct report *report)
{
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct comparison *comparison = report->rows.items[i].comparison;
        folded_write(view->out, comparison->name, comparison->explanation);
    }
}

void folded_trends(const struct view *view, const struct trends *trends)
{
    folded_write(view->out, trends->explained, trends->explanation);
}
