/* Comparing the config with the base revision's, for `lint --base` and `run`. */
#ifndef CRITGATE_CLI_REVIEW_H
#define CRITGATE_CLI_REVIEW_H

#include "cli/app.h"
#include "gate/policy_change.h"

struct config_review {
    /* The base's policy, under the same uncommitted local layer and flags as the head's. NULL if
     * the head's config is not in the repository, or the base's is invalid. */
    const struct policy *base_policy;
    struct setting_changes changes;
    struct strings new_commands; /* names of the commands that the base lacks */
    const char *heading;         /* the revision and its config's path */
    struct errors warnings;
};

/* Fill review by comparing app->config with the config at revision, which has the defaults if it
 * has no file. Fail only if revision is not a commit. */
MUST_CHECK bool review_config(const struct app *app, const char *revision,
                              struct config_review *review, struct errors *errors);

/* Review the config against base_commit, and add to report's notes the warnings and every change
 * that may let more through. Return the review, whose base_policy is NULL after an error. */
struct config_review review_add_notes(const struct app *app, const char *base_commit,
                                      struct report *report);

#endif
