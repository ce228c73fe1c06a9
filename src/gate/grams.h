/* An index of texts by their three-byte runs, so that many patterns and many names need not be
 * tried pair by pair. Case is folded, and a run never spans a `*`. */
#ifndef CRITGATE_GATE_GRAMS_H
#define CRITGATE_GATE_GRAMS_H

#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct gram_index {
    unsigned bits;    /* there are 2^bits buckets, and one more for texts with no run */
    uint32_t *starts; /* where each bucket begins in `places` */
    uint32_t *places; /* of texts in the list that was indexed */
};

/* Files each text under every one of its runs. */
struct gram_index grams_index_all(struct arena *arena, const struct strings *texts);
/* Files each text once, under the run that the fewest others have. A name can then match only the
 * patterns that are under one of its own runs, or under none. */
struct gram_index grams_index_rarest(struct arena *arena, const struct strings *texts);

/* Some texts that share a run. Others may be among them, by a collision. */
struct bucket {
    const uint32_t *places;
    size_t count;
};

/* Start it with only `text` set. */
struct gram_cursor {
    const char *text;
    uint32_t window;
    size_t run;
};
/* The bucket of each of the text's runs in turn, and last that of texts with no run. */
bool grams_next(const struct gram_index *index, struct gram_cursor *cursor, struct bucket *bucket);

#endif
