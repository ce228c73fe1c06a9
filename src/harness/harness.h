/* Programs that contain benchmarks, and the harnesses that list and measure them. */
#ifndef CRITGATE_HARNESS_HARNESS_H
#define CRITGATE_HARNESS_HARNESS_H

#include "config/template.h"
#include "engine/engine.h"
#include "util/process.h"

/* Which flags a bench executable accepts. They matter only without the driver. */
enum dialect {
    DIALECT_UNKNOWN,
    DIALECT_STANDARD,
    DIALECT_WHOLE_SECONDS, /* Criterion 0.3 */
    DIALECT_EXACT_FILTER,  /* criterion2: a filter is one name, not a regex */
};

struct program {
    const struct harness *harness;
    const char *label;       /* "package/target", or "command" */
    const char *side_label;  /* for errors */
    const struct side *side; /* opaque to a harness; NULL for an executable built elsewhere */
    struct process
        process;      /* its directory and environment; a command's arguments, or a runner's */
    const char *path; /* of the executable, or of the timer of a command */
    struct LIST_OF(struct listed_benchmark) benchmarks;
    double start_up_s; /* what it takes to run no benchmark */

    /* For a Criterion executable: */
    struct strings link_orders; /* executables that rounds use in place of path, if there are any */
    size_t requested_order_count; /* more than link_orders.count if linking failed */
    bool has_driver;
    bool runs_every_benchmark; /* it fails when one is skipped */
    bool runs_alone;           /* it fails while another side's process exists */
    enum dialect dialect;

    /* For a command: */
    const struct command *command;
    bool is_warm;
};
struct programs LIST_OF(struct program *);

struct harness {
    /* Set program->benchmarks. */
    bool (*list)(struct arena *arena, struct program *program, double timeout_s,
                 struct errors *errors);
    /* As the engine's measure_round. */
    void (*measure)(struct arena *arena, struct round *round, struct errors *errors);
};

/* Return the index of the side that goes at position in round. */
size_t round_get_side(const struct round *round, size_t position);

/* Return whether request still needs a result from side. */
bool request_is_pending(const struct round_request *request, size_t side);

/* Add the error "on SIDE, 'SUBJECT' FAILURE", and return its first line. After a signal, add
 * nothing and return NULL. */
const char *program_report_failure(struct arena *arena, const struct program *program,
                                   const char *subject, const struct outcome *result,
                                   struct errors *errors);

#endif
