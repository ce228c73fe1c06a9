#include "gate/paste.h"

#include "util/escape.h"
#include "util/map.h"
#include "util/text.h"

enum { INDENT = 2 };

struct paste {
    struct arena *arena;
    FILE *out;
    const struct policy *policy;
    const char *file; /* the committed config, or NULL */
    struct map own;   /* the file's rules, by pattern */
};

static bool is_own(const struct paste *paste, const struct rule *rule)
{
    return rule->origin.line && text_equal(rule->origin.file, paste->file);
}

static const char *value_of(struct arena *arena, enum key key, const struct setting *setting)
{
    const char *const *words = setting->words.items;
    if (key != KEY_WAIVER)
        return words[0];
    return arena_printf(arena, "{up_to: %s, until: %s, reason: %s}", words[WAIVER_UP_TO],
                        words[WAIVER_UNTIL], escape_text(arena, ESCAPE_YAML, words[WAIVER_REASON]));
}

/* The entry that the file has under the same pattern gives the keys that `rule` leaves alone. */
static void write_entry(const struct paste *paste, const struct rule *rule)
{
    const struct rule *old = map_get(&paste->own, rule->pattern);
    escape_yaml_key(paste->out, INDENT, rule->pattern);
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++) {
        const struct setting *setting =
            rule->limits.of[key] || !old ? rule->limits.of[key] : old->limits.of[key];
        if (setting)
            fprintf(paste->out, "%*s%s: %s\n", 2 * INDENT, "", key_table[key].name,
                    value_of(paste->arena, key, setting));
    }
}

/* A later rule wins a tie, so a flag or the local layer can outrank whatever the file says. */
static void write_rival(const struct paste *paste, const struct rule *change,
                        const struct rule *rival)
{
    if ((is_own(paste, rival) && text_equal(rival->pattern, change->pattern)) ||
        !pattern_matches(rival->pattern, change->pattern) ||
        pattern_rank(rival->pattern) < pattern_rank(change->pattern))
        return;
    for (enum key key = 0; key < LIMIT_KEY_COUNT; key++)
        if (change->limits.of[key] && rival->limits.of[key])
            fprintf(paste->out, "# %s wins over this, so there change the %s of %s to %s\n",
                    escape_text(paste->arena, ESCAPE_LOG,
                                origin_text(paste->arena, rival->limits.of[key]->origin)),
                    key_table[key].name, quoted(paste->arena, rival->pattern),
                    value_of(paste->arena, key, change->limits.of[key]));
}

/* Call write_rival for each change and each rule that the index offers for its name. */
static void write_rivals(const struct paste *paste, const struct policy *changes)
{
    const struct policy *policy = paste->policy;
    struct gram_index index = matcher_new(paste->arena, policy).index;
    const struct rule **last_change = NEW(paste->arena, const struct rule *, policy->rules.count);
    for (size_t c = 0; c < changes->rules.count; c++) {
        const struct rule *change = &changes->rules.items[c];
        struct gram_cursor cursor = {.text = change->pattern};
        for (struct bucket bucket; grams_next(&index, &cursor, &bucket);)
            for (size_t i = 0; i < bucket.count; i++) {
                size_t rule_index = bucket.places[i];
                if (last_change[rule_index] != change)
                    write_rival(paste, change, &policy->rules.items[rule_index]);
                last_change[rule_index] = change;
            }
    }
}

const char *paste_text(struct arena *arena, const struct policy *changes,
                       const struct policy *policy, const char *config_file)
{
    struct draft draft;
    struct paste paste = {
        .arena = arena, .out = draft_open(&draft), .policy = policy, .file = config_file};
    for (size_t i = 0; i < policy->rules.count; i++)
        if (is_own(&paste, &policy->rules.items[i]))
            *map_at(arena, &paste.own, policy->rules.items[i].pattern) = &policy->rules.items[i];
    if (config_file)
        fprintf(paste.out, "# Add each entry to %s, replacing any entry with its name.\n",
                escape_text(arena, ESCAPE_LOG, config_file));
    else
        fputs("# Save this as critgate.yaml.\n", paste.out);
    write_rivals(&paste, changes);
    fputs("benchmarks:\n", paste.out);
    for (size_t i = 0; i < changes->rules.count; i++)
        write_entry(&paste, &changes->rules.items[i]);
    return draft_close(arena, &draft);
}
