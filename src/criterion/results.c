#include "criterion/results.h"

#include "criterion/imports.h"
#include "criterion/tree.h"
#include "gate/baseline.h"
#include "gate/suggest.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#include <string.h>

enum { MAX_LINES = 1000000 };

static const char first_run_advice[] = "for a first run, pass --allow-no-baseline";
/* A pipe would lose cargo-criterion's exit status. */
static const char cargo_criterion_command[] =
    "cargo criterion --message-format=json >messages.json && critgate check --dir - <messages.json";
static const char cache_advice[] =
    "measure the baseline again, and set CRITERION_HOME to keep it outside the target directory";

static const char *read_text(struct arena *arena, const char *path, struct errors *errors)
{
    struct file file = file_read_input(arena, path, 256 * MIB);
    if (!file.flaw && strlen(file.bytes) < file.size)
        file.flaw = "has NUL bytes; save it as UTF-8";
    if (!file.flaw && text_count(file.bytes, file.size, '\n') > MAX_LINES)
        file.flaw = arena_printf(arena, "is over the limit of %d lines", MAX_LINES);
    if (file.flaw)
        fail(errors, "%s %s", text_equal(path, "-") ? "standard input" : path_quoted(arena, path),
             file.flaw);
    return file.flaw ? NULL : file.bytes;
}

/* A list cuts a long name short, so such a title stands for the entries that begin as it does. */
static void add_whole_names(struct arena *arena, const struct policy *policy, struct strings *names)
{
    for (size_t i = 0, count = names->count, length; i < count; i++) {
        const char *title = names->items[i];
        for (size_t r = 0; title_is_cut(title, &length) && r < policy->rules.count; r++)
            if (strncmp(policy->rules.items[r].pattern, title, length) == 0)
                PUSH(arena, names, policy->rules.items[r].pattern);
    }
    strings_sort_unique(names);
}

static void load_names(struct arena *arena, const struct results_request *asked, const char *path,
                       struct results *results, struct errors *errors)
{
    const char *text = read_text(arena, path, errors),
               *place = text_equal(path, "-") ? "standard input"
                                              : path_shown(arena, path_nearby(arena, path));
    struct strings names = import_names(arena, text ? text : "");
    facts_add(arena, &results->heading, "names", place);
    if (names.count > MAX_BENCHMARKS) {
        fail(errors, "%s is over the limit of %d benchmarks", place, MAX_BENCHMARKS);
        return;
    }
    for (size_t i = 1, length = 0; i < names.count; i++)
        if (text_equal(names.items[i - 1], names.items[i]) &&
            !title_is_cut(names.items[i], &length))
            PUSH(arena, &results->duplicate_names, names.items[i]);
    strings_sort_unique(&results->duplicate_names);
    add_whole_names(arena, asked->policy, &names);
    for (size_t i = 0; i < names.count; i++)
        if (strlen(names.items[i]) <= MAX_NAME_BYTES)
            PUSH(arena, &results->benchmarks, comparison_new(names.items[i], EVIDENCE_ALONE, NULL));
        else
            fail(errors, "%s has a name over the limit of %d bytes", place, MAX_NAME_BYTES);
    if (text && !names.count)
        fail(errors, "%s names no benchmark", place);
}

static size_t count_compared(const struct comparisons *benchmarks)
{
    size_t count = 0;
    for (size_t i = 0; i < benchmarks->count; i++)
        count += benchmarks->items[i].evidence == EVIDENCE_COMPARED;
    return count;
}

static void load_messages(struct arena *arena, const struct results_request *asked,
                          struct results *results, struct errors *errors)
{
    const char *text = read_text(arena, "-", errors);
    facts_add(arena, &results->heading, "results", "cargo-criterion's messages");
    results->baseline_file = asked->baseline;
    if (asked->head)
        fail_at(errors, (struct origin){"--head", 0},
                "names a baseline in a tree, and `--dir -` reads none");
    if (text && import_messages(arena, text, &results->benchmarks, errors) &&
        !results->benchmarks.count)
        fail(errors, "standard input has no benchmark-complete message\nrun: %s",
             cargo_criterion_command);
    if (results->baseline_file)
        return;
    facts_add(arena, &results->heading, "baseline", "its previous run");
    if (!count_compared(&results->benchmarks))
        results->why_uncompared = first_run_advice;
}

