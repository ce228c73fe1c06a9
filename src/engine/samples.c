#include "engine/samples.h"

#include "stats/order.h"

#include <math.h>

/* A sample this many times the median was interrupted. Long samples cover costs of that size. */
static const double interruption_factor = 2.5;

const struct sample no_sample = {.ns = {NAN, NAN}, .cpu_ns = NAN, .peak_bytes = NAN};

struct sample samples_summarise(struct arena *arena, const struct numbers *iterations,
                                const struct numbers *totals, double scale)
{
    struct sample sample = no_sample;
    struct numbers values = {0};
    for (size_t i = 0; i < totals->count; i++)
        PUSH(arena, &values, scale * totals->items[i] / iterations->items[i]);
    sample.ns[STATISTIC_MEAN] = scale * numbers_mean(totals) / numbers_mean(iterations);
    sample.ns[STATISTIC_MEDIAN] = numbers_median(&values);
    return sample;
}

/* Return each side's means over blocks of values, without the indices at which any was interrupted.
 */
static struct numbers *average_blocks(struct arena *arena, const struct numbers *values,
                                      size_t side_count, size_t block_size)
{
    struct numbers *blocks = NEW(arena, struct numbers, side_count);
    double *thresholds = NEW(arena, double, side_count);
    for (size_t side = 0; side < side_count; side++)
        thresholds[side] =
            interruption_factor * median_of(arena, values[side].items, values[side].count);
    for (size_t start = 0; start + block_size <= values->count; start += block_size) {
        struct numbers *kept = NEW(arena, struct numbers, side_count);
        for (size_t i = start; i < start + block_size; i++) {
            bool is_interrupted = false;
            for (size_t side = 0; side < side_count; side++)
                is_interrupted |= values[side].items[i] > thresholds[side];
            for (size_t side = 0; side < side_count && !is_interrupted; side++)
                PUSH(arena, &kept[side], values[side].items[i]);
        }
        for (size_t side = 0; side < side_count && kept->count; side++)
            PUSH(arena, &blocks[side], numbers_mean(&kept[side]));
    }
    return blocks;
}

void samples_reduce_interleaved(struct arena *arena, const struct numbers *values,
                                size_t side_count, size_t block_size, struct sample *results)
{
    const struct numbers *blocks = average_blocks(arena, values, side_count, block_size);
    if (!blocks->count)
        blocks = values;
    for (size_t side = 0; side < side_count; side++) {
        struct numbers ratios = {0};
        for (size_t i = 0; side && i < blocks[side].count; i++)
            if (blocks[side - 1].items[i] > 0)
                PUSH(arena, &ratios, blocks[side].items[i] / blocks[side - 1].items[i]);
        results[side] = no_sample;
        results[side].ns[STATISTIC_MEAN] = numbers_mean(&values[side]);
        results[side].ns[STATISTIC_MEDIAN] =
            ratios.count == blocks[side].count
                ? results[side - 1].ns[STATISTIC_MEDIAN] * numbers_median(&ratios)
                : median_of(arena, blocks[side].items, blocks[side].count);
    }
}

struct numbers samples_list_values(struct arena *arena, const struct samples *side,
                                   enum statistic statistic)
{
    struct numbers values = {0};
    for (size_t i = 0; i < side->count; i++)
        if (!isnan(side->items[i].ns[statistic]))
            PUSH(arena, &values, side->items[i].ns[statistic]);
    return values;
}

struct numbers samples_list_changes(struct arena *arena, const struct samples *base,
                                    const struct samples *head, enum statistic statistic)
{
    struct numbers changes = {0};
    for (size_t i = 0; i < base->count && i < head->count; i++)
        if (!isnan(base->items[i].ns[statistic]) && !isnan(head->items[i].ns[statistic]))
            PUSH(arena, &changes,
                 percent_change(base->items[i].ns[statistic], head->items[i].ns[statistic]));
    return changes;
}

void samples_fill_reading(struct reading *reading, const struct rounds *rounds,
                          struct sequential_test test)
{
    struct arena scratch = {0};
    struct numbers head = samples_list_values(&scratch, &rounds->head, reading->statistic);
    struct numbers base = samples_list_values(&scratch, &rounds->base, reading->statistic);
    struct numbers changes =
        samples_list_changes(&scratch, &rounds->base, &rounds->head, reading->statistic);
    struct interval *baseline = &reading->baseline;
    reading->value = sequential_spread(&head);
    *baseline = sequential_spread(&base);
    reading->change_percent = sequential_one_way(test, &changes);
    reading->provisional = changes.count && changes.count < test.rounds_to_reject;
    double large_change_bound = sequential_bound_large_change(test, &changes);
    if (reading->provisional && large_change_bound > 0) {
        reading->change_percent.lower = large_change_bound;
        reading->provisional = false;
    }
    double shift =
        reading->value.estimate / (1 + reading->change_percent.estimate / 100) / baseline->estimate;
    if (shift > 0 && isfinite(shift))
        *baseline = (struct interval){baseline->estimate * shift, baseline->lower * shift,
                                      baseline->upper * shift};
    arena_free(&scratch);
}
