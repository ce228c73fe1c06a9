/* A report as JSON, both ways. docs/record.schema.json describes it. */
#ifndef CRITGATE_RECORD_RECORD_H
#define CRITGATE_RECORD_RECORD_H

#include "gate/report.h"
#include "util/file.h"
#include "util/json.h"

/* A document has the lowest version whose readers understand it. */
enum { RECORD_VERSION = 1, RECORD_LATEST_VERSION = 3 };
#define MAX_RECORD_BYTES (256 * MIB)

void record_write(FILE *out, const struct report *report);
/* One benchmark, as an item of the open array or as a whole line. */
void record_write_row(struct json_writer *json, const struct row *row);

/* Parts that critgate's other JSON documents spell the same way. */
void record_put_interval(struct json_writer *json, const char *key, struct interval interval);
void record_put_sample(struct json_writer *json, const char *key, const struct sample *sample);
/* Nothing for nanoseconds. */
void record_put_unit(struct json_writer *json, const char *unit);
void record_put_errors(struct json_writer *json, const char *key, const struct errors *errors);
void record_put_heading(struct json_writer *json, const struct facts *heading);

/* Fills the whole report. Returns what is wrong, worded to follow the file's
 * name, or NULL. The report borrows from `root`. */
const char *record_read(struct arena *arena, const json_t *root, struct report *report);
/* The same from text, a row at a time, so that no tree of the whole is ever in memory. For JSON of
 * another kind, `*root` is its value. */
const char *record_parse(struct arena *arena, const char *bytes, size_t size, struct report *report,
                         const json_t **root);
/* Fill report's kind and provenance and *result from bytes, the start of a record. Return false if
 * bytes do not hold them, as they may not in a record whose keys were reordered. */
MUST_CHECK bool record_parse_header(struct arena *arena, const char *bytes, struct report *report,
                                    enum result *result);
/* What record_read returns for JSON of another kind. */
extern const char not_a_record[];

/* The members of the provenance, for the writer and the reader to share. */
struct provenance_field {
    const char *key;
    /* FIELD_OPTIONAL_TEXT is omitted when NULL; the others are written as null. */
    enum { FIELD_TEXT, FIELD_OPTIONAL_TEXT, FIELD_NUMBER, FIELD_BOOLEAN } type;
    size_t offset;
};
enum { PROVENANCE_FIELD_COUNT = 23 };
extern const struct provenance_field provenance_fields[PROVENANCE_FIELD_COUNT];

#endif
