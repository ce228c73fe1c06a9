/* What a benchmark's `change` folder compared, as far as the other files prove it. */
#ifndef CRITGATE_CRITERION_CHANGE_H
#define CRITGATE_CRITERION_CHANGE_H

#include "criterion/scan.h"

struct change_claim {
    const struct snapshot *head;     /* NULL if the tree contradicts the change, or has none */
    const struct snapshot *baseline; /* NULL if that folder is gone; set if only the names differ */
    bool overwritten;                /* `baseline` has the right name, but now holds the head */
};

/* Whether `change` has files, and they are not left from an earlier run. */
bool change_is_current(const struct benchmark_folder *folder);
struct change_claim change_identify(const struct benchmark_folder *folder);

/* Whether a baseline is the run that wrote `head`, saved under a name. */
bool snapshot_is_copy(const struct snapshot *saved, const struct snapshot *head);
/* False only if both folders say which benchmark they hold, and they disagree. */
bool snapshot_same_benchmark(const struct snapshot *a, const struct snapshot *b);

#endif
