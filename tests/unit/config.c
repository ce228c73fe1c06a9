#include "support/build.h"

static double top(const char *yaml, enum key key)
{
    return setting_or(config_of(yaml)->policy.top[key], NAN);
}

static const char *rewritten(const char *yaml)
{
    struct draft draft;
    config_write(draft_open(&draft), config_of(yaml), NULL);
    return draft_close(heap, &draft);
}

TEST(times_take_every_unit_with_or_without_a_space)
{
    static const struct {
        const char *text;
        double ns;
    } cases[] = {{"500ps", 0.5},   {"7", 7},
                 {"7 ns", 7},      {"2us", 2e3},
                 {"2 µs", 2e3},    {"2μs", 2e3},
                 {"1.5ms", 1.5e6}, {"1e3ms", 1e9},
                 {"'2 s'", 2e9},   {"1_600\xc2\xa0ms", 1.6e9},
                 {"+.5MS", 5e5},   {"0", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_double_eq_tol(top(TEXT("min_change: %s", cases[i].text), KEY_MIN_CHANGE),
                                cases[i].ns, 1e-6);
    ck_assert_double_eq(top("run: {budget: 10m}", KEY_BUDGET), 600);
    ck_assert_double_eq(top("run: {timeout: 90}", KEY_TIMEOUT), 90);
}

TEST(a_bare_limit_is_percent_unless_it_could_be_a_fraction)
{
    ck_assert_double_eq(top("regression_limit: 40", KEY_REGRESSION_LIMIT), 40);
    ck_assert_double_eq(top("regression_limit: 1", KEY_REGRESSION_LIMIT), 1);
    ck_assert_double_eq(top("regression_limit: 0", KEY_REGRESSION_LIMIT), 0);
    ck_assert_double_eq(top("regression_limit: 0.5 %", KEY_REGRESSION_LIMIT), 0.5);
    ASSERT_HAS(errors_of("regression_limit: 0.05"), "write 5% or 0.05%");
}

TEST(a_bad_value_is_refused_at_its_line_with_the_cause)
{
    static const char *const cases[][2] = {
        {"regression_limit: nan%", "not a percentage"},
        {"regression_limit: 0x10", "not a percentage"},
        {"regression_limit: 1e999", "not a percentage"},
        {"regression_limit: -5%", "negative"},
        {"regression_limit: 1,5%", "comma"},
        {"regression_limit:", "no value"},
        {"regression_limit: [5]", "one value"},
        {"min_change: 1 fortnight", "not a time"},
        {"min_change: 1e30s", "too large"},
        {"statistic: mode", "neither mean nor median"},
        {"fail_on: [stale, pass]", "'pass' is not one of"},
        {"trunk: ''", "is empty"},
        {"run: {min_rounds: 1.5}", "whole number"},
        {"run: {min_rounds: 20, max_rounds: 15}", "above the max_rounds"},
        {"run: {include: [../x]}", "from the repository's root"},
        {"run: 5", "takes keys"},
        {"benchmarks: {a: 5%}", "takes keys"},
        {"benchmarks: {a: {absolute_limit: 0}}", "above 0"},
        {"benchmarks: {a: {ignore: maybe}}", "neither true nor false"},
        {"benchmarks: {a: {waiver: {up_to: 5%}}}", "needs 'until'"},
        {"benchmarks: {a: {waiver: {up_to: 5%, until: 2027-02-29}}}", "not a day"},
        {"benchmarks: {a: {waiver: {up_to: 5%, until: 01/02/2027}}}", "YYYY-MM-DD"},
        {"benchmarks: {a: {waiver: {upto: 5%}}}", "did you mean 'up_to'?"},
        {"regresion_limit: 5%", "did you mean 'regression_limit'?"},
        {"absolute_limit: 5ms", "belongs under a benchmark's name"},
        {"budget: 5m", "belongs under 'run'"},
        {"benchmarks: {absolute_limit: 5ms}", "check its indent"},
        {"regression_limit:5%", "space after"},
        {"benchmarks: {*/big: {}}", "in quotes"},
        {"benchmarks: {*big : {}}", "in quotes"},
        {"benchmarks: {[a]: {}}", "must be text"},
        {"benchmarks: &a {x: *a}", "no complete anchor"},
        {"benchmarks: {<<: 5}", "merges only"},
        {"trunk: \"a\\0b\"", "NUL"},
        {"# caf\xe9\n", "UTF-8"},
        {"\tmin_change: 1", "tabs"},
        {"min_change:\xc2\xa0 1", "no-break space"},
        {"\xc2\xa0min_change: 1", "no-break space"},
        {"```yaml", "Markdown fence"},
        {"- min_change: 1", "takes keys"},
        {"commands: {a: {build: make}}", "needs 'run'"},
        {"commands: {a: {run: 'x {qeury}', vars: {query: q}}}", "did you mean 'query'?"},
        {"commands: {a: {run: x, build: 'y {z}'}}", "unknown placeholder {z}"},
        {"commands: {a: {run: a | b}}", "starts no shell"},
        {"commands: {a: {run: \"it's\"}}", "unclosed"},
        {"commands: {a: {run: x, vars: {repo: y}}}", "cannot name a variable"},
        {"commands: {a: {run: x, warmups: 2}}", "did you mean 'warmup'?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *errors = errors_of(TEXT("# first line\n%s", cases[i][0]));
        ASSERT_HAS(errors, cases[i][1]);
        ASSERT_HAS(errors, "c.yaml:2: ");
    }
}

TEST(every_error_is_reported_at_once)
{
    const char *errors = errors_of("min_change: x\nmin_change: 2\nnope: 1\n---\nstatistic: mean\n");
    ASSERT_HAS(errors, "c.yaml:1: min_change: 'x'");
    ASSERT_HAS(errors, "c.yaml:2: 'min_change' is repeated; it was first set on line 1");
    ASSERT_HAS(errors, "c.yaml:3: unknown key 'nope'");
    ASSERT_HAS(errors, "c.yaml:4: a second YAML document");
}

TEST(ordinary_yaml_works)
{
    static const char *const spellings[] = {
        "\xef\xbb\xbf# c\r\n---\r\nregression_limit: '8 %'\r\n...\r\n", "{\"regression_limit\": 8}",
        "regression_limit: >\n  8%\nbenchmarks:\nfail_on:\n---\n", "<<: {regression_limit: 8}"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ck_assert_double_eq(top(spellings[i], KEY_REGRESSION_LIMIT), 8);
    ck_assert_str_eq(errors_of(""), "");
    ck_assert_str_eq(errors_of("# nothing yet\n"), "");
}

TEST(a_mappings_own_keys_beat_merged_ones_and_earlier_merges_beat_later)
{
    ASSERT_HAS(rewritten("benchmarks:\n  a: &a {regression_limit: 1, min_change: 1}\n  b: &b "
                         "{min_change: 2, ignore: no}\n"
                         "  c: {<<: [*a, *b], regression_limit: 3}\n"),
               "\"c\":\n    regression_limit: 3\n    min_change: 1\n    ignore: no\n");
}

TEST(nesting_and_aliases_have_limits)
{
    char deep[20001] = "";
    memset(deep, '[', sizeof deep - 1);
    ASSERT_HAS(errors_of(deep), "limit of 32 levels");
    const char *bomb = "a0: &a0 [x, x]\n";
    for (int i = 1; i < 40; i++)
        bomb = TEXT("%sa%d: &a%d [*a%d, *a%d]\n", bomb, i, i, i - 1, i - 1);
    ASSERT_HAS(errors_of(bomb), "limit of 1000000 values");
    bomb = TEXT("a: &a %0640000d\nb: [", 0);
    for (int i = 0; i < 101; i++)
        bomb = TEXT("%s*a,", bomb);
    ASSERT_HAS(errors_of(bomb), "limit of 1000000 values");
}

TEST(a_written_config_reads_back_the_same)
{
    const char *once = rewritten(
        TEXT("regression_limit: 8 %%\nfail_on: [stale, uncompared]\ntrunk: 'null'\nrun: {budget: "
             "5m, include: [a b]}\n"
             "benchmarks:\n  \"line\\n\\\"\\e\": {waiver: {up_to: 60, until: 2027/2/1, reason: 'a, "
             "{b}: #c'}}\n  ? '%01500d'\n  : {ignore: yes}\n"
             "commands: {x: {build: \"a\\nb\", run: '{repo}/x {q}', warmup: 0, vars: {q: ''}}}\n",
             0));
    ASSERT_HAS(once, "\"line\\n\\\"\\x1b\":\n    waiver: {up_to: 60, until: 2027-02-01, reason: "
                     "\"a, {b}: #c\"}");
    ck_assert_str_eq(rewritten(once), once);
}

static const char *words_of(const char *line)
{
    struct variables variables = {0};
    struct strings words = {0};
    variables_set(heap, &variables, (struct variable){.name = "v", .value = "a 'b' $c; {v}"});
    ck_assert(template_words(heap, (struct template){.text = line}, &variables, &words,
                             &(struct errors){.arena = heap}));
    return strings_join(heap, &words, "|");
}

TEST(a_substituted_value_stays_one_word)
{
    ck_assert_str_eq(words_of(" x  {v} -q={v}. "), "x|a 'b' $c; {v}|-q=a 'b' $c; {v}.");
    ck_assert_str_eq(words_of("'a b' \"c \\\"d\" e\\ f '' {{v}} '{print $1}' '${v}'"),
                     "a b|c \"d|e f||{v}|{print $1}|${v}");
}

TEST(a_variable_from_a_flag_is_withheld_from_records)
{
    struct config config = *config_of("commands: {c: {run: 'x {v}', vars: {v: a}}}");
    ck_assert(
        config_set_variable(heap, &config, "v=hunter2", "--var", &(struct errors){.arena = heap}));
    ASSERT_HAS(config_text(heap, &config), "v: \"(withheld)\"");
}
