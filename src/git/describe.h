/* The checkout's commit and branch, as a record stores them and a baseline selects by them. */
#ifndef CRITGATE_GIT_DESCRIBE_H
#define CRITGATE_GIT_DESCRIBE_H

#include "gate/report.h"

/* Set provenance's commit, branch and dirty flag, where they are known. */
void git_describe(struct arena *arena, struct provenance *provenance);

/* Return the branch names that count as the trunk: that of configured_trunk if it is not NULL, and
 * otherwise main, master and the default branch of the CI service or of origin. */
struct strings git_get_trunk_names(struct arena *arena, const char *configured_trunk);

#endif
