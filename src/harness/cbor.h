/* The part of CBOR (RFC 8949) that Criterion's messages use. */
#ifndef CRITGATE_HARNESS_CBOR_H
#define CRITGATE_HARNESS_CBOR_H

#include "util/arena.h"

enum cbor_kind { CBOR_OTHER, CBOR_NUMBER, CBOR_TEXT, CBOR_LIST, CBOR_MAP };

struct cbor {
    enum cbor_kind kind;
    double number;
    const char *text;   /* ends with a NUL that `size` does not count, and may hold others */
    struct cbor *items; /* a map's are its keys and values by turns */
    size_t size;
};

/* NULL unless the bytes are exactly one value, with every length given and at most 16 levels.
 * Memory is in proportion to the bytes. */
const struct cbor *cbor_parse(struct arena *arena, const unsigned char *bytes, size_t size);

/* Each takes NULL, and gives NULL or NAN for what is not there. */
const struct cbor *cbor_member(const struct cbor *map, const char *key);
const struct cbor *cbor_item(const struct cbor *list, size_t index);
double cbor_number(const struct cbor *value);

#endif
