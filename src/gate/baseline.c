#include "gate/baseline.h"

#include "util/map.h"

static bool baseline_is_copy(const struct comparison *one, const struct comparison *other)
{
    struct interval mean = one->by[STATISTIC_MEAN].value;
    return interval_identifies_run(mean) && interval_equal(mean, other->by[STATISTIC_MEAN].value);
}

void baseline_apply(struct arena *arena, struct comparisons *benchmarks,
                    const struct comparisons *saved, const char *obstacle)
{
    struct map by_name = {0};
    for (size_t i = 0; i < saved->count; i++)
        if (saved->items[i].evidence != EVIDENCE_STALE)
            *map_at(arena, &by_name, saved->items[i].name) = &saved->items[i];
    for (size_t i = 0; i < benchmarks->count; i++) {
        struct comparison *head = &benchmarks->items[i];
        const struct comparison *baseline = map_get(&by_name, head->name);
        if (head->evidence < EVIDENCE_ALONE)
            continue;
        *map_at(arena, &by_name, head->name) = NULL;
        if (obstacle || !baseline)
            comparison_part(head, obstacle ? obstacle : "not in the baseline");
        else if (baseline_is_copy(head, baseline))
            comparison_part(head, "the baseline is a copy of this run");
        else
            comparison_pair(head, baseline);
    }
    for (size_t i = 0; i < saved->count; i++)
        if (saved->items[i].evidence != EVIDENCE_STALE && map_get(&by_name, saved->items[i].name))
            PUSH(arena, benchmarks,
                 comparison_new(saved->items[i].name, EVIDENCE_STALE, "only the baseline has it"));
    comparisons_name(arena, benchmarks);
}
