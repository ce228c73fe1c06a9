/* From samples to causes, stacks and their formats. The samples are made up, so nothing runs. */
#include "profile/profile.h"
#include "formats/flame.h"
#include "formats/folded.h"
#include "profile/attribute.h"
#include "profile/names.h"
#include "profile/stacks.h"
#include "support/test.h"

#include <stdlib.h>

/* "name:LINE" is the project's, declared at the ten below; a bare name is a library's. A leading
 * "|" marks a closure and a "~" an inlined call. */
static const struct site *site_of(const char *word)
{
    struct site *site = NEW(heap, struct site, 1);
    site->closure = *word == '|';
    site->inlined = *word == '~';
    word += site->closure || site->inlined;
    size_t length = strcspn(word, ":");
    site->function = arena_slice(heap, word, length);
    if (word[length]) {
        site->at = (struct place){"src/lib.rs", (int)strtol(word + length + 1, NULL, 10)};
        site->declared = (struct place){"src/lib.rs", site->at.line / 10 * 10};
    }
    return site;
}

struct choice {
    double ns;
    struct sample sample;
};
struct choices LIST_OF(struct choice);

static struct choice choice_of(const char *line)
{
    struct strings words = text_split(heap, line, strlen(line), ' ');
    const struct site **sites = NEW(heap, const struct site *, words.count);
    for (size_t i = 1; i < words.count; i++)
        sites[i - 1] = site_of(words.items[i]);
    return (struct choice){strtod(line, NULL),
                           {.sites = sites, .depth = words.count - 1, .weight = 1}};
}

/* Draws from stacks given as "NS OUTER INNER", with commas between. */
static struct sampled drawn(const char *stacks, size_t ticks)
{
    static uint64_t random = 1;
    struct sampled side = {.samples = {.ticks = ticks, .weight = (double)ticks}};
    struct strings lines = text_split(heap, stacks, strlen(stacks), ',');
    struct choices choices = {0};
    for (size_t i = 0; i < lines.count; i++) {
        PUSH(heap, &choices, choice_of(lines.items[i]));
        side.ns += choices.items[i].ns;
    }
    for (size_t tick = 0; tick < ticks && choices.count; tick++) {
        size_t i = 0;
        for (double at = random_unit(&random) * side.ns;
             i + 1 < choices.count && at >= choices.items[i].ns;)
            at -= choices.items[i++].ns;
        choices.items[i].sample.tick = tick;
        PUSH(heap, &side.samples, choices.items[i].sample);
    }
    return side;
}

/* Each function is ten lines long, and `context` points to the one changed line. */
static struct line_ranges edits_around(void *context, struct place place)
{
    struct line_ranges edits = {0};
    int line = *(int *)context;
    if (line / 10 == place.line / 10)
        PUSH(heap, &edits, (struct line_range){line, 1});
    return edits;
}

static struct explanation compared(struct sampled base, struct sampled head, int changed_line,
                                   double noise_percent)
{
    struct evidence evidence = {{base, head}, noise_percent, edits_around, &changed_line};
    struct explanation explanation = attribute(heap, &evidence);
    explanation.stacks = stacks_merge(heap, evidence.sides);
    return explanation;
}

static struct explanation explained(const char *base, const char *head, int changed_line)
{
    return compared(drawn(base, 4000), drawn(head, 4000), changed_line, 0);
}

/* Each cause as "function:LINE", with "*" if it changed. */
static const char *blamed(struct explanation explanation)
{
    struct strings words = {0};
    for (size_t i = 0; i < explanation.causes.count; i++) {
        const struct cause *cause = &explanation.causes.items[i];
        PUSH(heap, &words,
             TEXT("%s:%d%s", cause->function, cause->line, cause->changed ? "*" : ""));
    }
    ck_assert_int_eq(explanation.why_none != NULL, words.count == 0);
    return strings_join(heap, &words, " ");
}

TEST(a_new_function_is_blamed_with_its_time_and_callers)
{
    struct explanation found = explained(
        "100 run:11 parse:21", "100 run:11 parse:21, 50 run:11 map parse:22 validate:33", 33);
    ck_assert_str_eq(blamed(found), "validate:33*");
    ck_assert_double_eq(found.causes.items[0].base_ns, 0);
    ck_assert_double_eq_tol(found.causes.items[0].head_ns, 50, 4);
    ck_assert_str_eq(strings_join(heap, &found.causes.items[0].callers, " "), "parse run");
}