static void explain_empty(struct arena *arena, const char *place, const struct scan *scan,
                          struct errors *errors)
{
    if (scan->saw_cbor)
        fail(errors,
             "%s holds cargo-criterion's CBOR files, not Criterion's JSON\nrun `cargo bench`, or: "
             "%s",
             quoted(arena, place), cargo_criterion_command);
    else if (scan->saw_emptied)
        fail(errors, "each result in %s %s\n%s", quoted(arena, place), tree_emptied_cause,
             cache_advice);
    else
        fail(errors,
             "no benchmark results in %s\nrun `cargo bench` first, with the same "
             "CARGO_TARGET_DIR and CRITERION_HOME",
             quoted(arena, place));
}

static bool demand_saved(struct arena *arena, const char *flag, const char *name,
                         const struct scan *scan, const struct strings *saved,
                         struct errors *errors)
{
    if (name && !strings_contain(saved, name) && tree_lost_baseline(scan, name))
        return fail_at(errors, (struct origin){flag, 0}, "the baseline %s %s\n%s",
                       error_quote(errors, name), tree_emptied_cause, cache_advice);
    return !name || (text_equal(flag, "--head") && text_equal(name, "new")) ||
           strings_contain(saved, name) ||
           fail_at(errors, (struct origin){flag, 0},
                   "no baseline is named %s; the tree has %s\nsave one with: cargo bench -- "
                   "--save-baseline %s",
                   error_quote(errors, name), list_words(arena, saved, 20, "and"),
                   shell_word(arena, name));
}

static const char *advice_on_baselines(struct arena *arena, const struct strings *saved)
{
    if (!saved->count)
        return "the tree has no saved baseline: run `cargo bench` before and after the change";
    return arena_printf(arena,
                        "the saved baselines are %s: pick one from before the change with "
                        "--baseline, or run `cargo bench` again after it",
                        list_words(arena, saved, 20, "and"));
}

static void compare_scan(struct arena *arena, const struct results_request *asked,
                         const struct scan *scan, struct tree_request request,
                         struct results *results, struct errors *errors)
{
    struct strings saved = tree_baselines(arena, scan);
    const char *baseline = asked->baseline;
    if (baseline && !strings_contain(&saved, baseline) &&
        (text_ends(baseline, ".json") || text_equal(baseline, "-") || file_exists(baseline)))
        results->baseline_file = baseline;
    request.times_only = results->baseline_file != NULL;
    request.baseline = request.times_only ? NULL : baseline;
    request.head = asked->head;
    bool known = demand_saved(arena, "--baseline", request.baseline, scan, &saved, errors);
    if (!demand_saved(arena, "--head", request.head, scan, &saved, errors) || !known)
        return;
    struct tree tree = tree_compare(arena, scan, &request);
    results->benchmarks = tree.benchmarks;
    results->newest_s = tree.newest_s;
    if (request.head)
        facts_add(arena, &results->heading, "head", request.head);
    if (request.times_only || !asked->compares)
        return;
    bool compared = count_compared(&tree.benchmarks) > 0;
    facts_add(arena, &results->heading, "baseline",
              tree.baselines_used.count ? strings_join(arena, &tree.baselines_used, ", ")
              : compared                ? "no longer in the tree"
                                        : "none");
    if (!request.head && tree_is_first_run(scan))
        results->why_uncompared =
            arena_printf(arena, "%s\n%s", advice_on_baselines(arena, &saved), first_run_advice);
    else if (!tree.baselines_used.count && !compared)
        results->why_uncompared = advice_on_baselines(arena, &saved);
}

/* Return the result trees that exist, or else the path where the one would be. Criterion runs in
 * its package's directory, so a relative home gives each of package_directories its own tree. */
static struct strings find_trees(struct arena *arena, const char *home,
                                 const struct strings *package_directories)
{
    struct strings trees = {0};
    for (size_t i = 0; *home != '/' && i < package_directories->count; i++) {
        const char *path =
            path_normal(arena, path_join(arena, package_directories->items[i], home));
        if (is_folder(path))
            PUSH(arena, &trees, path_nearby(arena, path));
    }
    strings_sort_unique(&trees);
    if (!trees.count)
        PUSH(arena, &trees, path_nearby(arena, home));
    return trees;
}

