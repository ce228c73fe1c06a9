#include "gate/unused_rules.h"

#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum { LISTED_NAMES = 5 };

/* Advice for an entry that was written as another kind of pattern, or NULL. */
static const char *syntax_hint(struct arena *arena, const char *pattern,
                               const struct strings *nearest)
{
    const char *group = arena_printf(arena, "%s%s*", pattern, text_ends(pattern, "/") ? "" : "/");
    for (size_t i = 0; i < nearest->count; i++)
        if (pattern_matches(group, nearest->items[i]))
            return arena_printf(arena, "for the whole group, write %s", quoted(arena, group));
    if (strstr(pattern, ".*") || strchr(pattern, '?') || *pattern == '^' || text_ends(pattern, "$"))
        return "in a name only '*' is special; this is not a regex";
    return NULL;
}

static void report_unmatched(struct arena *arena, const struct rule *rule, const char *stale_name,
                             const struct lexicon *measured, struct errors *errors)
{
    const char *verb = strchr(rule->pattern, '*') ? "matches" : "is named";
    struct strings lines = {0}, nearest = lexicon_nearest(arena, measured, rule->pattern);
    PUSH(arena, &lines,
         arena_printf(arena, "no %sbenchmark %s %s, so its limit guards nothing",
                      stale_name ? "measured " : "", verb, quoted(arena, rule->pattern)));
    if (stale_name)
        PUSH(arena, &lines,
             arena_printf(arena,
                          "%s has only a stale result: measure it again, or update this entry if "
                          "it was renamed or removed",
                          quoted(arena, stale_name)));
    PUSH(arena, &lines,
         nearest.count
             ? arena_printf(arena, "did you mean %s?", list_words(arena, &nearest, 3, "or"))
             : arena_printf(arena, "no name is close; the benchmarks are %s",
                            list_words(arena, &measured->words, LISTED_NAMES, "and")));
    const char *hint = syntax_hint(arena, rule->pattern, &nearest);
    if (hint)
        PUSH(arena, &lines, hint);
    fail_at(errors, rule->origin, "%s", strings_join(arena, &lines, "\n"));
}

static struct lexicon measured_names(struct arena *arena, const struct comparisons *benchmarks)
{
    struct strings names = {0};
    for (size_t i = 0; i < benchmarks->count; i++)
        if (benchmarks->items[i].evidence != EVIDENCE_STALE)
            PUSH(arena, &names, benchmarks->items[i].name);
    return lexicon_of(arena, names);
}

bool rules_demand_match(struct arena *arena, const struct matcher *matcher,
                        const struct comparisons *benchmarks, struct errors *errors)
{
    struct lexicon measured = {0};
    size_t errors_before = errors->count;
    for (size_t i = 0; i < matcher->policy->rules.count; i++) {
        if (matcher->uses[i].matched)
            continue;
        if (!measured.votes)
            measured = measured_names(arena, benchmarks);
        report_unmatched(arena, &matcher->policy->rules.items[i], matcher->uses[i].stale_name,
                         &measured, errors);
    }
    return errors->count == errors_before;
}

void rules_warn_idle(struct arena *arena, const struct matcher *matcher, const char *today,
                     struct errors *warnings)
{
    for (size_t i = 0; i < matcher->policy->rules.count; i++) {
        const struct rule *rule = &matcher->policy->rules.items[i];
        const struct setting *waiver = rule->limits.of[KEY_WAIVER];
        if (matcher->uses[i].matched && !matcher->uses[i].applied && !rule->has_errors)
            fail_at(warnings, rule->origin, "%s has no effect: %s", quoted(arena, rule->pattern),
                    limits_has_setting(&rule->limits)
                        ? "other entries override all that it sets"
                        : "it sets no key; check the indent of the next line");
        if (waiver && waiver_expired(waiver, today))
            fail_at(warnings, waiver->origin, "the waiver for %s expired on %s; remove or renew it",
                    quoted(arena, rule->pattern), waiver->words.items[WAIVER_UNTIL]);
    }
}

void rules_vouch(struct matcher *matcher, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        struct comparison benchmark = comparison_new(names->items[i], EVIDENCE_ALONE, NULL);
        matcher_limits(matcher, &benchmark);
    }
}
