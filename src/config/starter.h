/* The first config of a project: what `init` writes. */
#ifndef CRITGATE_CONFIG_STARTER_H
#define CRITGATE_CONFIG_STARTER_H

#include "gate/comparison.h"
#include "util/error.h"

/* Fails if the new file would replace a config, or hide a config.yaml and with it the user's
 * limits. `top` is as for config_load. */
bool starter_has_room(struct arena *arena, const char *top, const char *path,
                      struct errors *errors);
bool starter_write(const char *path, const struct comparisons *benchmarks, struct errors *errors);

#endif
