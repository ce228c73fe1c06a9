/* The sampler on real Criterion. Each plant is far larger than any load on the machine, and the
 * times are given, so nothing here depends on timing. */
#include "profile/profile.h"
#include "support/shell.h"
#include "util/file.h"
#include "util/path.h"

static void build(const char *name)
{
    SH("cargo bench --no-run 2>log || { cat log; exit 1; }; "
       "cp \"$(sed -n 's/.*Executable.*(\\(.*\\))/\\1/p' log)\" %s",
       name);
}

/* The lines that hold a plant. */
static struct line_ranges changed_lines(struct arena *arena, void *context, const char *file)
{
    (void)context;
    struct line_ranges changes = {0};
    const char *text = text_equal(file, "src/lib.rs") ? file_text(arena, "base.rs") : "";
    for (const char *at = text; (at = strstr(at, "  //+ ")); at++)
        PUSH(arena, &changes,
             (struct line_range){1 + (int)text_count(text, (size_t)(at - text), '\n'), 1});
    return changes;
}

/* A shell stands in for a runner that keeps the executable as its child. */
static struct profile_side side_of(const char *name, const char *benchmark, double ns)
{
    struct profile_side side = {
        .executable = path_real(heap, name), .ns = ns, .root = path_real(heap, ".")};
    strings_append(heap, &side.process.arguments,
                   &STRINGS("sh", "-c", "\"$@\"; exit", "runner", side.executable, "--bench",
                            "--profile-time", PROFILE_TIME, TEXT("^%s$", benchmark)));
    PUSH(heap, &side.process.environment, "CRITERION_HOME=results");
    return side;
}

static struct explanation explained(const char *benchmark, const char *head, double head_ns)
{
    SH("cp %s.rs src/lib.rs", head);
    struct profile_request request = {.base = side_of("base", benchmark, 100),
                                      .head = side_of(head, benchmark, head_ns),
                                      .budget_s = 20,
                                      .changed_lines = changed_lines};
    struct explanation explanation = profile_explain(heap, &request);
    ck_assert_msg(explanation.stacks.count, "%s: %s", benchmark, explanation.why_none);
    return explanation;
}

static struct cause first_cause(struct explanation explanation)
{
    ck_assert_msg(explanation.causes.count, "%s", explanation.why_none);
    return explanation.causes.items[0];
}

static const char *functions_in(struct explanation explanation)
{
    struct strings names = {0};
    for (size_t i = 0; i < explanation.stacks.count; i++)
        PUSH(heap, &names, explanation.stacks.items[i].function);
    return strings_join(heap, &names, "\n");
}

TEST(sampling_names_the_planted_function_and_leaves_no_process)
{
    if (profile_unavailable()) {
        ck_assert_str_eq(profile_explain(heap, &(struct profile_request){0}).why_none,
                         profile_unavailable());
        return;
    }
    SH("from=$ROOT/fixtures/causes; cp -R \"$from/Cargo.toml\" \"$from/src\" \"$from/benches\" .; "
       "printf '[profile.bench.package.causes]\\ndebug = 1\\n[profile.bench]\\nstrip = false\\n' "
       ">>Cargo.toml; cp src/lib.rs base.rs; sed 's|^\\( *\\)//+ |\\1|' base.rs >head.rs");
    build("base");
    SH("cp head.rs src/lib.rs");
    build("head");

    struct cause inlined = first_cause(explained("huge", "head", 5100));
    ck_assert_str_eq(inlined.function, "causes::huge::planted");
    ck_assert(inlined.changed);
    ck_assert(strings_contain(&inlined.callers, "causes::huge::run"));
    ASSERT_HAS(SH("sed -n %dp %s", inlined.line, inlined.file), "500_000");

    ck_assert_str_eq(first_cause(explained("worker", "head", 150)).function,
                     "causes::worker::planted");

    const char *batched = functions_in(explained("set_up/batched", "head", 150));
    ASSERT_HAS(batched, "causes::set_up::planted");
    ASSERT_LACKS(batched, "untimed");
    ASSERT_LACKS(batched, "Bencher");

    ASSERT_HAS(explained("own_loop", "base", 101).why_none, "sampling error");
    ASSERT_LACKS(SH("ps -A -o args="), TEXT("%s --bench", path_real(heap, "base")));
}

TEST(run_why_and_bisect_name_the_planted_function)
{
    SH("from=$ROOT/fixtures/causes; cp -R \"$from/Cargo.toml\" \"$from/src\" \"$from/benches\" .");
    put("critgate.yaml", "run: {layouts: 1}\n");
    start_repository();
    SH("sed -i.old 's|^\\( *\\)//+ |\\1|' src/lib.rs; rm src/*.old");
    commit_all("plant");
    const char *cause = profile_unavailable() ? profile_unavailable() : "causes::huge::planted";

    EXPECT(1, "critgate run --filter huge");
    SAYS(cause);
    SH("critgate sweep --range HEAD~..HEAD --bisect --filter huge");
    SAYS(cause);
    SH("critgate why huge --output folded=stacks");
    SAYS(cause);
    SAYS("--profile-time");
    if (!profile_unavailable())
        ASSERT_HAS(SH("grep '^head;huge;' stacks"), "causes::huge::run;causes::huge::planted ");
    EXPECT(2, "critgate why hugs");
    SAYS("did you mean 'huge'");
}
