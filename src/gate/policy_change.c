#include "gate/policy_change.h"

#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

#include <string.h>

const char *const effect_names[EFFECT_COUNT] = {"keeps", "loosens", "tightens", "changes"};

static double default_percent(enum report_kind kind)
{
    return standard_for(&(struct policy){0}, kind, NULL).regression_percent;
}

const char *setting_words(struct arena *arena, enum key key, const struct setting *setting,
                          enum report_kind kind)
{
    if (!setting && key != KEY_REGRESSION_LIMIT)
        return "unset";
    const char *percent =
        arena_copy(arena, number_limit(setting_or(setting, default_percent(kind))).text);
    if (!setting || key_table[key].type == VALUE_PERCENT)
        return percent;
    if (key == KEY_WAIVER)
        return arena_printf(arena, "up to %s until %s", percent,
                            setting->words.items[WAIVER_UNTIL]);
    return setting->words.count ? strings_join(arena, &setting->words, ", ") : "none";
}

/* Higher lets more through. NAN for a key whose values have no such order. */
static double leniency(enum key key, const struct setting *setting, enum report_kind kind,
                       const char *today)
{
    switch (key) {
    case KEY_REGRESSION_LIMIT: return setting_or(setting, default_percent(kind));
    case KEY_ABSOLUTE_LIMIT:
    case KEY_DRIFT_LIMIT: return setting_or(setting, INFINITY);
    case KEY_MIN_THROUGHPUT: return -setting_or(setting, 0);
    case KEY_MIN_CHANGE:
    case KEY_IGNORE: return setting_or(setting, 0);
    case KEY_WAIVER: return setting && !waiver_expired(setting, today) ? setting->number : -1;
    default: return NAN;
    }
}

static enum effect effect_of(enum key key, const struct setting *before,
                             const struct setting *after, enum report_kind kind, const char *today)
{
    if (key == KEY_FAIL_ON) {
        unsigned was = (unsigned)setting_or(before, 0), is = (unsigned)setting_or(after, 0);
        return was & ~is ? EFFECT_LOOSENS : is & ~was ? EFFECT_TIGHTENS : EFFECT_NONE;
    }
    if (key == KEY_MIN_THROUGHPUT && before && after &&
        before->rate_unit->work != after->rate_unit->work)
        return EFFECT_CHANGES;
    double was = leniency(key, before, kind, today), is = leniency(key, after, kind, today);
    if (key == KEY_WAIVER && before && after && was >= 0 && is >= 0) {
        int later = strcmp(after->words.items[WAIVER_UNTIL], before->words.items[WAIVER_UNTIL]);
        if (later > 0 || (later < 0 && is <= was))
            return later > 0 ? EFFECT_LOOSENS : EFFECT_TIGHTENS;
    }
    if (!isnan(was))
        return is > was ? EFFECT_LOOSENS : is < was ? EFFECT_TIGHTENS : EFFECT_NONE;
    bool same = !before == !after && (!before || before->words.count == after->words.count);
    for (size_t i = 0; same && before && i < before->words.count; i++)
        same = text_equal(before->words.items[i], after->words.items[i]);
    return same ? EFFECT_NONE : EFFECT_CHANGES;
}

struct setting_change setting_change_of(enum key key, const struct setting *before,
                                        const struct setting *after, enum report_kind kind,
                                        const char *today)
{
    return (struct setting_change){.key = key,
                                   .before = before,
                                   .after = after,
                                   .effect = effect_of(key, before, after, kind, today),
                                   .removed = before && !after};
}

const char *setting_change_text(struct arena *arena, const struct setting_change *change,
                                enum report_kind kind)
{
    const char *is = setting_words(arena, change->key, change->after, kind);
    if (change->after || change->key == KEY_REGRESSION_LIMIT)
        is =
            arena_printf(arena, "%s %s (%s)", change->removed ? "was removed, leaving" : "is now",
                         is, change->after ? origin_text(arena, change->after->origin) : "default");
    else
        is = "was removed";
    const char *subject = key_table[change->key].name;
    if (change->key == KEY_COMMANDS)
        subject = arena_printf(arena, "the command %s", quoted(arena, change->pattern));
    else if (change->pattern)
        subject = arena_printf(arena, "%s of %s", subject, quoted(arena, change->pattern));
    return arena_printf(arena, "%s was %s, and %s", subject,
                        setting_words(arena, change->key, change->before, kind), is);
}

/* Whether an entry of this very name sets the key. */
static bool sets(const struct policy *policy, const char *pattern, enum key key,
                 const struct setting *applied)
{
    for (size_t i = 0; applied && i < policy->rules.count; i++)
        if (policy->rules.items[i].limits.of[key] == applied)
            return text_equal(policy->rules.items[i].pattern, pattern);
    return false;
}

struct setting_changes policy_changes(struct arena *arena, const struct policy *base,
                                      const struct policy *head, const char *today)
{
    struct setting_changes changes = {0};
    for (enum key key = 0; key < KEY_COUNT; key++) {
        struct setting_change change =
            setting_change_of(key, base->top[key], head->top[key], REPORT_RUN, today);
        if (change.effect || change.removed)
            PUSH(arena, &changes, change);
    }
    struct strings patterns = {0};
    for (size_t i = 0; i < base->rules.count; i++)
        PUSH(arena, &patterns, base->rules.items[i].pattern);
    for (size_t i = 0; i < head->rules.count; i++)
        PUSH(arena, &patterns, head->rules.items[i].pattern);
    strings_sort_unique(&patterns);
    struct matcher in_old = matcher_new(arena, base), in_new = matcher_new(arena, head);
    for (size_t i = 0; i < patterns.count; i++) {
        /* Read as a name, a pattern gets its own settings, and else what it would inherit. */
        struct comparison entry = comparison_new(patterns.items[i], EVIDENCE_ALONE, NULL);
        struct limits was = matcher_limits(&in_old, &entry), is = matcher_limits(&in_new, &entry);
        for (enum key key = 0; key < LIMIT_KEY_COUNT; key++) {
            struct setting_change change =
                setting_change_of(key, was.of[key], is.of[key], REPORT_RUN, today);
            bool in_base = sets(base, entry.name, key, was.of[key]),
                 in_head = sets(head, entry.name, key, is.of[key]);
            change.pattern = entry.name;
            change.removed = in_base && !in_head;
            if (change.removed || (in_head && change.effect))
                PUSH(arena, &changes, change);
        }
    }
    return changes;
}
