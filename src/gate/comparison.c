#include "gate/comparison.h"

#include "util/map.h"
#include "util/number.h"
#include "util/text.h"

const char *const statistic_names[STATISTIC_COUNT] = {"mean", "median"};
const char *const evidence_names[EVIDENCE_COUNT] = {"broken", "stale", "alone", "compared"};
const struct reading no_reading = {
    .value = UNKNOWN_INTERVAL, .baseline = UNKNOWN_INTERVAL, .change_percent = UNKNOWN_INTERVAL};

const char *unit_named(const char *name)
{
    return name && *name && !text_equal(name, "ns") ? name : NULL;
}

const char *value_text(struct arena *arena, double value, const char *unit)
{
    return strings_join(arena, &STRINGS(number_in(value, unit).text, unit ? unit : ""),
                        unit ? " " : "");
}

bool reading_has_value(const struct reading *reading)
{
    double value = reading->value.estimate;
    return isfinite(value) && (reading->unit ? value >= 0 : value > 0);
}

bool reading_has_change(const struct reading *reading)
{
    struct interval change = reading->change_percent;
    if (!reading->unit)
        return interval_is_sound(change, -101) && reading->baseline.estimate > 0;
    return change.estimate >= -100 && change.lower >= -100 && change.upper >= -100 &&
           !exceeds(change.lower, change.upper) && reading->baseline.estimate >= 0;
}

struct comparison comparison_new(const char *name, enum evidence evidence, const char *note)
{
    struct comparison comparison = {
        .name = name, .evidence = evidence, .note = note, .samples = ENOUGH_SAMPLES};
    for (enum statistic s = 0; s < STATISTIC_COUNT; s++) {
        comparison.by[s] = no_reading;
        comparison.by[s].statistic = s;
    }
    return comparison;
}

void comparison_set_unit(struct comparison *comparison, const char *name)
{
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        comparison->by[s].unit = unit_named(name);
}

void comparisons_name(struct arena *arena, struct comparisons *list)
{
    struct arena scratch = {0};
    struct map repeats = {0};
    for (int stale = 0; stale <= 1; stale++)
        for (size_t i = 0; i < list->count; i++) {
            struct comparison *item = &list->items[i];
            if ((item->evidence == EVIDENCE_STALE) != stale)
                continue;
            const char *name = item->name;
            size_t *seen = map_get(&repeats, name);
            while (item->name && map_get(&repeats, item->name))
                item->name = stale ? NULL : arena_printf(arena, "%s #%zu", name, ++*seen + 1);
            if (item->name)
                *map_at(&scratch, &repeats, item->name) = NEW(&scratch, size_t, 1);
        }
    arena_free(&scratch);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].name)
            list->items[kept++] = list->items[i];
    list->count = kept;
    SORT(list, text_order);
}

void comparison_part(struct comparison *comparison, const char *why)
{
    comparison->evidence = EVIDENCE_ALONE;
    comparison->note = why;
    comparison->work_percent = 0;
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        comparison->by[s].baseline = no_reading.baseline;
        comparison->by[s].change_percent = no_reading.change_percent;
    }
}

static void reading_pair(struct reading *head, const struct reading *baseline, size_t samples)
{
    head->flaw = head->flaw ? head->flaw : baseline->flaw;
    if (head->flaw || head->statistic != baseline->statistic)
        return;
    head->baseline = baseline->value;
    head->change_percent = change_widened(change_between(head->value, head->baseline), samples);
}

void comparison_pair(struct comparison *head, const struct comparison *baseline)
{
    const struct reading *mean = &baseline->by[STATISTIC_MEAN];
    if (baseline->evidence == EVIDENCE_BROKEN) {
        head->evidence = EVIDENCE_BROKEN;
        head->note = baseline->note;
    } else if (!text_equal(head->by[STATISTIC_MEAN].unit, mean->unit)) {
        comparison_part(head, "its baseline is in another unit");
    } else {
        head->evidence = EVIDENCE_COMPARED;
        head->note = NULL;
        for (size_t s = 0; s < STATISTIC_COUNT; s++)
            reading_pair(&head->by[s], &baseline->by[s],
                         head->samples < baseline->samples ? head->samples : baseline->samples);
        comparison_per_unit(head, throughput_factor(&baseline->throughput, &head->throughput));
    }
}

static bool declared(const struct throughput *work)
{
    return work->bytes > 0 || work->bits > 0 || work->elements > 0;
}

/* Further apart, a fixed cost or a cache could explain as much as the work does. */
static const double min_similar_throughput_ratio = 0.9;

bool throughput_is_similar(double factor)
{
    return !isnan(factor) && !exceeds(min_similar_throughput_ratio, fmin(factor, 1 / factor));
}

double throughput_factor(const struct throughput *base, const struct throughput *head)
{
    double base_bits = base->bits + 8 * base->bytes, head_bits = head->bits + 8 * head->bytes;
    double size = base_bits > 0 && head_bits > 0 ? head_bits / base_bits : NAN;
    double count = base->elements > 0 && head->elements > 0 ? head->elements / base->elements : NAN;
    if (!declared(base) || !declared(head))
        return 1;
    /* fmin ignores NAN. The smaller factor gives the higher time per unit. */
    return fmin(size, count);
}

void comparison_per_unit(struct comparison *comparison, double factor)
{
    if (isnan(factor))
        comparison_part(comparison,
                        "its declared throughput changed, so the two sides did different work");
    if (isnan(factor) || nearly_equal(factor, 1))
        return;
    comparison->work_percent = 100 * (factor - 1);
    double divisor = throughput_is_similar(factor) ? factor : fmax(factor, 1);
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        struct interval *change = &comparison->by[s].change_percent;
        *change = (struct interval){(100 + change->estimate) / divisor - 100,
                                    (100 + change->lower) / divisor - 100,
                                    (100 + change->upper) / divisor - 100};
    }
}

bool comparison_has_different_work(const struct comparison *comparison)
{
    return !throughput_is_similar(1 + comparison->work_percent / 100);
}

bool comparison_was_skipped(const struct comparison *comparison)
{
    return comparison->same_code && !reading_has_change(&comparison->by[STATISTIC_MEAN]) &&
           !reading_has_change(&comparison->by[STATISTIC_MEDIAN]);
}

size_t rounds_count_pairs(const struct rounds *rounds)
{
    size_t count = 0;
    for (size_t i = 0; i < rounds->base.count; i++)
        if (!isnan(rounds->base.items[i].ns[STATISTIC_MEAN]))
            count++;
    return count;
}
