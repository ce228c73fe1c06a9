/* Workflow commands that GitHub shows as annotations. */
#include "formats/causes.h"
#include "formats/order.h"

#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

/* GitHub drops what a step prints past this many of one level. */
enum { SHOWN_PER_LEVEL = 10 };

struct level {
    const char *name;
    size_t count;
};

static void annotate(const struct view *view, struct level *level, struct origin origin,
                     const char *title, const char *message)
{
    if (level->count++ >= SHOWN_PER_LEVEL)
        return;
    fprintf(view->out, "::%s ", level->name);
    if (origin.line) {
        const char *path = path_join(view->arena, view->folder ? view->folder : ".", origin.file);
        fputs("file=", view->out);
        escape_write(
            view->out, ESCAPE_PROPERTY,
            *path == '/' ? path : path_normal(view->arena, path_join(view->arena, "/", path)) + 1);
        fprintf(view->out, ",line=%d,", origin.line);
    }
    escape_between(view->out, ESCAPE_PROPERTY, "title=", title, "::");
    escape_write(view->out, ESCAPE_WORKFLOW, message);
    fputc('\n', view->out);
}

/* The largest cause that the diff touches, since a review shows those lines; else the largest. */
static struct origin blamed_line(const struct explanation *explanation)
{
    const struct cause *blamed = NULL;
    for (size_t i = 0; i < causes_shown(explanation); i++) {
        const struct cause *cause = &explanation->causes.items[i];
        if (cause->file && (!blamed || (cause->changed && !blamed->changed)))
            blamed = cause;
    }
    return blamed ? (struct origin){blamed->file, blamed->line} : (struct origin){0};
}

static void annotate_row(const struct view *view, struct level *level, const struct row *row)
{
    if (level->count >= SHOWN_PER_LEVEL) {
        level->count++;
        return;
    }
    const char *name = escape_text(view->arena, ESCAPE_LOG, row->comparison->name);
    const char *text = escape_text(view->arena, ESCAPE_LOG, row_text(view->arena, row));
    struct strings causes = cause_lines(view->arena, row->comparison->explanation, ": ");
    struct view from_root = *view;
    from_root.folder = NULL; /* a cause's file starts at the repository's root */
    annotate(&from_root, level, blamed_line(row->comparison->explanation),
             arena_printf(view->arena, "critgate %s", status_names[row->status]),
             arena_printf(view->arena, "%s: %s%s%s", name, text, causes.count ? "\n" : "",
                          strings_join(view->arena, &causes, "\n")));
}

static void annotate_errors(const struct view *view, struct level *level,
                            const struct errors *errors)
{
    for (size_t i = 0; i < errors->count; i++) {
        const struct error *item = &errors->items[i];
        annotate(view, level, item->origin, "critgate",
                 item->origin.line ? item->message : error_text(view->arena, item));
    }
}

void github_lint(const struct view *view, const struct lint *lint)
{
    annotate_errors(view, &(struct level){"error", 0}, &lint->errors);
    struct level warning = {"warning", 0}, notice = {"notice", 0};
    for (size_t i = 0; i < lint->changes.count; i++) {
        const struct setting_change *change = &lint->changes.items[i];
        annotate(view, change->effect == EFFECT_LOOSENS ? &warning : &notice,
                 change->after && !change->removed ? change->after->origin : (struct origin){0},
                 "critgate", change_line(view->arena, change));
    }
    annotate_errors(view, &warning, &lint->warnings);
}

void github_report(const struct view *view, const struct report *report)
{
    struct level error = {"error", 0}, warning = {"warning", 0}, notice = {"notice", 0};
    const struct row **rows = rows_by_severity(view->arena, report);
    annotate_errors(view, &error, &report->errors);
    for (size_t i = 0; i < report->rows.count; i++)
        if (rows[i]->status != STATUS_PASS && rows[i]->status != STATUS_IGNORED)
            annotate_row(view, row_blocks(rows[i]) ? &error : &warning, rows[i]);
        else if (rows[i]->comparison->explanation)
            annotate_row(view, &notice, rows[i]);
    bool cut = error.count > SHOWN_PER_LEVEL || warning.count > SHOWN_PER_LEVEL;
    annotate(view, &notice, (struct origin){0}, "critgate",
             arena_printf(view->arena, "%s: %s%s", verdict_words[report_result(report)],
                          tally_text(view->arena, report),
                          cut ? " (only the worst ten of each level are annotated)" : ""));
    for (size_t i = 0; i < report->notes.count; i++)
        annotate(view, &notice, (struct origin){0}, "critgate", report->notes.items[i]);
}
