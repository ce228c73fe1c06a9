/* Write git trees through a private index and object directory, so that the user's repository is
 * only read. */
#ifndef CRITGATE_CHECKOUT_TREE_WRITER_H
#define CRITGATE_CHECKOUT_TREE_WRITER_H

#include "util/process.h"

struct tree_writer {
    struct arena *arena;
    const char *repository_root;
    struct strings environment;
    struct errors *errors;
};

/* Start a tree from tree_id. New objects go to the directory objects. */
MUST_CHECK bool tree_writer_open(struct arena *arena, struct tree_writer *writer,
                                 const char *repository_root, const char *objects,
                                 const char *tree_id, struct errors *errors);

/* Run git with arguments followed by operands, in as many calls as the operands need. */
MUST_CHECK bool tree_writer_update(const struct tree_writer *writer, struct strings arguments,
                                   const struct strings *operands);

/* Run git with arguments, and set *object_id to the line that it prints. */
MUST_CHECK bool tree_writer_create_object(const struct tree_writer *writer,
                                          struct strings arguments, const char **object_id);

/* Set *tree_id to the tree of the index. The writer stays usable. */
MUST_CHECK bool tree_writer_write(const struct tree_writer *writer, const char **tree_id);

/* Return the environment entry that makes git read objects from directory as well. */
const char *format_alternate_objects(struct arena *arena, const char *directory);

#endif
