/* "Did you mean": the known words nearest to an unknown one. */
#ifndef CRITGATE_GATE_SUGGEST_H
#define CRITGATE_GATE_SUGGEST_H

#include "gate/grams.h"

/* Words prepared for many look-ups. */
struct lexicon {
    struct strings words;
    struct gram_index index;
    unsigned char *votes; /* for each word; all 0 between look-ups */
};
struct lexicon lexicon_of(struct arena *arena, struct strings words);

/* Up to three words, nearest first; none if nothing is near. */
struct strings lexicon_nearest(struct arena *arena, const struct lexicon *lexicon,
                               const char *word);

/* "'a', 'b' or 'c'", ending with how many more there are after `most`. */
const char *list_words(struct arena *arena, const struct strings *words, size_t most,
                       const char *conjunction);
/* A message's second line: "\ndid you mean 'x'?", or the choices if none is near. */
const char *suggest(struct arena *arena, struct strings choices, const char *word);

#endif
