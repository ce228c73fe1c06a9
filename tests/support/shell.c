#include "support/shell.h"

#include "util/file.h"
#include "util/path.h"
#include "util/process.h"

#include <stdlib.h>

const char *out, *err, *said;

int shell_status(const char *command)
{
    static const char exited[] = "exited with status ";
    struct outcome outcome = process_run(
        heap, &(struct process){.arguments = STRINGS("sh", "-ec", command), .timeout_s = 850});
    out = outcome.output;
    err = outcome.diagnostics;
    said = TEXT("%s%s", out, err);
    if (!outcome.flaw)
        return 0;
    return text_starts(outcome.flaw, exited) ? (int)strtol(outcome.flaw + strlen(exited), NULL, 10)
                                             : -1;
}

const char *shell_expect(const char *file, int line, int status, const char *command)
{
    int got = shell_status(command);
    if (got != status)
        fail_test(file, line, TEXT("exit %d, wanted %d: %s\n%s%s", got, status, command, err, out));
    return out;
}

void put(const char *path, const char *text)
{
    struct errors errors = {.arena = heap};
    ck_assert(folder_make(path_parent(heap, path), &errors));
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

void assert_golden(const char *file, int line, const char *name)
{
    const char *path = TEXT("%s/tests/golden/%s", getenv("ROOT"), name);
    if (text_equal(getenv("UPDATE"), "1"))
        put(path, out);
    if (!*out || !text_equal(file_text(heap, path), out))
        fail_test(
            file, line,
            TEXT("differs from tests/golden/%s; `make test UPDATE=1` rewrites it:\n%s", name, out));
}

const json_t *printed_json(void)
{
    const char *flaw = "";
    const json_t *root = json_parse(heap, out, strlen(out), &flaw);
    ck_assert_msg(root, "the output %s", flaw);
    return root;
}

const json_t *printed_row(const char *name)
{
    const json_t *rows = json_object_get(printed_json(), "benchmarks");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (text_equal(json_text_at(json_array_get(rows, i), "name"), name))
            return json_array_get(rows, i);
    ck_abort_msg("no row is named %s", name);
}

double estimate_of(const char *name, const char *key)
{
    return json_number_at(json_object_get(printed_row(name), key), "estimate");
}

const char *printed_statuses(void)
{
    const json_t *rows = json_object_get(printed_json(), "benchmarks");
    struct strings pairs = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        PUSH(heap, &pairs, TEXT("%s=%s", json_text_at(row, "name"), json_text_at(row, "status")));
    }
    return strings_join(heap, &pairs, " ");
}

void date_files(const char *paths, int minutes)
{
    int of_day = 12 * 60 + minutes;
    SH("TZ=UTC0 find %s -type f -exec touch -t 20260101%02d%02d {} +", paths, of_day / 60,
       of_day % 60);
}

void use_tree(const char *name)
{
    SH("rm -rf target; mkdir target; cp -R \"$ROOT/fixtures/trees/%s\" target/criterion", name);
    put("Cargo.toml", "[package]\nname = \"demo\"\n");
    put("src/lib.rs", "");
    date_files("Cargo.toml src", -60);
    date_files("target", 0);
}

static void put_estimates(const char *path, double estimate, double lower, double upper)
{
    const char *one = TEXT("{\"confidence_interval\":{\"lower_bound\":%.17g,\"upper_bound\":%.17g},"
                           "\"point_estimate\":%.17g}",
                           lower, upper, estimate);
    put(path, TEXT("{\"mean\":%s,\"median\":%s}", one, one));
}

void put_benchmark(const char *name, double time_ns, double change, double lower, double upper)
{
    put_estimates(TEXT("target/criterion/%s/new/estimates.json", name), time_ns, 0.98 * time_ns,
                  1.01 * time_ns);
    put_estimates(TEXT("target/criterion/%s/base/estimates.json", name), time_ns, 0.98 * time_ns,
                  1.01 * time_ns);
    put_estimates(TEXT("target/criterion/%s/change/estimates.json", name), change / 100,
                  lower / 100, upper / 100);
    date_files(TEXT("target/criterion/%s", name), 0);
}

void start_repository(void)
{
    SH("git init -q");
    commit_all("start");
}

const char *commit_all(const char *subject)
{
    return text_trim(
        heap, SH("git add -A; git commit -q --allow-empty -m '%s'; git rev-parse HEAD", subject));
}

void assert_flags_parse(const char *example)
{
    const char *passed = strstr(example, " -- ");
    size_t length = passed ? (size_t)(passed - example) : strcspn(example, ">|#&");
    SH("%.*s --help", (int)length, example);
}
