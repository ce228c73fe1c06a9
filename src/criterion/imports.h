/* What Criterion's companions print: benchmark lists, cargo-criterion's messages, critcmp's export.
 */
#ifndef CRITGATE_CRITERION_IMPORTS_H
#define CRITGATE_CRITERION_IMPORTS_H

#include "criterion/schema.h"
#include "util/error.h"

/* The titles in the output of a bench executable's --list, in order. */
struct strings import_titles(struct arena *arena, const char *output);
/* Whether Criterion cut the title short. If so, `*length` is the part that the name starts with. */
bool title_is_cut(const char *title, size_t *length);
/* Return the key under which a title and the name of its result are equal: the last line, and of a
 * long name only the part that Criterion keeps. */
const char *title_to_key(struct arena *arena, const char *title);
const char *name_to_key(struct arena *arena, const char *name);
/* Return the sorted names, with duplicates, in the output of `cargo bench -- --list` or in a text
 * with one on each line. */
struct strings import_names(struct arena *arena, const char *text);

/* Append to benchmarks the `benchmark-complete` lines of `cargo criterion --message-format=json`.
 * Fail if a message is damaged, or text ends inside a group. */
bool import_messages(struct arena *arena, const char *text, struct comparisons *benchmarks,
                     struct errors *errors);

/* Whether the value is what `critcmp --export` writes. */
bool is_critcmp_export(const json_t *root);
struct comparisons import_critcmp(struct arena *arena, const json_t *root, const char *path);

#endif
