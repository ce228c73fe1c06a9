/* The wiring that `run`, `why` and `sweep` share. */
#ifndef CRITGATE_CLI_MEASURING_H
#define CRITGATE_CLI_MEASURING_H

#include "cli/app.h"
#include "git/revision.h"
#include "run/project.h"

#include <stdint.h>

struct project measuring_project(const struct app *app, const struct output *output,
                                 const char *record_directory, struct errors *errors);

/* --seed, or one from the clock. */
uint64_t measuring_seed(const struct app *app, struct errors *errors);

/* For a dry run: one revision with its commands, and then how the rounds would go. */
void measuring_print_revision(struct arena *arena, const struct project *project, const char *role,
                              const struct revision *revision);
void measuring_print_settings(struct arena *arena, const struct project *project);

#endif
