/* generate FOLDER COUNT BASELINE: a made-up result tree, with Criterion's files at their real
 * sizes. The baseline `base` is a copy of `new`, as plain `cargo bench` leaves it. Two thirds of
 * the benchmarks have a parameter, and so lie one folder deeper. */
#include "support/random.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

static struct arena arena;

static FILE *create(const char *folder, const char *name)
{
    const char *path = path_join(&arena, folder, name);
    FILE *file = folder_make(path_parent(&arena, path), &(struct errors){.arena = &arena})
                     ? fopen(path, "w")
                     : NULL;
    if (!file)
        exit(2);
    return file;
}

static void write_estimates(const char *folder, size_t keys, double value, double spread,
                            uint64_t state)
{
    static const char *const names[] = {"mean", "median", "median_abs_dev", "slope", "std_dev"};
    FILE *file = create(folder, "estimates.json");
    for (size_t i = 0; i < keys && i < COUNT_OF(names); i++) {
        double below = spread * random_unit(&state), above = spread * random_unit(&state);
        fprintf(file,
                "%c\"%s\":{\"confidence_interval\":{\"confidence_level\":0.95,\"lower_bound\":%."
                "17g,\"upper_bound\":%.17g},"
                "\"point_estimate\":%.17g,\"standard_error\":%.17g}",
                i ? ',' : '{', names[i], value - below, value + above, value, below / 2);
    }
    fputc('}', file);
    fclose(file);
}

static void write_measurement(const char *folder, const char *id, double ns, uint64_t state)
{
    write_estimates(folder, 5, ns, ns / 100, state);
    FILE *file = create(folder, "benchmark.json");
    fputs(id, file);
    fclose(file);
    file = create(folder, "sample.json");
    for (int i = 0; i < 200; i++)
        fprintf(file, "%s%.1f",
                i == 0     ? "{\"iters\":["
                : i == 100 ? "],\"times\":["
                           : ",",
                (i % 100 + 1) * (i < 100 ? 1 : ns));
    fputs("]}", file);
    fclose(file);
    fclose(create(folder, "tukey.json"));
}

static void write_benchmark(const char *root, size_t i, const char *baseline, uint64_t *state)
{
    static const char *const plots[] = {
        "index.html", "pdf.svg",     "mean.svg",       "median.svg",   "MAD.svg",        "SD.svg",
        "slope.svg",  "typical.svg", "regression.svg", "both/pdf.svg", "change/mean.svg"};
    const char *group = arena_printf(&arena, "codec_%zu", i / 30),
               *function = arena_printf(&arena, "decode_%zu", i % 30);
    const char *name = arena_printf(&arena, "%s/%s%s", group, function, i % 3 ? "/4096" : "");
    const char *id = arena_printf(&arena,
                                  "{\"group_id\":\"%s\",\"function_id\":\"%s\",\"value_str\":%s,"
                                  "\"throughput\":%s,\"full_id\":\"%s\","
                                  "\"directory_name\":\"%s\",\"title\":\"%s\"}",
                                  group, function, i % 3 ? "\"4096\"" : "null",
                                  i % 3 ? "{\"Bytes\":4096}" : "null", name, name, name);
    const char *folder = path_join(&arena, root, name);
    double old_ns = pow(10, 1 + 7 * random_unit(state)), ratio = 0.9 + 0.22 * random_unit(state);
    bool copy = text_equal(baseline, "base");
    write_measurement(path_join(&arena, folder, "new"), id, old_ns * ratio, *state);
    write_measurement(path_join(&arena, folder, baseline), id, copy ? old_ns * ratio : old_ns,
                      *state + !copy);
    write_estimates(path_join(&arena, folder, "change"), 2, ratio - 1, 0.01, *state);
    for (size_t p = 0; p < COUNT_OF(plots); p++)
        fclose(create(path_join(&arena, folder, "report"), plots[p]));
    arena_reset(&arena);
}

int main(int argc, char **argv)
{
    uint64_t state = 1;
    if (argc != 4)
        return 2;
    for (size_t i = 0, count = strtoul(argv[2], NULL, 10); i < count; i++)
        write_benchmark(argv[1], i, argv[3], &state);
    return 0;
}
