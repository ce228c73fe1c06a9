#include "harness/launch.h"

#include "cargo/driver.h"
#include "util/clock.h"
#include "util/file.h"

#include <math.h>
#include <string.h>

static const double help_timeout_s = 60;

static struct process create_process(struct arena *arena, const struct program *program,
                                     const char *path, struct strings arguments)
{
    struct process process = {
        .folder = program->process.folder, .discard_output = true, .leaves_nothing = true};
    strings_append(arena, &process.arguments, &program->process.arguments);
    PUSH(arena, &process.arguments, path);
    strings_append(arena, &process.arguments, &arguments);
    strings_append(arena, &process.environment, &program->process.environment);
    /* Without CRITERION_HOME, Criterion would start cargo. Nothing is written there. */
    strings_append(
        arena, &process.environment,
        &STRINGS("CRITERION_HOME=/dev/null/criterion", "CARGO_CRITERION_PORT", DRIVER_VARIABLE));
    return process;
}

/* Return the standard output of program with flag. */
static const char *query_program(struct arena *arena, const struct program *program,
                                 const char *flag)
{
    struct process process =
        create_process(arena, program, program->path, STRINGS("--bench", flag));
    process.discard_output = false;
    process.timeout_s = help_timeout_s;
    return process_run(arena, &process).output;
}

static enum dialect get_dialect(struct arena *arena, struct program *program)
{
    if (program->dialect != DIALECT_UNKNOWN)
        return program->dialect;
    const char *help = query_program(arena, program, "--help");
    program->dialect = DIALECT_STANDARD;
    if (strstr(help, "--sample-size") && !strstr(help, "--quick"))
        program->dialect = DIALECT_WHOLE_SECONDS;
    else if (strstr(help, "--sample-size") && !strstr(help, "--noplot"))
        program->dialect = DIALECT_EXACT_FILTER;
    return program->dialect;
}

static void add_filter(struct arena *arena, struct program *program,
                       const struct listed_benchmark *listed, struct process *process)
{
    if (get_dialect(arena, program) == DIALECT_EXACT_FILTER)
        strings_append(arena, &process->arguments, &STRINGS("--exact", "--", listed->id.id));
    else
        PUSH(arena, &process->arguments, arena_printf(arena, "^(%s)$", listed->id.pattern));
}

struct process launch_create_round_process(struct arena *arena, struct program *program,
                                           size_t pass, const struct listed_benchmark *listed,
                                           double window_s)
{
    const struct strings *orders = &program->link_orders;
    const char *path = orders->count ? orders->items[pass % orders->count] : program->path;
    struct process process = create_process(arena, program, path, STRINGS("--bench"));
    /* The size of the environment varies with the pass, and with it the start of the stack. */
    PUSH(arena, &process.environment,
         arena_printf(arena, "CRITERION_HOME=/dev/null/%0*d", 1 + (int)(pass * 37 % 128), 0));
    if (!listed) {
        PUSH(arena, &process.environment, DRIVER_VARIABLE "=serve");
        return process;
    }
    if (get_dialect(arena, program) == DIALECT_WHOLE_SECONDS)
        window_s = ceil(window_s);
    const char *seconds = arena_printf(arena, "%.9g", window_s);
    strings_append(
        arena, &process.arguments,
        &STRINGS("--measurement-time", seconds, "--warm-up-time", seconds, "--sample-size", "10"));
    add_filter(arena, program, listed, &process);
    return process;
}

struct process launch_create_loop_process(struct arena *arena, struct program *program,
                                          const struct listed_benchmark *listed,
                                          const char *seconds)
{
    struct process process = create_process(arena, program, program->path, STRINGS("--bench"));
    if (!seconds) {
        PUSH(arena, &process.environment,
             arena_printf(arena, DRIVER_VARIABLE "=%td", listed - program->benchmarks.items));
        return process;
    }
    /* criterion2 rejects --bench together with --profile-time. */
    if (get_dialect(arena, program) == DIALECT_EXACT_FILTER)
        process.arguments.count--;
    strings_append(arena, &process.arguments, &STRINGS("--profile-time", seconds));
    add_filter(arena, program, listed, &process);
    return process;
}

const char *launch_get_failure(const struct session *session, const struct outcome *result)
{
    if (session->connection.contested)
        return "was not the only process to connect to its port, so its messages are not trusted";
    if (!result->flaw && !session->connection.greeted)
        return "did not connect to critgate's port\nit needs Criterion 0.3.3 or later, and a "
               "runner "
               "must pass on CARGO_CRITERION_PORT and reach that port on this machine's localhost";
    return result->flaw;
}

static const char *add_listed(struct arena *arena, struct program *program,
                              const struct session *session)
{
    if (strlen(session->id.id) > MAX_NAME_BYTES)
        return arena_printf(arena, "has a name over the limit of %d bytes", MAX_NAME_BYTES);
    if (program->benchmarks.count == MAX_BENCHMARKS)
        return arena_printf(arena, "is over the limit of %d benchmarks", MAX_BENCHMARKS);
    PUSH(arena, &program->benchmarks,
         (struct listed_benchmark){.name = session->name, .id = session->id});
    return NULL;
}

/* The driver reports each benchmark that Criterion reaches. Without it, Criterion reports each as
 * skipped when the filter matches nothing. */
static struct outcome list_once(struct arena *arena, struct program *program, double timeout_s,
                                struct session *session)
{
    struct process process =
        create_process(arena, program, program->path, STRINGS("--bench", "^()$"));
    double start_s = clock_steady_s();
    if (program->has_driver)
        process = launch_create_round_process(arena, program, 0, NULL, 0);
    process.timeout_s = timeout_s;
    program->benchmarks.count = 0;
    session_open(arena, &process, session);
    while (!session->connection.flaw) {
        enum session_event event = session_advance(session, timeout_s);
        if (event == SESSION_ENDED)
            break;
        /* With the driver, a benchmark is skipped only by the bench's own filter. */
        if (event != SESSION_SKIPPED || !program->has_driver)
            session->connection.flaw = add_listed(arena, program, session);
        if (event != SESSION_WAITING)
            continue;
        if (program->runs_every_benchmark && !session_sample(session, 1, 1, timeout_s))
            break;
        session_end_benchmark(session);
    }
    struct outcome result = session_close(session, false);
    program->start_up_s = clock_steady_s() - start_s;
    return result;
}

bool launch_list_benchmarks(struct arena *arena, struct program *program, double timeout_s,
                            struct errors *errors)
{
    struct session session;
    program->has_driver = file_holds(program->path, DRIVER_VARIABLE);
    struct outcome result = list_once(arena, program, timeout_s, &session);
    for (size_t attempt = 1; session.connection.contested && attempt < MAX_CONNECTION_ATTEMPTS;
         attempt++)
        result = list_once(arena, program, timeout_s, &session);
    /* The bench's main may rely on its benchmarks having run. */
    if (result.flaw && program->has_driver && program->benchmarks.count) {
        program->runs_every_benchmark = true;
        result = list_once(arena, program, timeout_s, &session);
    }
    /* A main that returns before it starts Criterion has no benchmarks. */
    if (!result.flaw && !session.connection.greeted && !session.connection.contested &&
        !strstr(query_program(arena, program, "--list"), ": bench"))
        return true;
    result.flaw = launch_get_failure(&session, &result);
    if (result.flaw)
        program_report_failure(arena, program,
                               session.is_in_benchmark ? session.name : program->label, &result,
                               errors);
    return !result.flaw;
}
