/* A config with calibrated limits: what `calibrate` prints. */
#ifndef CRITGATE_CONFIG_PROPOSAL_H
#define CRITGATE_CONFIG_PROPOSAL_H

#include "config/config.h"
#include "history/run_group.h"

/* Replaces the config's limits, and writes it with the evidence as comments. `summary` gets the
 * lines that head it. */
bool config_propose(struct arena *arena, FILE *out, struct config *config,
                    const struct run_group *group, struct strings *summary, struct errors *errors);

#endif
