/* Build two revisions, and pair each of the head's benchmarks with what it is compared with. */
#ifndef CRITGATE_RUN_PAIRING_H
#define CRITGATE_RUN_PAIRING_H

#include "run/matching.h"
#include "run/side.h"

struct pairing_request {
    const struct revision *base, *head;
    const struct filter *filter;
    bool uses_one_codegen_unit; /* for all of the repository's crates, and not only the benches */
    struct strings skipped_labels; /* bench targets that are known not to be needed */
    struct strings new_commands;   /* names of the commands that the base's config lacks */
};

struct pairing {
    struct side base, head;
    struct side overlay; /* the head's benches on the base's library; built only if needed */
    struct benchmarks benchmarks;
    bool differs_only_in_markdown;
    struct strings notes;
    struct errors base_errors; /* reported only if they leave nothing to compare */
};

/* Fill pairing. Fail if the head does not build, or has no benchmark. */
MUST_CHECK bool pairing_build(struct arena *arena, struct project *project,
                              const struct pairing_request *request, struct pairing *pairing,
                              struct errors *errors);

#endif
