/* The stopping rule of `run`: what one benchmark needs next, given its samples and its limits. */
#ifndef CRITGATE_ENGINE_STOPPING_H
#define CRITGATE_ENGINE_STOPPING_H

#include "engine/engine.h"
#include "gate/judge.h"

/* What one config requires of one benchmark. */
struct stopping_criteria {
    struct limits limits;
    const struct standard *standard;
    bool omits_long_sample; /* the executables are identical, and only Markdown changed */
};

enum phase {
    PHASE_PROBE,    /* the first long round, which shows the steady state */
    PHASE_SHORT,    /* short samples decide */
    PHASE_VALIDATE, /* short and long samples disagree, which may be noise */
    PHASE_LONG,     /* long samples decide */
    PHASE_ABSOLUTE, /* the head alone, for an absolute limit that is close to its time */
    PHASE_DONE,
};

struct next_action {
    enum phase phase;
    enum round_type round_type;
    bool looks_slower; /* the estimate that decides is over the limit */
};

/* Set the numbers of comparison from benchmark's rounds, which it then borrows. */
void stopping_update_comparison(struct arena *arena, const struct engine *engine,
                                const struct benchmark *benchmark,
                                const struct stopping_criteria *criteria,
                                struct comparison *comparison);

/* Return what benchmark needs next. comparison must be up to date with it. */
struct next_action get_next_action(const struct engine *engine, const struct benchmark *benchmark,
                                   const struct comparison *comparison,
                                   const struct stopping_criteria *criteria);

/* Set up benchmark's next round for action, whose phase is not PHASE_DONE. */
void stopping_plan_round(struct benchmark *benchmark, const struct comparison *comparison,
                         const struct stopping_criteria *criteria, struct next_action action);

#endif
