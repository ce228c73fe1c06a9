/* Criterion's JSON, from 0.2.5 to 0.8, as the core's types. */
#ifndef CRITGATE_CRITERION_SCHEMA_H
#define CRITGATE_CRITERION_SCHEMA_H

#include "gate/comparison.h"
#include "util/json.h"

/* From estimates.json. A number that is missing or null is NAN. */
void schema_estimates(const json_t *estimates, struct interval by[STATISTIC_COUNT]);
/* The same from its text. Returns a flaw as json_parse words it, or NULL. */
const char *schema_read_estimates(struct arena *arena, const char *bytes, size_t size,
                                  struct interval by[STATISTIC_COUNT]);

/* From benchmark.json. */
struct identity {
    const char *name;   /* full_id, with the title's " #2" for a repeat */
    const char *folder; /* directory_name: for comparing only, never for opening. May be NULL */
    bool is_innermost;  /* it has all three parts, so no benchmark can lie below it */
    struct throughput throughput;
};
/* NULL, with `*flaw` worded to follow the file's name, if it names no benchmark. */
const struct identity *schema_identity(struct arena *arena, const json_t *benchmark,
                                       const char **flaw);

/* From sample.json: how many samples there are. */
size_t schema_sample_count(const json_t *sample);

/* The length of a name without the " #2" of a repeat. */
size_t name_without_repeat(const char *name);

#endif
