/* The frame of a self-contained HTML page. */
#ifndef CRITGATE_FORMATS_PAGE_H
#define CRITGATE_FORMATS_PAGE_H

#include "formats/grid.h"

struct banner {
    const char *command;
    enum result result;
    const char *verdict, *tally; /* the verdict may be "" */
    const struct facts *heading;
    const struct errors *errors;
    const struct strings *notes;
};

/* The class for each tone. */
extern const char *const tone_classes[TONE_STRONG + 1];

/* Everything up to the tables. Each table is sortable, by a cell's `data-v` if it has one, and
 * the filter hides the rows and the figures that lack its text. */
void page_open(const struct view *view, const struct banner *banner);
void page_grid(FILE *out, const struct grid *grid);
/* A benchmark's causes and flame graph, or nothing if `explanation` is NULL. Returns whether it
 * drew a graph. */
bool page_causes(const struct view *view, const char *benchmark,
                 const struct explanation *explanation);
/* A link down to them. */
void page_link_causes(FILE *out, const char *benchmark);
/* Text that keeps its lines. */
void page_block(const struct view *view, enum tone tone, const char *text);
void page_close(const struct view *view, bool has_graphs);

#endif