TEST(causes_come_largest_first_each_at_its_hottest_line)
{
    ck_assert_str_eq(
        blamed(explained("50 a:11, 50 b:21, 50 c:31", "80 a:11, 30 b:21, 90 b:22, 50 c:31", 0)),
        "b:22 a:11");
}

TEST(time_in_a_library_goes_to_the_function_that_called_it)
{
    ck_assert_str_eq(
        blamed(explained("100 a:11 b:21", "100 a:11 b:21, 150 a:11 b:25 to_owned malloc", 0)),
        "b:25");
}

TEST(a_helper_called_more_often_is_charged_to_the_caller_that_changed)
{
    struct explanation found =
        explained("70 a:11 hash:31, 30 b:21 hash:31", "70 a:11 hash:31, 70 b:21 hash:31", 24);
    ck_assert_str_eq(blamed(found), "b:24*");
    ck_assert_str_eq(found.causes.items[0].spent_in, "hash");
}

TEST(an_edit_beside_the_benchmarks_closure_does_not_take_the_blame)
{
    ck_assert_str_eq(blamed(explained("100 |benches:11 a:21", "150 |benches:11 a:21", 15)), "a:21");
}

TEST(callers_are_those_of_the_path_that_grew_not_of_the_hottest)
{
    struct explanation found =
        explained("100 a:11 hash:31, 5 b:21 hash:31", "100 a:11 hash:31, 55 b:21 hash:31", 0);
    ck_assert_str_eq(blamed(found), "hash:31");
    ck_assert_str_eq(strings_join(heap, &found.causes.items[0].callers, " "), "b");
}

TEST(identical_code_blames_nothing_however_few_the_samples)
{
    const char *stacks = "40 a:11, 25 b:21, 15 c:31, 10 d:41, 5 e:51, 3 f:61, 1 g:71, 1 h:81";
    size_t false_blames = 0;
    for (size_t i = 0; i < 200; i++) {
        struct sampled head = drawn(stacks, 20 + 5 * i);
        head.ns *= 1.02;
        false_blames += compared(drawn(stacks, 20 + 5 * i), head, 0, 0).causes.count;
    }
    ck_assert_uint_le(false_blames, 2);
}

TEST(a_difference_within_the_measurements_noise_blames_nothing)
{
    struct sampled base = drawn("100 a:11", 4000), head = drawn("110 a:11", 4000);
    ck_assert_str_eq(blamed(compared(base, head, 0, 1)), "a:11");
    ck_assert_str_eq(compared(base, head, 0, 9).why_none,
                     "no function's growth stands above the sampling error");
    ck_assert_str_eq(compared(base, head, 0, 12).why_none, "the head is not measurably slower");
}

TEST(one_burst_of_samples_is_not_a_slowdown)
{
    struct sampled head = drawn("92 a:11, 10 b:21", 4000);
    struct sample stalled = choice_of("1 b:21").sample;
    for (stalled.tick = 1000; stalled.tick < 1500; stalled.tick++)
        head.samples.items[stalled.tick] = stalled;
    ck_assert_str_eq(blamed(compared(drawn("90 a:11, 10 b:21", 4000), head, 0, 0)), "");
}

TEST(growth_outside_the_project_says_so)
{
    ASSERT_HAS(explained("50 a:11, 50 drop", "50 a:11, 150 drop", 0).why_none, "outside");
    ASSERT_HAS(explained("50 drop", "150 drop", 0).why_none, "debug information");
}

static const char *outline(struct frames frames)
{
    struct strings words = {0};
    for (size_t i = 0; i < frames.count; i++)
        PUSH(heap, &words, TEXT("%zu%s", frames.items[i].depth, frames.items[i].function));
    return strings_join(heap, &words, " ");
}

TEST(stacks_fold_recursion_and_leave_out_adapters)
{
    struct frames frames =
        explained("10 a:11 b:21 a:11 b:21", "20 a:11 ~map fold b:21 ~push ~grow malloc", 0).stacks;
    ck_assert_str_eq(outline(frames), "0a 1b 2push 3malloc");
    ck_assert_double_eq_tol(frames.items[1].base_ns, 10, 1e-6);
    ck_assert_double_eq_tol(frames.items[1].head_ns, 20, 1e-6);
    ck_assert_double_eq(frames.items[2].base_ns, 0);
}

