/* Revisions measured together, and the test for a step between two of them. Pure. */
#ifndef CRITGATE_ENGINE_REVISION_SET_H
#define CRITGATE_ENGINE_REVISION_SET_H

#include "engine/engine.h"

struct revision_set {
    struct engine engine;     /* its context is this */
    size_t *revision_indices; /* the revision of each of the engine's sides */
    enum statistic statistic;
    double min_step_percent;
};

/* The rounds that the statistic comes from. */
enum round_type revision_set_get_round_type(const struct revision_set *revision_set);

enum finding { FINDING_OPEN, FINDING_FLAT, FINDING_STEP };
enum finding revision_set_compare(const struct revision_set *revision_set,
                                  const struct benchmark *benchmark, size_t before, size_t after,
                                  struct interval *change);

/* The first side from `side` on that has the benchmark, or the count of sides. */
size_t revision_set_find_side(const struct revision_set *revision_set,
                              const struct benchmark *benchmark, size_t side);

/* Every side runs until a step could show; after that, only the neighbours still in doubt. */
bool revision_set_plan_round(struct engine *engine, size_t index);

#endif
