/* A policy held against benchmarks' names: what `lint` prints. */
#ifndef CRITGATE_GATE_LINT_H
#define CRITGATE_GATE_LINT_H

#include "gate/policy_change.h"
#include "gate/report.h"

struct lint_row {
    const char *name;
    struct limits limits;
    double value;     /* the latest, or NAN */
    const char *unit; /* as in struct reading */
};

struct lint {
    struct facts heading;
    struct standard standard;
    struct LIST_OF(struct lint_row) benchmarks;
    struct setting_changes changes; /* from the base's config, if has_base */
    bool has_base;
    struct errors errors, warnings;
};

/* Stale benchmarks vouch for a name only when there are no others. */
void lint_policy(struct arena *arena, struct lint *lint, struct comparisons *benchmarks,
                 const struct gate *gate);

#endif
