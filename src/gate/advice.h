/* What to do next about a report. */
#ifndef CRITGATE_GATE_ADVICE_H
#define CRITGATE_GATE_ADVICE_H

#include "gate/paste.h"
#include "gate/report.h"

struct advice {
    const struct policy *policy; /* that judged the report */
    const char *config_file;     /* the committed config, or NULL */
    const char *today;
    bool confirm; /* for a fresh `check`: give the `run` that would confirm regressions */
    const char *config_word; /* that command's --config, as a shell word, or NULL */
};

/* Adds notes, and sets the suggested config. */
void report_advise(struct arena *arena, struct report *report, const struct advice *advice);

#endif