/* Set *trees to where Criterion writes in workspace, and *sources to its source files. */
MUST_CHECK static bool locate_trees(struct arena *arena, struct workspace *workspace,
                                    struct strings *trees, struct workspace_sources *sources,
                                    struct errors *errors)
{
    const char *home = process_variable("CRITERION_HOME");
    const char *target = process_variable("CARGO_TARGET_DIR");
    if (!home && !workspace_resolve(arena, workspace, errors))
        return false;
    if (!home)
        home = path_join(arena, target ? target : workspace->target, "criterion");
    if (workspace->root)
        *sources = sources_scan_workspace(arena, workspace);
    *trees = find_trees(arena, home, &sources->package_directories);
    return true;
}

static bool has_current_result(const struct comparisons *benchmarks)
{
    for (size_t i = 0; i < benchmarks->count; i++)
        if (benchmarks->items[i].evidence >= EVIDENCE_ALONE)
            return true;
    return false;
}

static void load_tree(struct arena *arena, const struct results_request *request,
                      struct results *results, struct errors *errors)
{
    struct strings trees = {0};
    struct workspace_sources sources = {0};
    if (request->dir)
        PUSH(arena, &trees, path_nearby(arena, request->dir));
    else if (!locate_trees(arena, request->workspace, &trees, &sources, errors))
        return;
    struct strings display_paths = {0};
    for (size_t i = 0; i < trees.count; i++)
        PUSH(arena, &display_paths, path_shown(arena, trees.items[i]));
    const char *location = strings_join(arena, &display_paths, ", ");
    facts_add(arena, &results->heading, "tree", location);

    struct scan scan = {0};
    size_t error_count = errors->count;
    if (file_exists(trees.items[0]))
        scan_trees(&scan, &trees, request->threads, errors);
    const char *dir_flag = arena_printf(arena, "--dir %s", path_word(arena, trees.items[0]));
    if (scan.folders.count && sources.newest.path)
        results->freshness = freshness_load(
            arena, request->workspace, sources.newest, scan.newest_mtime_s,
            arena_printf(arena, "run `cargo bench` here, or take the results as current with %s",
                         dir_flag));
    if (scan.folders.count)
        compare_scan(arena, request, &scan,
                     (struct tree_request){.freshness = results->freshness,
                                           .has_package_trees = trees.count > 1},
                     results, errors);
    if (!results->benchmarks.count && errors->count == error_count)
        explain_empty(arena, location, &scan, errors);
    arena_free(&scan.arena);

    bool names_baseline = request->head || (request->baseline && !results->baseline_file);
    if (results->freshness && names_baseline && results->benchmarks.count &&
        !has_current_result(&results->benchmarks))
        results->checkout_advice = arena_printf(
            arena, "if only a `git checkout` followed these runs, judge them as they are with %s",
            dir_flag);
}

/* If results->baseline_file is a result tree, compare results with its latest measurements and
 * clear that field. Any other directory is left to be read as records. */
static void apply_baseline_tree(struct arena *arena, size_t threads, struct results *results,
                                struct errors *errors)
{
    const char *path = path_nearby(arena, results->baseline_file);
    struct scan scan = {0};
    struct errors scan_errors = {.arena = arena};
    if (is_folder(path))
        scan_trees(&scan, &STRINGS(path), threads, &scan_errors);
    if (scan.folders.count) {
        struct tree_request request = {.times_only = true};
        struct tree baseline = tree_compare(arena, &scan, &request);
        /* An artifact may hold one saved baseline and no `new`. */
        struct strings saved = tree_baselines(arena, &scan);
        if (!has_current_result(&baseline.benchmarks) && saved.count == 1) {
            request.head = saved.items[0];
            baseline = tree_compare(arena, &scan, &request);
        }
        for (size_t i = 0; i < scan_errors.count; i++)
            fail(errors, "%s", scan_errors.items[i].message);
        baseline_apply(arena, &results->benchmarks, &baseline.benchmarks, NULL);
        facts_add(arena, &results->heading, "baseline", path_shown(arena, path));
        results->baseline_file = NULL;
    }
    arena_free(&scan.arena);
}

struct results results_load(struct arena *arena, const struct results_request *asked,
                            struct errors *errors)
{
    struct results results = {0};
    if (asked->names)
        load_names(arena, asked, asked->names, &results, errors);
    else if (text_equal(asked->dir, "-"))
        load_messages(arena, asked, &results, errors);
    else
        load_tree(arena, asked, &results, errors);
    if (results.baseline_file && results.benchmarks.count)
        apply_baseline_tree(arena, asked->threads, &results, errors);
    return results;
}
