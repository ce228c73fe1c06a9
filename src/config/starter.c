#include "config/starter.h"

#include "config/discovery.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/number.h"
#include "util/path.h"
#include "util/text.h"

#include <unistd.h>

enum { MOST_NAMES = 200 };

static const char preamble[] =
    "# Limits for critgate. After an edit, `critgate lint` shows what applies to each benchmark.\n"
    "\n"
    "# A benchmark fails when even the low end of its change's confidence interval is above this.\n"
    "# Unset, it is 5% for `critgate run` and 10% for `critgate check`.\n"
    "# regression_limit: 5%\n"
    "\n"
    "# A smaller slowdown is never a regression.\n"
    "# min_change: 1ns\n"
    "\n"
    "# Statuses that also fail the gate: any of stale, uncompared and inconclusive.\n"
    "# fail_on: [stale]\n"
    "\n"
    "# Limits for single benchmarks, or with * for several. An entry that matches no benchmark is "
    "an\n"
    "# error, so a renamed benchmark never loses its limit unseen. An entry can set:\n"
    "#   regression_limit: 10%\n"
    "#   absolute_limit: 250ms\n"
    "#   min_throughput: 500 MB/s\n"
    "#   waiver: {up_to: 60%, until: 2030-01-31, reason: validates its input now}\n"
    "#   ignore: true\n"
    "benchmarks:\n";

static void write_entry(FILE *out, const struct comparison *benchmark)
{
    double value = benchmark->by[STATISTIC_MEAN].value.estimate;
    fputs("  # ", out);
    escape_write(out, ESCAPE_YAML, benchmark->name);
    if (value > 0 && benchmark->by[STATISTIC_MEAN].unit)
        fprintf(out, ": {absolute_limit: %s}  # twice its latest value\n",
                number_exact(2 * value).text);
    else if (value > 0)
        fprintf(out, ": {absolute_limit: %s}  # twice its latest time\n",
                number_time(2 * value).text);
    else
        fputs(": {regression_limit: 10%}\n", out);
}

bool starter_has_room(struct arena *arena, const char *top, const char *path, struct errors *errors)
{
    const char *found_path = config_find_file(arena, &config_working_tree, top);
    const char *existing_path = file_exists(path) ? path : NULL;
    if (found_path && file_exists(found_path) &&
        !config_is_foreign(arena, found_path, file_text(arena, found_path)))
        existing_path = path_nearby(arena, found_path);
    if (existing_path)
        return fail(errors, "%s already exists, and init never replaces a config",
                    quoted(arena, existing_path));
    return config_check_unread_files(arena, top, found_path, &(struct strings){0}, errors);
}

bool starter_write(const char *path, const struct comparisons *benchmarks, struct errors *errors)
{
    FILE *out = fopen(path, "wx");
    if (!out)
        return fail_on_path(errors, "create", path);
    fputs(preamble, out);
    for (size_t i = 0; i < benchmarks->count && i < MOST_NAMES; i++)
        write_entry(out, &benchmarks->items[i]);
    if (benchmarks->count > MOST_NAMES)
        fprintf(out, "  # `critgate lint` lists the other %zu.\n", benchmarks->count - MOST_NAMES);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return true;
    fail_on_path(errors, "write", path);
    unlink(path);
    return false;
}
