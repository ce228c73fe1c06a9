/* Paired benchmarks to a judged report: the work of `run`. */
#ifndef CRITGATE_RUN_RUN_H
#define CRITGATE_RUN_RUN_H

#include "gate/report.h"
#include "run/pairing.h"

#include <stdint.h>

struct run {
    const struct pairing *pairing;
    struct project *project;        /* NULL if the executables were built elsewhere */
    struct pairing_request request; /* that pairing was built for */
    struct gate gate;
    uint64_t seed;
    size_t shard, shards; /* from 1; both 0 for the whole suite */
    bool fail_fast;
    bool needs_times;  /* the mean of every benchmark, for a record */
    bool explains_all; /* passing rows get causes too */
};

/* Checks the config against the names, measures, judges, and looks for the causes of failures. */
void run_judge(struct arena *arena, const struct run *run, struct report *report);

#endif
