#include "gate/suggest.h"

#include "util/escape.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

enum {
    SHORTLIST = 32,
    MOST_VOTES = 1500,
    SUGGESTIONS = 3,
    COMPARED_BYTES = 128,
    LISTED_CHOICES = 16
};

struct candidate {
    size_t at;
    double score;
};

struct ranking {
    struct candidate best[SHORTLIST];
    size_t count;
};

static void rank(struct ranking *ranking, size_t at, double score)
{
    size_t place = ranking->count;
    if (place == SHORTLIST && score <= ranking->best[--place].score)
        return;
    ranking->count = place + 1;
    for (; place > 0 && ranking->best[place - 1].score < score; place--)
        ranking->best[place] = ranking->best[place - 1];
    ranking->best[place] = (struct candidate){at, score};
}

/* From 0 to 1: the share of both texts in their longest common subsequence, whatever the case.
 * Unlike an edit distance, it finds a name that gained or lost a whole word. */
static double likeness(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES), b_length = strnlen(b, COMPARED_BYTES);
    unsigned char common[COMPARED_BYTES + 1] = {0}, lower[COMPARED_BYTES];
    for (size_t j = 0; j < b_length; j++)
        lower[j] = (unsigned char)tolower((unsigned char)b[j]);
    for (size_t i = 0; i < a_length; i++) {
        unsigned char diagonal = 0, wanted = (unsigned char)tolower((unsigned char)a[i]);
        for (size_t j = 0; j < b_length; j++) {
            unsigned char above = common[j + 1], longer = above > common[j] ? above : common[j];
            common[j + 1] = lower[j] == wanted ? (unsigned char)(diagonal + 1) : longer;
            diagonal = above;
        }
    }
    double shared = common[b_length];
    double both = 2 * shared / (double)(a_length + b_length + !a_length);
    /* A name that holds the whole word is worth showing, however much else it has. */
    return a_length >= 3 && strstr(b, a) ? 0.5 + both / 2 : both;
}

struct lexicon lexicon_of(struct arena *arena, struct strings words)
{
    return (struct lexicon){words, grams_index_all(arena, &words),
                            NEW(arena, unsigned char, words.count)};
}

static int smallest_first(const void *left, const void *right)
{
    const struct bucket *a = left, *b = right;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->places > b->places) - (a->places < b->places);
}

/* The words that share the most of this one's rarest runs. A small lexicon is listed whole. */
static struct ranking shortlist(const struct lexicon *lexicon, const char *word)
{
    struct ranking ranking = {0};
    struct bucket buckets[COMPARED_BYTES];
    uint32_t voted[MOST_VOTES];
    size_t count = 0, votes = 0;
    struct gram_cursor cursor = {.text = word};
    while (count < COMPARED_BYTES && grams_next(&lexicon->index, &cursor, &buckets[count]))
        count++;
    sort_items(buckets, count, sizeof *buckets, smallest_first);
    for (size_t b = 0; b < count; b++)
        for (size_t i = 0; i < buckets[b].count && votes < MOST_VOTES; i++)
            lexicon->votes[voted[votes++] = buckets[b].places[i]]++;
    for (uint32_t i = 0; i < SHORTLIST && i < lexicon->words.count; i++)
        if (!lexicon->votes[i])
            rank(&ranking, i, 0);
    for (size_t i = 0; i < votes; i++)
        if (lexicon->votes[voted[i]]) {
            rank(&ranking, voted[i], lexicon->votes[voted[i]]);
            lexicon->votes[voted[i]] = 0;
        }
    return ranking;
}

struct strings lexicon_nearest(struct arena *arena, const struct lexicon *lexicon, const char *word)
{
    struct ranking rough = shortlist(lexicon, word), fine = {0};
    for (size_t i = 0; i < rough.count; i++)
        rank(&fine, rough.best[i].at, likeness(word, lexicon->words.items[rough.best[i].at]));

    struct strings nearest = {0};
    for (size_t i = 0; i < fine.count && i < SUGGESTIONS; i++)
        if (fine.best[i].score >= 0.55 && fine.best[i].score >= fine.best[0].score - 0.08)
            PUSH(arena, &nearest, lexicon->words.items[fine.best[i].at]);
    return nearest;
}

const char *list_words(struct arena *arena, const struct strings *words, size_t most,
                       const char *conjunction)
{
    struct strings parts = {0};
    for (size_t i = 0; i < words->count && i < most; i++)
        PUSH(arena, &parts, quoted(arena, words->items[i]));
    if (words->count > most)
        PUSH(arena, &parts, arena_printf(arena, "%zu more", words->count - most));
    if (parts.count < 2)
        return parts.count ? parts.items[0] : "none";
    const char *last = parts.items[--parts.count];
    return arena_printf(arena, "%s %s %s", strings_join(arena, &parts, ", "), conjunction, last);
}

const char *suggest(struct arena *arena, struct strings choices, const char *word)
{
    struct lexicon lexicon = lexicon_of(arena, choices);
    struct strings nearest = lexicon_nearest(arena, &lexicon, word);
    if (nearest.count)
        return arena_printf(arena, "\ndid you mean %s?",
                            list_words(arena, &nearest, SUGGESTIONS, "or"));
    return arena_printf(arena, "\nchoose from %s",
                        list_words(arena, &choices, LISTED_CHOICES, "and"));
}
