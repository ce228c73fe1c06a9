/* One YAML document as a tree, with aliases and merges resolved. The only user of libyaml. */
#ifndef CRITGATE_CONFIG_DOCUMENT_H
#define CRITGATE_CONFIG_DOCUMENT_H

#include "util/error.h"

/* Past this many errors in one file, no more are looked for. */
enum { MAX_CONFIG_ERRORS = 1000 };

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAPPING };

struct member {
    const char *key; /* NULL in a list */
    struct origin origin;
    const struct node *value;
    bool is_merge; /* the key is an unquoted << */
    /* For `5%` in `{limit: 1,5%}`, the key `limit`, whose unquoted value a comma ended. Else NULL.
     */
    const char *truncated_key;
};

struct node {
    enum node_kind kind;
    struct origin origin;
    const char *text; /* of a scalar or a null, as written */
    bool
        is_quoted; /* a scalar is in quotes, a block or tagged !!str, so it is only ever a string */
    struct LIST_OF(struct member) members;
    size_t weight; /* with every alias written out: its nodes, and one for each 64 bytes of text */
};

/* The root, which is a null for an empty file, or NULL if the text is not YAML. A repeated key or
 * a second document adds an error but still gives a tree, so that other errors show too. */
const struct node *document_parse(struct arena *arena, const char *file, const char *bytes,
                                  size_t size, struct errors *errors);

#endif
