#include "config/settings.h"

#include "config/units.h"
#include "gate/judge.h"
#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

const char *const waiver_part_names[WAIVER_PART_COUNT] = {"up_to", "until", "reason"};

bool value_is_list(enum value_type type)
{
    return type == VALUE_STATUSES || type == VALUE_PATHS;
}

bool value_is_path(enum value_type type)
{
    return type == VALUE_PATH || type == VALUE_PATHS;
}

bool is_in_local_layer(struct origin origin)
{
    return origin.file && text_ends(origin.file, LOCAL_SUFFIX);
}

bool boolean_parse(const char *text, bool *value)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "n", "y"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(text, spellings[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return false;
}

/* Each parser returns what is wrong with the text, or NULL. */

static const char *parse_boolean(const char *text, double *number)
{
    bool value;
    if (!boolean_parse(text, &value))
        return "is neither true nor false";
    *number = value;
    return NULL;
}

static const char *parse_statistic(const char *text, double *statistic)
{
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        if (strcasecmp(text, statistic_names[s]) == 0) {
            *statistic = (double)s;
            return NULL;
        }
    return "is neither mean nor median";
}

static const char *parse_statuses(struct arena *arena, const char *text, double *set)
{
    static const enum status allowed[] = {STATUS_STALE, STATUS_UNCOMPARED, STATUS_INCONCLUSIVE};
    struct strings words = text_split(arena, text, strlen(text), ',');
    for (size_t w = 0; w < words.count; w++) {
        const char *word = text_trim(arena, words.items[w]);
        size_t i = 0;
        while (i < COUNT_OF(allowed) && strcasecmp(word, status_names[allowed[i]]) != 0)
            i++;
        if (i < COUNT_OF(allowed))
            *set = (unsigned)*set | 1U << allowed[i];
        else if (strcasecmp(word, "none") != 0)
            return "is not one of stale, uncompared and inconclusive";
    }
    return NULL;
}

static const char *parse_inner_path(struct arena *arena, const char *text)
{
    struct strings parts = text_split(arena, text, strlen(text), '/');
    bool inside = parts.count && *text != '/' && !strings_contain(&parts, "..") &&
                  !strings_contain(&parts, ".");
    return inside ? NULL : "is not a path from the repository's root, such as data/corpus";
}

static const char *parse_word(struct arena *arena, enum value_type type, size_t index,
                              const char **word, struct setting *setting)
{
    double *number = &setting->number;
    switch (type) {
    case VALUE_PERCENT: return parse_percent(arena, *word, number);
    case VALUE_TIME: return parse_time_ns(*word, number);
    case VALUE_DURATION: return parse_duration_s(*word, number);
    case VALUE_RATE: return parse_rate(arena, *word, number, &setting->rate_unit);
    case VALUE_COUNT: return parse_count(*word, number);
    case VALUE_BOOLEAN: return parse_boolean(*word, number);
    case VALUE_STATISTIC: return parse_statistic(*word, number);
    case VALUE_STATUSES: return parse_statuses(arena, *word, number);
    case VALUE_PATHS: return parse_inner_path(arena, *word);
    case VALUE_PATH:
    case VALUE_TEXT: return **word ? NULL : "is empty";
    case VALUE_WAIVER: break;
    }
    if (index == WAIVER_UP_TO)
        return parse_percent(arena, *word, number);
    return index == WAIVER_UNTIL ? parse_date(arena, word) : NULL;
}

bool setting_report_error(struct errors *errors, struct origin origin, const char *key_name,
                          const char *value, const char *problem)
{
    /* A flag's origin already names it. */
    if (!origin.line)
        return fail_at(errors, origin, "%s %s", error_quote(errors, value), problem);
    return fail_at(errors, origin, "%s: %s %s", key_name, error_quote(errors, value), problem);
}

struct setting *setting_parse(struct arena *arena, enum key key, struct strings words,
                              struct origin origin, struct errors *errors)
{
    const struct key_info *info = &key_table[key];
    struct setting *setting = NEW(arena, struct setting, 1);
    setting->origin = origin;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = text_trim(arena, words.items[i]);
        const char *flaw = parse_word(arena, info->type, i, &word, setting);
        if (!flaw && info->positive && setting->number <= 0)
            flaw = "must be above 0";
        if (flaw) {
            bool part = info->type == VALUE_WAIVER && i < WAIVER_PART_COUNT;
            setting_report_error(errors, origin, part ? waiver_part_names[i] : info->name, word,
                                 flaw);
            return NULL;
        }
        PUSH(arena, &setting->words, word);
    }
    return setting;
}

bool count_parse(const char *what, const char *text, struct origin origin, double *count,
                 struct errors *errors)
{
    const char *flaw = parse_count(text, count);
    return !flaw || setting_report_error(errors, origin, what, text, flaw);
}
