/* The user's repository, through the git command. */
#ifndef CRITGATE_GIT_GIT_H
#define CRITGATE_GIT_GIT_H

#include "gate/report.h"
#include "util/process.h"

/* Removes the variables that would point a child's git at the user's repository. */
struct strings git_environment(struct arena *arena);

/* Runs git in a folder, with no hooks. `environment` adds to git_environment, and may be NULL. */
struct outcome git_run(struct arena *arena, const char *folder, struct strings arguments,
                       const struct strings *environment);

/* What git printed, without its last line break, or NULL if it failed. */
const char *git_ask(struct arena *arena, const char *folder, struct strings arguments);
#define GIT(arena, folder, ...) git_ask(arena, folder, STRINGS(__VA_ARGS__))

struct repository {
    const char *root; /* absolute */
    const char *here; /* the current folder, from the root */
};

bool repository_open(struct arena *arena, struct repository *repository, struct errors *errors);

/* The commit's full id, or NULL if this clone lacks it. */
const char *git_commit_named(struct arena *arena, const char *folder, const char *name);

/* From the commit's own text, since a shallow clone hides parents from every other command. */
struct strings git_parents(struct arena *arena, const char *folder, const char *commit);

/* Return the text that the file at the absolute path has in commit, without its final newline and
 * following symlinks inside root, the repository's root. Return NULL if there is no such file. */
const char *git_read_file(struct arena *arena, const char *root, const char *commit,
                          const char *path);

bool git_is_shallow(struct arena *arena, const char *folder);

/* Return the branch that the CI job was started for, or NULL. */
const char *git_get_job_branch(void);
/* The branch that is checked out, or that the job was started for; else NULL. */
const char *git_branch(struct arena *arena);

#endif
