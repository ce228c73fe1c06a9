/* Why a benchmark is slower, in words. Every result holds the user's text, and needs escaping. */
#ifndef CRITGATE_FORMATS_CAUSES_H
#define CRITGATE_FORMATS_CAUSES_H

#include "formats/grid.h"

/* How many causes people are shown: three at most, and none of a NULL explanation. */
size_t causes_shown(const struct explanation *explanation);
/* A line for each of those, or the one that says why there are none. `fold` goes between a cause's
 * place and its times. */
struct strings cause_lines(struct arena *arena, const struct explanation *explanation,
                           const char *fold);
/* Those causes as a table. */
struct grid causes_grid(struct arena *arena, const struct explanation *explanation);
/* The lines for a terminal or a log. A view with a width gives each cause two. */
void print_causes(const struct view *view, const char *indent,
                  const struct explanation *explanation);

#endif
