/* The end that `check` and `run` share: advice, provenance, the record, and the output. */
#ifndef CRITGATE_CLI_VERDICT_H
#define CRITGATE_CLI_VERDICT_H

#include "cli/app.h"

struct verdict {
    struct app *app;
    struct output output;
    const char *record_folder; /* NULL if not recording */
    struct child *rustc;       /* `rustc --version`, started for the record; or NULL */
    struct report report;
    bool configured; /* the config and its flags are sound */
    bool ready;      /* the command line and the destinations are sound */
};

/* Reads the config and checks every destination. Errors so far are in the report. */
void verdict_begin(struct verdict *verdict, struct app *app);
/* `measured_s` is the report's time when it is not recorded; 0 means now. */
enum result verdict_end(struct verdict *verdict, double measured_s);

#endif
