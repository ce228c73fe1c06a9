/* Parse the arguments that the user passes on to `cargo bench`. */
#ifndef CRITGATE_CARGO_ARGUMENTS_H
#define CRITGATE_CARGO_ARGUMENTS_H

#include "util/text.h"

struct cargo_arguments {
    struct strings packages, excluded_packages, benches; /* patterns, as typed */
    bool selects_workspace;
    const char *manifest_path; /* as typed, or NULL */
    const char *profile;       /* "bench" unless --profile is given */
    struct strings triples, config_overrides;
    bool has_features, is_offline;
    struct strings forwarded; /* all but those that select targets or that critgate sets */
};

struct cargo_arguments cargo_parse_arguments(struct arena *arena, const struct strings *arguments);

/* Return arguments with permission to update the lock file. */
struct cargo_arguments cargo_unlock_arguments(struct arena *arena,
                                              struct cargo_arguments arguments);

#endif
