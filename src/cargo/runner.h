/* The command with which cargo starts a bench executable. */
#ifndef CRITGATE_CARGO_RUNNER_H
#define CRITGATE_CARGO_RUNNER_H

#include "cargo/bench_builds.h"
#include "util/process.h"

/* Return the process that runs build's executable without arguments: through the configured
 * runner, in its package's directory, with the package's variables and the config's [env]. */
struct process runner_create_process(struct arena *arena, const struct workspace *workspace,
                                     const struct bench_build *build);

/* Return the runner that cargo would use for triple: that of [target.TRIPLE], or else of a matching
 * [target.'cfg(...)']. It is empty if there is none. rustc is as for rustc_query. */
struct strings runner_find(struct arena *arena, const struct cargo_config_files *files,
                           const struct process *rustc, const char *triple);

/* Run rustc, a process that names the compiler, with further arguments. */
struct outcome rustc_query(struct arena *arena, const struct process *rustc,
                           struct strings arguments);

/* Return the host triple in version, the output of `rustc -vV`, or NULL. */
const char *rustc_parse_host(struct arena *arena, const char *version);

/* Return whether expression, such as `cfg(all(unix, target_os = "linux"))`, holds for the options
 * that `rustc --print cfg` printed, one in each item of options. */
bool runner_evaluate_cfg(struct arena *arena, const char *expression,
                         const struct strings *options);

#endif
