/* The inputs of a unit and of its dependencies, found by following cargo's fingerprints. */
#ifndef CRITGATE_CARGO_UNIT_GRAPH_H
#define CRITGATE_CARGO_UNIT_GRAPH_H

#include "cargo/members.h"
#include "cargo/sources.h"

struct unit_inputs {
    struct newest_file newest_tracked;   /* of the files whose change makes cargo rebuild */
    struct newest_file newest_untracked; /* of other files that may affect the build */
    const char *outdated_reason;         /* why cargo would rebuild the unit, or NULL */
};

struct unit_graph {
    struct arena *arena;
    const struct workspace *workspace;
    const struct member_targets *targets;
    struct map nodes_by_key;
};

/* Index units. workspace, targets and units must outlive the result. */
struct unit_graph unit_graph_create(struct arena *arena, const struct workspace *workspace,
                                    const struct member_targets *targets,
                                    const struct cargo_units *units);

/* Return the inputs of unit, one of the graph's units, whose output was written at mtime_s. */
struct unit_inputs unit_graph_get_inputs(struct unit_graph *graph, const struct cargo_unit *unit,
                                         double mtime_s);

#endif
