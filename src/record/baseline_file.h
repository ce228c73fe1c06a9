/* A record, a directory of records or a critcmp export as the baseline of `check`. */
#ifndef CRITGATE_RECORD_BASELINE_FILE_H
#define CRITGATE_RECORD_BASELINE_FILE_H

#include "criterion/results.h"
#include "history/selection.h"

struct baseline_request {
    struct filter filter;           /* the results that need a baseline */
    bool allows_other_cpu;          /* otherwise a record from another CPU model compares nothing */
    struct checkout_state checkout; /* used only for a directory */
};

/* Compare results with results->baseline_file, and add to report's heading, notes and errors. */
void baseline_file_apply(struct arena *arena, struct results *results,
                         const struct baseline_request *request, struct report *report);

#endif
