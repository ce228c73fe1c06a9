#include "gate/suggest.h"
#include "stats/order.h"
#include "support/build.h"

static double limit_for(const char *yaml, const char *name)
{
    return judged(yaml, changed(name, 1, 0, 0, 0)).limit_percent;
}

static const char *gate_errors(const char *yaml, const char *names)
{
    struct report report = gated(yaml, names);
    return errors_text(&report.errors);
}

TEST(only_a_star_is_special_and_it_crosses_slashes)
{
    ck_assert(pattern_matches("sum/[u8; 32]", "sum/[u8; 32]"));
    ck_assert(pattern_matches("a*z", "a/b/z") && pattern_matches("*", "") &&
              pattern_matches("a**", "a"));
    ck_assert(pattern_matches("*ab", "aab") && pattern_matches("a*c", "a*c"));
    ck_assert(!pattern_matches("a?c", "abc") && !pattern_matches("a.c", "abc") &&
              !pattern_matches("a", "ab"));
    ck_assert(!pattern_matches("a*b", "ab/c") && !pattern_matches("A", "a"));
}

TEST(three_hundred_stars_do_not_multiply_the_work)
{
    char pattern[602] = "", name[MAX_NAME_BYTES] = "";
    memset(name, 'a', sizeof name - 1);
    for (size_t i = 0; i < 600; i++)
        pattern[i] = i % 2 ? 'a' : '*';
    ck_assert(pattern_matches(pattern, name));
    pattern[600] = 'b';
    ck_assert(!pattern_matches(pattern, name));
}

static const char *random_text(const char *alphabet, size_t length, uint64_t *state)
{
    char *text = NEW(heap, char, length + 1);
    for (size_t at = 0; at < length; at++)
        text[at] = alphabet[random_next(state) % strlen(alphabet)];
    return text;
}

TEST(the_index_finds_the_same_entry_as_trying_every_one)
{
    uint64_t state = 2;
    struct policy policy = {0};
    for (size_t i = 0; i < 300; i++) {
        struct rule rule = {.pattern = random_text("abAc*", 1 + i % 8, &state)};
        rule.limits.of[i % 2] = NEW(heap, struct setting, 1);
        PUSH(heap, &policy.rules, rule);
    }
    struct matcher matcher = matcher_new(heap, &policy);
    for (size_t i = 0; i < 2000; i++) {
        const char *name = random_text("aabbAc*", i % 10, &state);
        const struct rule *best = NULL;
        for (const struct rule *rule = policy.rules.items;
             rule < policy.rules.items + policy.rules.count; rule++)
            if (rule->limits.of[0] && pattern_matches(rule->pattern, name) &&
                (!best || pattern_rank(rule->pattern) >= pattern_rank(best->pattern)))
                best = rule;
        ck_assert(matcher_limits(&matcher, changed(name, 1, 0, 0, 0)).of[0] ==
                  (best ? best->limits.of[0] : NULL));
    }
}

TEST(the_more_specific_entry_wins_in_any_order)
{
    const char *entries[] = {
        "  \"*\": {regression_limit: 1}\n", "  \"p*\": {regression_limit: 2}\n",
        "  \"parse/json*\": {regression_limit: 3}\n", "  parse/json: {regression_limit: 4}\n"};
    uint64_t state = 3;
    for (int i = 0; i < 50; i++) {
        size_t a = random_next(&state) % 4, b = random_next(&state) % 4;
        const char *held = entries[a];
        entries[a] = entries[b];
        entries[b] = held;
        const char *yaml =
            TEXT("benchmarks:\n%s%s%s%s", entries[0], entries[1], entries[2], entries[3]);
        ck_assert_double_eq(limit_for(yaml, "x"), 1);
        ck_assert_double_eq(limit_for(yaml, "print"), 2);
        ck_assert_double_eq(limit_for(yaml, "parse/json5"), 3);
        ck_assert_double_eq(limit_for(yaml, "parse/json"), 4);
    }
}

TEST(order_breaks_only_ties_and_keys_merge)
{
    ck_assert_double_eq(
        limit_for("benchmarks: {'a*': {regression_limit: 1}, '*b': {regression_limit: 2}}", "ab"),
        2);
    ck_assert_double_eq(
        limit_for("benchmarks: {'*': {regression_limit: 7}, ab: {absolute_limit: 1s}}", "ab"), 7);
}

TEST(a_limit_on_no_benchmark_names_its_line_and_the_nearest)
{
    ck_assert_str_eq(
        gate_errors("benchmarks:\n  transfers_benchmark_vm: {absolute_limit: 1s}",
                    "parse transfers_sequential_benchmark_vm"),
        "c.yaml:2: no benchmark is named 'transfers_benchmark_vm', so its limit guards nothing\n"
        "did you mean 'transfers_sequential_benchmark_vm'?");
}

TEST(a_group_name_or_a_regex_gets_a_hint)
{
    ASSERT_HAS(gate_errors("benchmarks: {parse: {ignore: no}}", "parse/json_documents other"),
               "write 'parse/*'");
    ASSERT_HAS(gate_errors("benchmarks: {parse.*: {ignore: no}}", "parse/json other"),
               "not a regex");
    ASSERT_HAS(gate_errors("benchmarks: {zzz: {ignore: no}}", "a b c d e f g"),
               "no name is close; the benchmarks are 'a', 'b', 'c', 'd', 'e' and 2 more");
}

TEST(the_nearest_name_is_found_among_thousands)
{
    struct strings names = {0};
    for (int i = 0; i < 5000; i++)
        PUSH(heap, &names, TEXT("group%d/function%d", i / 10, i % 10));
    struct lexicon lexicon = lexicon_of(heap, names);
    ck_assert_str_eq(lexicon_nearest(heap, &lexicon, "group471/Functon3").items[0],
                     "group471/function3");
}

TEST(a_gate_that_ignores_everything_is_refused)
{
    ASSERT_HAS(gate_errors("benchmarks: {'*': {ignore: true}}", "a b"),
               "every benchmark is ignored");
    ck_assert_str_eq(gate_errors("benchmarks: {a: {ignore: true}}", "a b"), "");
}
