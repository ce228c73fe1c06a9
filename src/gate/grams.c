#include "gate/grams.h"

static uint32_t no_run(unsigned bits)
{
    return (uint32_t)1 << bits;
}

/* The bucket of the next run, or no_run at the end. */
static uint32_t next_gram(unsigned bits, struct gram_cursor *cursor)
{
    while (*cursor->text) {
        unsigned char byte = (unsigned char)*cursor->text++;
        cursor->window = (cursor->window << 8 | byte | 0x20U) & 0xffffff;
        cursor->run = byte == '*' ? 0 : cursor->run + 1;
        if (cursor->run >= 3)
            return cursor->window * 0x9e3779b1U >> (32 - bits);
    }
    return no_run(bits);
}

/* Counts a text in its bucket, or with `places` files it there. Buckets fill from their ends. */
static void file_under(struct gram_index *index, uint32_t gram, size_t place)
{
    if (index->places)
        index->places[--index->starts[gram]] = (uint32_t)place;
    else
        index->starts[gram]++;
}

static void file_all(struct gram_index *index, const struct strings *texts)
{
    for (size_t i = texts->count; i-- > 0;) {
        struct gram_cursor cursor = {.text = texts->items[i]};
        for (uint32_t gram; (gram = next_gram(index->bits, &cursor)) != no_run(index->bits);)
            file_under(index, gram, i);
    }
}

static void file_rarest(struct gram_index *index, const struct strings *texts,
                        const uint32_t *counts)
{
    for (size_t i = texts->count; i-- > 0;) {
        struct gram_cursor cursor = {.text = texts->items[i]};
        uint32_t rarest = next_gram(index->bits, &cursor);
        for (uint32_t gram; (gram = next_gram(index->bits, &cursor)) != no_run(index->bits);)
            rarest = counts[gram] < counts[rarest] ? gram : rarest;
        file_under(index, rarest, i);
    }
}

static struct gram_index empty_index(struct arena *arena, size_t texts)
{
    unsigned bits = 4;
    while (bits < 16 && no_run(bits) < 16 * texts)
        bits++;
    return (struct gram_index){bits, NEW(arena, uint32_t, no_run(bits) + 2), NULL};
}

/* Turns the counts into each bucket's end. */
static void make_room(struct arena *arena, struct gram_index *index)
{
    uint32_t last = no_run(index->bits) + 1;
    for (uint32_t gram = 1; gram <= last; gram++)
        index->starts[gram] += index->starts[gram - 1];
    index->places = NEW(arena, uint32_t, index->starts[last]);
}

struct gram_index grams_index_all(struct arena *arena, const struct strings *texts)
{
    struct gram_index index = empty_index(arena, texts->count);
    file_all(&index, texts);
    make_room(arena, &index);
    file_all(&index, texts);
    return index;
}

struct gram_index grams_index_rarest(struct arena *arena, const struct strings *texts)
{
    struct gram_index counts = empty_index(arena, texts->count),
                      index = empty_index(arena, texts->count);
    file_all(&counts, texts);
    file_rarest(&index, texts, counts.starts);
    make_room(arena, &index);
    file_rarest(&index, texts, counts.starts);
    return index;
}

bool grams_next(const struct gram_index *index, struct gram_cursor *cursor, struct bucket *bucket)
{
    if (!cursor->text)
        return false;
    uint32_t gram = next_gram(index->bits, cursor);
    if (gram == no_run(index->bits))
        cursor->text = NULL;
    *bucket = (struct bucket){index->places + index->starts[gram],
                              index->starts[gram + 1] - index->starts[gram]};
    return true;
}
