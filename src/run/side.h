/* One revision with its own checkout and target directory. All sides can run at the same time. */
#ifndef CRITGATE_RUN_SIDE_H
#define CRITGATE_RUN_SIDE_H

#include "cargo/compile.h"
#include "cargo/target_directory.h"
#include "git/revision.h"
#include "run/project.h"

struct side {
    /* The caller sets these. */
    const char *label; /* for messages */
    const char *name;  /* of its directories; sides that are compared have names of equal length */
    const struct revision *revision;
    const struct side *bench_donor; /* for an overlay, the side whose benches it has; else NULL */
    bool uses_one_codegen_unit; /* for all of the repository's crates, and not only the benches */
    struct strings skipped_labels; /* bench targets that are not needed */
    struct strings new_commands;   /* names of commands that this revision's config lacks */

    const struct project *project;
    struct checkout_source source;
    struct checkout checkout;
    const char *output_directory; /* holds its target directories */
    const char *cargo_home;       /* NULL if it is the user's */
    struct toolchain toolchain;   /* unset without a workspace */
    struct bench_targets targets;
    struct compile_result benches;
    struct strings unbuilt_commands; /* those of new_commands whose build failed */
    bool needs_ignored_files;        /* it failed to build without them */
};

/* Check out the side's revision, or its overlay, with the ignored files that a build always gets.
 */
MUST_CHECK bool side_check_out(struct arena *arena, struct project *project, struct side *side,
                               struct errors *errors);

/* Return whether the side has the manifest of the benches' workspace. */
bool side_has_workspace(struct arena *arena, const struct project *project,
                        const struct side *side);

/* Return a process with the directory and environment in which cargo builds the side's benches. */
struct process side_create_cargo_process(struct arena *arena, const struct project *project,
                                         const struct side *side);

/* Return the same for a command's build and runs. */
struct process side_create_command_process(struct arena *arena, const struct project *project,
                                           const struct side *side);

/* Return the same for a bench executable. Its arguments are the runner's. */
struct process side_create_bench_process(struct arena *arena, const struct project *project,
                                         const struct side *side,
                                         const struct executable *executable);

/* Return the path of the target directory in which the side's benches are built. */
const char *side_get_target_path(struct arena *arena, const struct side *side);

/* Return the side's target directory at path, with the key of a build with flags. */
struct target_directory side_get_target_directory(struct arena *arena, struct project *project,
                                                  const struct side *side, const char *path,
                                                  const struct strings *flags);

/* Open directory, call run_build with context, and close directory. */
MUST_CHECK bool side_run_build(struct arena *arena, const struct side *side,
                               const struct target_directory *directory,
                               bool (*run_build)(const void *context, struct errors *errors),
                               const void *context, struct errors *errors);

/* Fail with "SIDE does not build TARGET", and the compiler's errors. */
bool side_report_failure(struct arena *arena, const struct side *side,
                         const struct compile_failure *failure, struct errors *errors);

#endif
