/* Compile Criterion with critgate's driver, driver.rs, without modifying Criterion's source. */
#ifndef CRITGATE_CARGO_DRIVER_H
#define CRITGATE_CARGO_DRIVER_H

#include "util/arena.h"

#include <stdbool.h>

/* The variable that activates the driver. An executable has the driver if it contains this name. */
#define DRIVER_VARIABLE "CRITGATE_DRIVER"

/* Return whether package_name is Criterion, or a fork that the driver may fit. */
bool driver_supports_package(const char *package_name);

/* Create directory as a view of the Criterion package at package_directory: two modified files, the
 * driver, and symlinks to everything else. Return false if the source has another structure. */
MUST_CHECK bool driver_write_source(struct arena *arena, const char *package_directory,
                                    const char *directory);

#endif
