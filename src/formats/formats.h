/* The renderers. Each prints what the gate decided, and decides nothing. */
#ifndef CRITGATE_FORMATS_FORMATS_H
#define CRITGATE_FORMATS_FORMATS_H

#include "gate/lint.h"
#include "history/trends.h"

#include <stdio.h>

/* Where a renderer prints. A failed write is found on the stream afterwards. */
struct view {
    FILE *out;
    struct arena *arena;
    size_t width; /* in columns; 0 for no limit */
    bool color;
    bool all_rows;         /* no passing row is folded away */
    bool errors_elsewhere; /* they go to standard error, beside this text */
    size_t max_bytes;      /* for Markdown; 0 for what a GitHub comment holds */
    const char *folder;    /* the current folder, from the root that annotations start at */
};

/* A renderer is NULL where the format does not apply. */
struct format {
    const char *name;
    void (*report)(const struct view *, const struct report *);
    void (*trends)(const struct view *, const struct trends *);
    void (*lint)(const struct view *, const struct lint *);
};

enum document_kind { DOCUMENT_REPORT, DOCUMENT_TRENDS, DOCUMENT_LINT };
/* The format of that name if it can print such a document, else NULL. */
const struct format *format_named(enum document_kind kind, const char *name);
struct strings format_names(struct arena *arena, enum document_kind kind);

void json_report(const struct view *view, const struct report *report);
void ndjson_report(const struct view *view, const struct report *report);
void plain_report(const struct view *view, const struct report *report);
void table_report(const struct view *view, const struct report *report);
void markdown_report(const struct view *view, const struct report *report);
void html_report(const struct view *view, const struct report *report);
void csv_report(const struct view *view, const struct report *report);
void junit_report(const struct view *view, const struct report *report);
void github_report(const struct view *view, const struct report *report);
void bmf_report(const struct view *view, const struct report *report);
void action_benchmark_report(const struct view *view, const struct report *report);
void folded_report(const struct view *view, const struct report *report);

void json_trends(const struct view *view, const struct trends *trends);
void ndjson_trends(const struct view *view, const struct trends *trends);
void plain_trends(const struct view *view, const struct trends *trends);
void table_trends(const struct view *view, const struct trends *trends);
void markdown_trends(const struct view *view, const struct trends *trends);
void html_trends(const struct view *view, const struct trends *trends);
void csv_trends(const struct view *view, const struct trends *trends);
void folded_trends(const struct view *view, const struct trends *trends);

void json_lint(const struct view *view, const struct lint *lint);
void plain_lint(const struct view *view, const struct lint *lint);
void github_lint(const struct view *view, const struct lint *lint);

/* Each error as "error: FILE:LINE: what", with its advice and its program's output below. */
void print_errors(const struct view *view, const char *label, const struct errors *errors);
void print_notes(const struct view *view, const struct strings *notes);

#endif
