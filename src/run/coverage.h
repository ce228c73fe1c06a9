/* Report what a run does not measure, and why. */
#ifndef CRITGATE_RUN_COVERAGE_H
#define CRITGATE_RUN_COVERAGE_H

#include "harness/harness.h"
#include "run/side.h"

/* Return one message for each observed reason why a bench target or crate of head yields no
 * benchmark. programs are those of head. */
struct strings coverage_list_gaps(struct arena *arena, const struct side *head,
                                  const struct programs *programs);

/* Append a note for each difference between the two builds, and each input that they may lack. */
void coverage_add_build_notes(struct arena *arena, const struct project *project,
                              const struct side *base, const struct side *head,
                              struct strings *notes);

#endif
