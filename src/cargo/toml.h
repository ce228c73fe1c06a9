/* Read and write the TOML of cargo's manifests, lock files and configs, as jansson values.
 *
 * Cargo validates these files, so the parser accepts a superset of TOML 1.1: a duplicate key
 * replaces the earlier one. Floats and dates, which no cargo key takes, are read as strings. */
#ifndef CRITGATE_CARGO_TOML_H
#define CRITGATE_CARGO_TOML_H

#include "util/json.h"

/* Parse text into an object owned by arena. Return NULL if text is not TOML. */
json_t *toml_parse(struct arena *arena, const char *text);

/* Parse the file at path. Return NULL if it is missing, unreadable or not TOML. */
json_t *toml_read_file(struct arena *arena, const char *path);

/* Return the value at dotted_key, such as "build.target-dir", or NULL. table may be NULL. */
json_t *toml_get(const json_t *table, const char *dotted_key);

/* Format table as a TOML document, with one inline value per top-level key. */
const char *toml_format(struct arena *arena, const json_t *table);

#endif
