/* The core's values, made in a line. */
#ifndef CRITGATE_TESTS_BUILD_H
#define CRITGATE_TESTS_BUILD_H

#include "config/config.h"
#include "gate/report.h"
#include "support/test.h"

#define TODAY "2027-01-15"

/* A config that must be valid. */
const struct config *config_of(const char *yaml);
/* Every error of a config, a line each; "" if there is none. */
const char *errors_of(const char *yaml);
const char *errors_text(const struct errors *errors);

/* A compared benchmark. The change is in percent. */
struct comparison *changed(const char *name, double time_ns, double change, double lower,
                           double upper);
struct row judged(const char *yaml, const struct comparison *comparison);
/* The gate's report on benchmarks that did not change, named with spaces between. */
struct report gated(const char *yaml, const char *names);

#endif
