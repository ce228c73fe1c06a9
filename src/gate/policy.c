#include "gate/policy.h"

#include <string.h>

const char *const work_names[WORK_COUNT] = {"bytes", "bits", "elements"};

double setting_or(const struct setting *setting, double unset)
{
    return setting ? setting->number : unset;
}

const char *setting_text(const struct setting *setting)
{
    return setting && setting->words.count ? setting->words.items[0] : NULL;
}

bool setting_is_time(const struct setting *setting)
{
    const char *text = setting_text(setting);
    return text && strpbrk(text, "sS");
}

bool limits_has_setting(const struct limits *limits)
{
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
        if (limits->of[key])
            return true;
    return false;
}

bool waiver_expired(const struct setting *waiver, const char *today)
{
    return strcmp(today, waiver->words.items[WAIVER_UNTIL]) > 0;
}

struct matcher matcher_new(struct arena *arena, const struct policy *policy)
{
    struct matcher matcher = {.policy = policy,
                              .uses = NEW(arena, struct rule_use, policy->rules.count)};
    struct strings patterns = {0};
    for (size_t i = 0; i < policy->rules.count; i++) {
        PUSH(arena, &patterns, policy->rules.items[i].pattern);
        matcher.uses[i].rank = pattern_rank(policy->rules.items[i].pattern);
    }
    matcher.index = grams_index_rarest(arena, &patterns);
    return matcher;
}

static bool outranks(const struct rule_use *use, const struct rule_use *other)
{
    return !other || use->rank > other->rank || (use->rank == other->rank && use > other);
}

static void try_rule(struct matcher *matcher, size_t place, const struct comparison *benchmark,
                     struct rule_use **winners)
{
    const struct rule *rule = &matcher->policy->rules.items[place];
    struct rule_use *use = &matcher->uses[place];
    if (use->tried == matcher->visits)
        return;
    use->tried = matcher->visits;
    if (!pattern_matches_either(rule->pattern, benchmark->name, benchmark->bare_name))
        return;
    if (benchmark->evidence == EVIDENCE_STALE)
        use->stale_name = benchmark->name;
    else
        use->matched = true;
    for (size_t key = 0; key < LIMIT_KEY_COUNT; key++)
        if (rule->limits.of[key] && outranks(use, winners[key]))
            winners[key] = use;
}

struct limits matcher_limits(struct matcher *matcher, const struct comparison *benchmark)
{
    const struct policy *policy = matcher->policy;
    struct rule_use *winners[LIMIT_KEY_COUNT] = {0};
    struct gram_cursor cursor = {.text = benchmark->name}; /* a name holds its bare name */
    matcher->visits++;
    for (struct bucket bucket;
         policy->rules.count && grams_next(&matcher->index, &cursor, &bucket);)
        for (size_t i = 0; i < bucket.count; i++)
            try_rule(matcher, bucket.places[i], benchmark, winners);

    struct limits limits;
    for (size_t key = 0; key < LIMIT_KEY_COUNT; key++) {
        limits.of[key] = winners[key]
                             ? policy->rules.items[winners[key] - matcher->uses].limits.of[key]
                             : policy->top[key];
        if (winners[key] && benchmark->evidence != EVIDENCE_STALE)
            winners[key]->applied = true;
    }
    return limits;
}
