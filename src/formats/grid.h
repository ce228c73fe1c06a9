/* Rows and columns of text, and their alignment on a terminal. */
#ifndef CRITGATE_FORMATS_GRID_H
#define CRITGATE_FORMATS_GRID_H

#include "formats/words.h"

enum column_kind {
    COLUMN_TEXT,   /* ours, aligned left */
    COLUMN_NUMBER, /* ours, aligned right */
    COLUMN_NAME,   /* the user's: a name, shortened to fit but never to look like another */
    COLUMN_PROSE,  /* the user's: a sentence, shortened to fit */
    COLUMN_REMARK, /* the user's: a sentence that goes below its row unless all else fits */
};

struct column {
    const char *title;
    enum column_kind kind;
    bool toned;      /* it takes the row's colour */
    unsigned spared; /* when the terminal is narrow, the highest goes first; 0 stays */
};

struct grid_row {
    enum tone tone;
    const char **cells;
    const char *group; /* set by grid_print: what it took off the name, to print above the row */
};

struct grid {
    const char *title; /* may be NULL */
    struct LIST_OF(struct column) columns;
    struct LIST_OF(struct grid_row) rows;
};
struct grids LIST_OF(struct grid);

/* Adds a row, and returns its cells to be filled. */
const char **grid_add_row(struct arena *arena, struct grid *grid, enum tone tone);
/* Prints the grid within the view's width. A column with no text is left out. If names are too
 * long, it takes their groups off them, and prints each group once. */
void grid_print(const struct view *view, struct grid *grid);

/* The tables of a sweep or a history. A sweep's benchmarks go `across` to a table. */
struct grids trends_grids(struct arena *arena, const struct trends *trends, size_t across);
/* "2 steps in 8 benchmarks over 12 revisions". */
const char *trends_tally(struct arena *arena, const struct trends *trends);
/* A commit's first seven digits, else a record's day. */
const char *point_label(struct arena *arena, const struct point *point);

#endif
