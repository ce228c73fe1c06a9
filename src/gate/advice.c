#include "gate/advice.h"

#include "gate/remedy.h"
#include "util/escape.h"
#include "util/number.h"
#include "util/text.h"

enum { MOST_FILTERS = 5 };

static const char *confirming_command(struct arena *arena, const struct policy *policy,
                                      const char *config_word, const struct strings *regressed)
{
    const struct setting *limit = policy->top[KEY_REGRESSION_LIMIT];
    struct strings words = {0};
    PUSH(arena, &words, "critgate run");
    if (config_word)
        strings_append(arena, &words, &STRINGS("--config", config_word));
    if (!limit || !limit->origin.line)
        PUSH(arena, &words,
             arena_printf(
                 arena, "--regression-limit %s%%",
                 number_exact(standard_for(policy, REPORT_CHECK, NULL).regression_percent).text));
    for (size_t i = 0; regressed->count <= MOST_FILTERS && i < regressed->count; i++)
        PUSH(arena, &words,
             arena_printf(arena, "--filter%s%s", *regressed->items[i] == '-' ? "=" : " ",
                          shell_word(arena, regressed->items[i])));
    return strings_join(arena, &words, " ");
}

static const char *suggested_config(struct arena *arena, const struct report *report,
                                    const struct advice *advice)
{
    struct policy remedies = remedies_for(arena, report, advice->policy, advice->today);
    return remedies.rules.count ? paste_text(arena, &remedies, advice->policy, advice->config_file)
                                : NULL;
}

void report_advise(struct arena *arena, struct report *report, const struct advice *advice)
{
    struct strings regressed = {0};
    bool red = false, stale = false;
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        if (row->regressed)
            PUSH(arena, &regressed, row->comparison->name);
        red |= row->fails_gate;
        stale |= row->status == STATUS_STALE && row->fails_gate;
    }
    report->suggested_config = red ? suggested_config(arena, report, advice) : NULL;
    if (regressed.count && advice->confirm)
        PUSH(arena, &report->notes,
             arena_printf(
                 arena,
                 "two runs can differ by noise alone; to confirm in alternating "
                 "rounds:\n%s",
                 confirming_command(arena, advice->policy, advice->config_word, &regressed)));
    if (stale && report->kind == REPORT_CHECK)
        PUSH(arena, &report->notes,
             "measure the stale benchmarks again, or delete their folders if they are gone");
    if (report_count(report, STATUS_INCONCLUSIVE) && !regressed.count)
        PUSH(arena, &report->notes,
             report->kind == REPORT_RUN
                 ? "inconclusive is near the limit, or noisy"
                 : "inconclusive is near the limit, or noisy; `critgate run` can settle it");
}
