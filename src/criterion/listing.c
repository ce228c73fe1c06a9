#include "criterion/listing.h"

#include "cargo/runner.h"
#include "criterion/imports.h"
#include "util/digest.h"
#include "util/path.h"

#include <string.h>
#include <unistd.h>

enum { LIST_TIMEOUT_S = 120, MAX_PARALLEL_PROCESSES = 16 };

const char listing_criterion_marker[] = "Benchmark function must call Bencher::iter";
/* The linker drops this flag's name unless the executable calls configure_from_args. */
static const char argument_parser_marker[] = "measurement-time";
static const char ignored_list_message[] = "is ignored, because main does not pass its arguments "
                                           "to Criterion with configure_from_args";

struct list_task {
    struct listing *listing;
    struct process process; /* without Criterion's arguments */
    const char *cache_path;
    const char *cache_header; /* the first line of a valid cache file */
    struct child child;
};
struct list_tasks LIST_OF(struct list_task);

static struct process create_list_process(struct arena *arena, const struct list_task *task,
                                          struct strings flags)
{
    struct process process = {.folder = task->process.folder, .timeout_s = LIST_TIMEOUT_S};
    strings_append(arena, &process.arguments, &task->process.arguments);
    strings_append(arena, &process.arguments, &flags);
    strings_append(arena, &process.environment, &task->process.environment);
    /* Criterion reads CRITERION_HOME from 0.3.3, and CARGO_TARGET_DIR before. */
    strings_append(
        arena, &process.environment,
        &STRINGS("CRITERION_HOME=/dev/null", "CARGO_TARGET_DIR=/dev/null", "CARGO_CRITERION_PORT"));
    return process;
}

static void store_output(struct arena *arena, const struct list_task *task,
                         const struct outcome *result)
{
    task->listing->error_message = result->flaw;
    if (!result->flaw && strstr(result->output, " time:   ["))
        task->listing->error_message = ignored_list_message;
    if (task->listing->error_message)
        return;
    task->listing->titles = import_titles(arena, result->output);
    /* The cache is optional, so a read-only target directory is no error. */
    struct errors ignored = {.arena = arena};
    const char *content = arena_printf(arena, "%s%s", task->cache_header, result->output);
    if (folder_make(path_parent(arena, task->cache_path), &ignored))
        file_write(task->cache_path, content, strlen(content), &ignored);
}

/* Run the count tasks at once. One that fails is repeated alone, because the set-up code of two
 * executables may need the same port or lock. */
static void run_tasks(struct arena *arena, struct list_task *tasks, size_t count)
{
    struct outcome *results = NEW(arena, struct outcome, count);
    for (size_t i = 0; i < count; i++) {
        struct process process =
            create_list_process(arena, &tasks[i], STRINGS("--bench", "--list"));
        process_start(arena, &process, &tasks[i].child);
    }
    for (size_t i = 0; i < count; i++)
        results[i] = process_finish(arena, &tasks[i].child);
    for (size_t i = 0; i < count; i++) {
        /* Criterion 0.3 needs --bench with --list, and criterion2 rejects the pair. */
        if (results[i].flaw && strstr(results[i].diagnostics, "--list")) {
            struct process process = create_list_process(arena, &tasks[i], STRINGS("--list"));
            results[i] = process_run(arena, &process);
        } else if (results[i].flaw && count > 1 && !tasks[i].child.timed_out) {
            results[i] = process_run(arena, &tasks[i].child.process);
        }
        store_output(arena, &tasks[i], &results[i]);
    }
}

static size_t get_parallel_process_count(void)
{
    long core_count = sysconf(_SC_NPROCESSORS_ONLN);
    if (core_count < 1)
        return 1;
    return core_count < MAX_PARALLEL_PROCESSES ? (size_t)core_count : MAX_PARALLEL_PROCESSES;
}

static uint64_t digest_environment(void)
{
    struct strings variables = process_environment();
    uint64_t digest = 0;
    for (size_t i = 0; i < variables.count; i++)
        digest = digest_text(digest, variables.items[i]);
    return digest;
}

struct listing *listing_load_all(struct arena *arena, const struct workspace *workspace,
                                 const struct bench_builds *builds, double results_mtime_s)
{
    struct listing *listings = NEW(arena, struct listing, builds->list.count);
    const char *environment = digest_name(arena, digest_environment());
    struct list_tasks tasks = {0};
    for (size_t i = 0; i < builds->list.count; i++) {
        const struct bench_build *build = &builds->list.items[i];
        if (build->inputs.outdated_reason)
            continue;
        struct list_task task = {
            .listing = &listings[i],
            .cache_path = arena_printf(arena, "%s/critgate/listings/%s", workspace->target,
                                       digest_name(arena, digest_text(0, build->executable))),
            .cache_header =
                arena_printf(arena, "%a %a %s\n", build->mtime_s, results_mtime_s, environment)};
        const char *cached = file_text(arena, task.cache_path);
        if (text_starts(cached, task.cache_header)) {
            listings[i].titles = import_titles(arena, cached + strlen(task.cache_header));
        } else if (!file_holds(build->executable, argument_parser_marker)) {
            listings[i].error_message = ignored_list_message;
        } else {
            task.process = runner_create_process(arena, workspace, build);
            PUSH(arena, &tasks, task);
        }
    }
    size_t batch_size = get_parallel_process_count();
    for (size_t first = 0; first < tasks.count; first += batch_size) {
        size_t remaining = tasks.count - first;
        run_tasks(arena, tasks.items + first, remaining < batch_size ? remaining : batch_size);
    }
    return listings;
}