TEST(stacks_are_bounded_and_keep_the_largest_frames)
{
    const char *stacks = "500 a:11 zebra:21";
    for (int i = 0; i < 2 * MAX_FRAMES; i++)
        stacks = TEXT("%s, 1 a:11 f%d:31", stacks, i);
    struct frames frames = explained(stacks, stacks, 0).stacks;
    ck_assert_uint_eq(frames.count, MAX_FRAMES);
    ck_assert_double_eq_tol(frames.items[0].head_ns, 500 + 2 * MAX_FRAMES, 1e-6);
    ck_assert_str_eq(frames.items[MAX_FRAMES - 1].function, "zebra");
}

TEST(instances_and_closures_share_their_functions_name_in_both_schemes)
{
    static const char *const pairs[][2] = {
        {"demo::parse::{{closure}}::{{closure}}", "demo::parse"},
        {"demo::parse::<fn(u8) -> alloc::vec::Vec<u8>>::{closure#0}", "demo::parse"},
        {"demo::Stack<T>::push", "demo::Stack::push"},
        {"<demo::Stack<u8>>::push", "demo::Stack::push"},
        {"<demo::Stack<T> as demo::From<U>>::from", "<demo::Stack as demo::From>::from"},
        {"demo::<impl demo::Hex for [u8; N]>::hex", "demo::<impl demo::Hex for [u8; N]>::hex"},
        {"core::FnOnce::call_once{{vtable.shim}}", "core::FnOnce::call_once"},
        {"malloc", "malloc"},
        {"cut<short", "cut"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        ck_assert_str_eq(name_plain(heap, pairs[i][0]), pairs[i][1]);
}

TEST(only_criterions_own_bencher_marks_timed_code)
{
    ck_assert_str_eq(name_bencher_method("criterion::bencher::Bencher::iter"), "iter");
    ck_assert_str_eq(name_bencher_method("criterion2::bencher::AsyncBencher::iter_batched"),
                     "iter_batched");
    ck_assert(name_is_criterions("<criterion::WallTime as criterion::Measurement>::end"));
    ck_assert_ptr_null(name_bencher_method("demo::criterion::Bencher::iter"));
    ck_assert_ptr_null(name_bencher_method("criterion::Criterion::bench_function"));
}

static const char *listed(struct line_ranges ranges)
{
    struct strings words = {0};
    for (size_t i = 0; i < ranges.count; i++)
        PUSH(heap, &words, TEXT("%d+%d", ranges.items[i].first, ranges.items[i].count));
    return strings_join(heap, &words, " ");
}

static const char source[] = "trait T { fn declared(&self); }\n"
                             "fn outer<'a>(f: fn(u8), x: &'a [u8; 2]) -> [u8; 2] {\n"
                             "    let s = (\"}\\\"\", r#\"\"}\"#, '}', '\\'', 'é'); // }\n"
                             "    /* } /* } */ fn no() { */\n"
                             "    fn inner() {\n"
                             "    }\n"
                             "}\n"
                             "macro_rules! m { () => {\n"
                             "} }\n"
                             "fn unfinished() { \"";

TEST(a_functions_end_is_found_past_braces_in_strings_and_comments)
{
    ck_assert_str_eq(listed(source_items(heap, source)), "5+2 2+6 8+2");
}

static const char *edits_at(int line, int first, int count)
{
    struct line_ranges items = source_items(heap, source), changes = {0};
    PUSH(heap, &changes, (struct line_range){first, count});
    return listed(source_edits_around(heap, &items, &changes, line));
}

TEST(an_edit_belongs_to_a_function_only_within_its_lines)
{
    ck_assert_str_eq(edits_at(3, 1, 3), "2+2");
    ck_assert_str_eq(edits_at(5, 1, 3), "");
    ck_assert_str_eq(edits_at(3, 3, 0), "4+1");
    ck_assert_str_eq(edits_at(3, 1, 0), "");
    ck_assert_str_eq(edits_at(3, 7, 0), "");
}

TEST(empty_lines_and_multiline_signatures_belong_to_a_function)
{
    ck_assert_str_eq(listed(source_items(heap, "\n"
                                               "pub fn long(\r\n"
                                               "    x: u8,\n"
                                               ") -> u8 {\n"
                                               "\n"
                                               "    x\n"
                                               "} // end\n"
                                               "#[inline] fn short() {}\n")),
                     "2+6 8+1");
}

TEST(timed_lines_lie_between_starting_and_stopping_the_clock)
{
    ck_assert_str_eq(listed(source_timed_lines(heap, "let input = setup();\n"
                                                     "let start = self.measurement.start();\n"
                                                     "let output = routine(input);\n"
                                                     "let end = self.measurement.end(start);\n"
                                                     "drop(output);\n")),
                     "3+1");
}

static struct explanation small_explanation(const char *name)
{
    struct explanation explanation = {.base_ns = 10, .head_ns = 20.5};
    PUSH(heap, &explanation.stacks, (struct frame){"run", 0, 9, 20, true});
    PUSH(heap, &explanation.stacks, (struct frame){name, 1, 0, 15, true});
    PUSH(heap, &explanation.stacks, (struct frame){"malloc", 1, 9, 3, false});
    PUSH(heap, &explanation.causes, (struct cause){.function = name});
    return explanation;
}

static const char *written(void (*write)(FILE *, const char *, const struct explanation *),
                           const char *benchmark, struct explanation explanation)
{
    struct draft draft;
    write(draft_open(&draft), benchmark, &explanation);
    return draft_close(heap, &draft);
}

TEST(folded_stacks_give_each_frames_own_time_on_one_line)
{
    ck_assert_str_eq(written(folded_write, "a;b", small_explanation("<[u8; 2]>::f")),
                     "base;a,b;run;malloc 9000\n"
                     "base;a,b 1000\n"
                     "head;a,b;run;<[u8, 2]>::f 15000\n"
                     "head;a,b;run;malloc 3000\n"
                     "head;a,b;run 2000\n"
                     "head;a,b 500\n");
    const char *text = written(folded_write, "a\nb", small_explanation("f\ng"));
    ck_assert_uint_eq(text_count(text, strlen(text), '\n'), 6);
    ck_assert_str_eq(written(folded_write, "a", (struct explanation){.base_ns = 1}), "");
}

TEST(a_flame_graph_shows_each_change_in_words_as_well_as_colour)
{
    const char *html = written(flame_write, "all", small_explanation("demo::slow"));
    ASSERT_HAS(html, "class=\"frame added\" style=\"--base:0.00%;--head:75.00%\"");
    ASSERT_HAS(html, "class=\"grew cause\"");
    ASSERT_HAS(html, "▲ slow <b>+15.00 ns</b> <span>in demo</span>");
    ASSERT_HAS(html, "class=\"shrank library\"");
    ASSERT_HAS(html, "▼ malloc <b>−6.000 ns</b>");
    ck_assert_str_eq(written(flame_write, "all", (struct explanation){.base_ns = 1}), "");
}

TEST(names_in_a_flame_graph_stay_text)
{
    const char *html = written(flame_write, "\"><img>", small_explanation("<img>::\"><script>"));
    ASSERT_LACKS(html, "<img");
    ASSERT_LACKS(html, "<script");
    ASSERT_HAS(html, "&lt;script&gt; <b>");
}

TEST(the_flame_graphs_assets_are_embedded_and_load_nothing)
{
    struct draft draft;
    flame_write_assets(draft_open(&draft));
    const char *html = draft_close(heap, &draft);
    ASSERT_HAS(html, ".flame .frame {");
    ASSERT_HAS(html, "querySelectorAll(\".flame\")");
    ASSERT_LACKS(html, "url(");
    ASSERT_LACKS(html, "http");
}

/* The side's runner is a shell command, which never starts the executable. */
static const char *why_not(const char *command, double ns)
{
    struct profile_side side = {.process = {.arguments = STRINGS("sh", "-c", command)},
                                .executable = "/dev/null",
                                .ns = ns,
                                .root = "/"};
    struct profile_request request = {.base = side, .head = side, .budget_s = 0.2};
    if (!text_starts(command, "sleep"))
        request.budget_s = 20;
    struct explanation explanation = profile_explain(heap, &request);
    ck_assert_uint_eq(explanation.causes.count + explanation.stacks.count, 0);
    return explanation.why_none;
}

static const char *where_available(const char *reason)
{
    return profile_unavailable() ? profile_unavailable() : reason;
}

TEST(whatever_stops_the_sampling_becomes_one_line)
{
    ASSERT_HAS(why_not("exit 3", 1), where_available("base was not sampled: it exited with"));
    ASSERT_HAS(why_not("sleep 600", 1), where_available("had not started the executable"));
    ASSERT_HAS(why_not("true", NAN), where_available("no time on one side"));
}
