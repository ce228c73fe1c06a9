#include "harness/cbor.h"

#include "util/text.h"

#include <math.h>

enum { MAX_DEPTH = 16 };
enum major { UNSIGNED, NEGATIVE, BYTES, TEXT, LIST, MAP, TAG, SIMPLE };

struct reader {
    struct arena *arena;
    const unsigned char *at, *end;
    size_t values_left; /* each takes a byte, so that nested lengths cannot claim the same bytes
                           twice */
};

/* An IEEE 754 number with this many bits of exponent and of fraction. */
static double floating(uint64_t bits, unsigned exponent_bits, unsigned fraction_bits)
{
    uint64_t one = (uint64_t)1 << fraction_bits, fraction = bits & (one - 1);
    int most = (1 << exponent_bits) - 1, exponent = (int)(bits >> fraction_bits) & most;
    double size = exponent == most
                      ? (fraction ? NAN : INFINITY)
                      : ldexp((double)(fraction + (exponent ? one : 0)),
                              (exponent ? exponent : 1) - most / 2 - (int)fraction_bits);
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

static bool read_value(struct reader *reader, struct cbor *value, size_t depth);

static bool read_items(struct reader *reader, struct cbor *value, uint64_t count, size_t each,
                       size_t depth)
{
    if (count > reader->values_left / each || depth >= MAX_DEPTH)
        return false;
    value->size = (size_t)count * each;
    reader->values_left -= value->size;
    value->items = NEW(reader->arena, struct cbor, value->size);
    for (size_t i = 0; i < value->size; i++)
        if (!read_value(reader, &value->items[i], depth + 1))
            return false;
    return true;
}

static bool read_value(struct reader *reader, struct cbor *value, size_t depth)
{
    if (reader->at == reader->end)
        return false;
    enum major major = *reader->at >> 5;
    unsigned small = *reader->at++ & 31U;
    size_t width = small < 24 ? 0 : (size_t)1 << (small - 24);
    uint64_t argument = width ? 0 : small;
    if (width > 8 || width > (size_t)(reader->end - reader->at) || major == TAG)
        return false;
    for (size_t i = 0; i < width; i++)
        argument = argument << 8 | *reader->at++;
    if (major == LIST || major == MAP) {
        value->kind = major == LIST ? CBOR_LIST : CBOR_MAP;
        return read_items(reader, value, argument, major == LIST ? 1 : 2, depth);
    }
    if (major == BYTES || major == TEXT) {
        if (argument > (size_t)(reader->end - reader->at))
            return false;
        *value = (struct cbor){
            CBOR_TEXT,
            .text = arena_slice(reader->arena, (const char *)reader->at, (size_t)argument),
            .size = (size_t)argument};
        reader->at += argument;
    } else if (major != SIMPLE) {
        *value = (struct cbor){CBOR_NUMBER, .number = major == UNSIGNED ? (double)argument
                                                                        : -1 - (double)argument};
    } else if (width >= 2) {
        *value = (struct cbor){CBOR_NUMBER, .number = width == 2   ? floating(argument, 5, 10)
                                                      : width == 4 ? floating(argument, 8, 23)
                                                                   : floating(argument, 11, 52)};
    }
    return true;
}

const struct cbor *cbor_parse(struct arena *arena, const unsigned char *bytes, size_t size)
{
    struct reader reader = {arena, bytes, bytes + size, size};
    struct cbor *value = NEW(arena, struct cbor, 1);
    return read_value(&reader, value, 0) && reader.at == reader.end ? value : NULL;
}

const struct cbor *cbor_member(const struct cbor *map, const char *key)
{
    for (size_t i = 0; map && map->kind == CBOR_MAP && i < map->size; i += 2)
        if (text_equal(map->items[i].text, key))
            return &map->items[i + 1];
    return NULL;
}

const struct cbor *cbor_item(const struct cbor *list, size_t index)
{
    return list && list->kind == CBOR_LIST && index < list->size ? &list->items[index] : NULL;
}

double cbor_number(const struct cbor *value)
{
    return value && value->kind == CBOR_NUMBER ? value->number : NAN;
}
