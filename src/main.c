/* critgate: a benchmark gate for Criterion.
 *
 * Data flows one way: a source makes comparisons, the gate judges them, a format prints the report.
 *
 *   cli/        flags, help, and cmd_NAME.c for each command: wiring only
 *   run/        the steps of run and sweep: revisions to comparisons and trends
 *   harness/    processes that take samples: Criterion with its driver, and whole commands
 *   profile/    sampled stacks to the causes of a slowdown
 *   formats/    one file a format; they decide nothing
 *   record/     the JSON record, both ways, and the folder that holds records
 *   criterion/  Criterion's files to comparisons
 *   checkout/   a side's source tree: snapshots, overlays and ignored files
 *   cargo/      everything known about cargo: its files, arguments and wrappers
 *   git/        revisions and CI events
 *   config/     YAML and flags to a policy
 *   history/    pure: many records to trends and calibrated limits
 *   engine/     pure: scheduling rounds, the stopping rule, and bisection
 *   gate/       pure: comparison, policy, patterns, judge, report, lint
 *   stats/      pure: intervals, the sequential test, change points
 *   util/       memory, errors, text, files, processes
 *
 * A folder includes only those below it, and no modules include each other in a circle. */
#include "cargo/wrappers.h"
#include "cli/commands.h"
#include "harness/command.h"
#include "util/json.h"
#include "util/path.h"
#include "util/text.h"

#include <signal.h>

static int dispatch(struct arena *arena, struct strings arguments)
{
    const char *program = arguments.items[0];
    if (wrapper_is_called(program))
        return wrapper_main(arena, &arguments);
    if (timer_is_called(program))
        return timer_main(arena, &arguments);
    /* `cargo critgate check` starts `cargo-critgate critgate check`. */
    bool through_cargo = text_equal(path_name(program), "cargo-critgate") && arguments.count > 1 &&
                         text_equal(arguments.items[1], "critgate");
    arguments.items += 1 + through_cargo;
    arguments.count -= 1U + through_cargo;
    return (int)commands_dispatch(arena, program, arguments);
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    if (argc < 1)
        return RESULT_ERROR;
    /* A closed pipe or a full quota is a failed write, which is exit 2 with a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_setup();
    int status =
        dispatch(&arena, (struct strings){.items = (const char **)argv, .count = (size_t)argc});
    arena_free(&arena);
    return status;
}
