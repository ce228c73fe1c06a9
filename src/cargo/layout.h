/* The private layout of cargo's build directory. No other module knows these paths.
 *
 *                   Up to cargo 1.95 at least            From cargo 1.100
 *   rustc's output  PROFILE/deps/                        PROFILE/build/PACKAGE/HASH/out/
 *   fingerprint     PROFILE/.fingerprint/PACKAGE-HASH/   PROFILE/build/PACKAGE/HASH/fingerprint/
 *   OUT_DIR         PROFILE/build/PACKAGE-HASH/out/      PROFILE/build/PACKAGE/HASH/out/
 *
 * One profile directory may hold both. A directory that cannot be read counts as empty. */
#ifndef CRITGATE_CARGO_LAYOUT_H
#define CRITGATE_CARGO_LAYOUT_H

#include "util/arena.h"

#include <stdbool.h>

/* BUILD_DIRECTORY/NAME, or BUILD_DIRECTORY/TRIPLE/NAME. */
struct cargo_profile {
    const char *directory;
    const char *triple; /* NULL without --target */
    bool is_debug;      /* the directory of the dev and test profiles */
};
struct cargo_profiles LIST_OF(struct cargo_profile);

enum unit_mode {
    UNIT_MODE_UNKNOWN, /* it has no fingerprint, because its first build did not finish */
    UNIT_MODE_BUILD,
    UNIT_MODE_TEST, /* compiled as a test or bench executable */
    UNIT_MODE_DOC,
    UNIT_MODE_RUN, /* an execution of a build script */
};

/* One invocation of rustc or of a build script. */
struct cargo_unit {
    const char *package;
    const char *hash; /* 16 hexadecimal digits */
    struct cargo_profile profile;
    enum unit_mode mode;
    const char *fingerprint_directory;
    /* These three are NULL with UNIT_MODE_UNKNOWN. */
    const char *fingerprint_path; /* holds the fingerprint's hash; PATH.json holds its fields */
    const char *target_kind;      /* lib, bin, integration-test, example, bench or build-script */
    const char *target_name;
    const char *dep_info_path; /* rustc's .d file, or NULL if there is none */
    const char *out_directory; /* OUT_DIR with UNIT_MODE_RUN, else NULL; it may not exist */
};
struct cargo_units LIST_OF(struct cargo_unit);

/* Return the profile directories of build_directory, for all triples. Build directories that are
 * nested in it, such as critgate's own, are skipped. */
struct cargo_profiles layout_list_profiles(struct arena *arena, const char *build_directory);

/* Return the units of profile, in no particular order. */
struct cargo_units layout_list_profile_units(struct arena *arena,
                                             const struct cargo_profile *profile);

/* Return the units of every profile of build_directory. */
struct cargo_units layout_list_units(struct arena *arena, const char *build_directory);

/* Return the files and directories that belong to unit, except its fingerprint_directory. */
struct strings layout_list_unit_outputs(struct arena *arena, const struct cargo_unit *unit);

/* Return the path of cargo's own, binary dep-info file for unit, whose mode must be known. */
const char *layout_get_encoded_dep_info(struct arena *arena, const struct cargo_unit *unit);

/* Return the path of the executable of a unit with UNIT_MODE_TEST, or NULL if there is none. */
const char *layout_find_executable(struct arena *arena, const struct cargo_unit *unit);

/* Return an executable named NAME-HASH below build_directory that belongs to no unit in a known
 * layout, or NULL. */
const char *layout_find_unknown_executable(struct arena *arena, const char *build_directory);

#endif
