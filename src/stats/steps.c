#include "stats/steps.h"

#include "stats/order.h"

/* Anything smaller is not worth a look, however quiet the machine. */
static const double least_step = 0.01;
/* From the median absolute deviation to a normal standard deviation. */
static const double mad_to_sigma = 1.4826;

struct track track_of(struct arena *arena, const double *values, size_t count)
{
    struct track track = {{NEW(arena, double, count), 0, count}, NEW(arena, size_t, count)};
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0) {
            track.points[track.logs.count] = i;
            track.logs.items[track.logs.count++] = log(values[i]);
        }
    return track;
}

/* From the differences between neighbours, which a step hardly touches. Their median resists
 * outliers, and their clipped mean square sees a machine that is only sometimes busy. */
static double noise_of(struct arena *scratch, const struct numbers *logs)
{
    struct numbers jumps = {0};
    for (size_t i = 1; i < logs->count; i++)
        PUSH(scratch, &jumps, fabs(logs->items[i] - logs->items[i - 1]));
    double typical = mad_to_sigma * numbers_median(&jumps), squares = 0;
    double ceiling = 2 * sorted_quantile(&jumps, 0.7);
    for (size_t i = 0; i < jumps.count; i++)
        squares += pow(fmin(jumps.items[i], ceiling), 2);
    return fmax(fmax(typical, sqrt(squares / (double)jumps.count)) / sqrt(2), 1e-4);
}

struct search {
    struct arena *scratch;
    const double *logs;
    double *sums; /* of the values with lone spikes clipped; sums[i] is of the first i */
    double noise, threshold;
    size_t hold;
    struct LIST_OF(size_t) cuts;
};

/* A burst shorter than `hold` is pulled to within three deviations of the values around it. */
static void sum_clipped(struct search *search, size_t count)
{
    struct arena scratch = {0};
    size_t width = 2 * search->hold - 1 < count ? 2 * search->hold - 1 : count;
    search->sums = NEW(search->scratch, double, count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t from = i < width / 2 ? 0 : i - width / 2;
        from = from + width > count ? count - width : from;
        double around = median_of(&scratch, search->logs + from, width), reach = 3 * search->noise;
        search->sums[i + 1] =
            search->sums[i] + fmin(fmax(search->logs[i], around - reach), around + reach);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static double standard_error(const struct search *search, size_t from, size_t cut, size_t to)
{
    return search->noise * sqrt(1 / (double)(cut - from) + 1 / (double)(to - cut));
}

static double strength(const struct search *search, size_t from, size_t cut, size_t to)
{
    const double *sums = search->sums;
    double gap = (sums[to] - sums[cut]) / (double)(to - cut) -
                 (sums[cut] - sums[from]) / (double)(cut - from);
    return fabs(gap) / standard_error(search, from, cut, to);
}

static size_t best_cut(const struct search *search, size_t from, size_t to, double *best)
{
    size_t found = 0;
    for (size_t cut = from + search->hold; cut + search->hold <= to; cut++)
        if (strength(search, from, cut, to) > *best) {
            *best = strength(search, from, cut, to);
            found = cut;
        }
    return found;
}

/* Binary segmentation. Windows of each size are tried too, since a slowdown and its fix cancel
 * over the whole. */
static void split(struct search *search, size_t from, size_t to)
{
    double best = search->threshold;
    size_t cut = best_cut(search, from, to, &best);
    for (size_t width = (to - from) / 2; !cut && width >= 2 * search->hold; width /= 2)
        for (size_t start = from; start + width <= to; start += width / 2) {
            size_t found = best_cut(search, start, start + width, &best);
            cut = found ? found : cut;
        }
    if (!cut)
        return;
    split(search, from, cut);
    PUSH(search->scratch, &search->cuts, cut);
    split(search, cut, to);
}

struct steps steps_find(struct arena *arena, const struct track *track, size_t tracks, size_t hold)
{
    struct steps steps = {0};
    size_t count = track->logs.count;
    if (count < 2 * hold)
        return steps;
    struct arena scratch = {0};
    /* A normal tail over every place in every track, raised as Student's t is because the noise
     * is itself an estimate. */
    double z = sqrt(2 * log(40 * (double)count * (double)tracks));
    struct search search = {.scratch = &scratch,
                            .logs = track->logs.items,
                            .noise = noise_of(&scratch, &track->logs),
                            .threshold = z * (1 + (z * z + 1) / (1.6 * (double)count)),
                            .hold = hold};
    sum_clipped(&search, count);
    split(&search, 0, count);

    for (size_t i = 0, from = 0; i < search.cuts.count; i++) {
        size_t cut = search.cuts.items[i],
               to = i + 1 < search.cuts.count ? search.cuts.items[i + 1] : count;
        double size = median_of(&scratch, search.logs + cut, to - cut) -
                      median_of(&scratch, search.logs + from, cut - from);
        /* A median's error is a quarter more than a mean's. */
        double arm = 1.96 * 1.25 * standard_error(&search, from, cut, to);
        if (fabs(size) < fmax(least_step, arm))
            continue;
        PUSH(arena, &steps,
             (struct step){
                 track->points[cut - 1],
                 track->points[cut],
                 {log_to_percent(size), log_to_percent(size - arm), log_to_percent(size + arm)}});
        from = cut;
    }
    arena_free(&scratch);
    return steps;
}

double drift_of(struct arena *scratch, const double *values, size_t count)
{
    struct numbers known = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            PUSH(scratch, &known, values[i]);
    size_t few = known.count >= 25 ? 5 : known.count >= 6 ? 3 : 1;
    if (known.count < 2)
        return NAN;
    return percent_change(median_of(scratch, known.items, few),
                          median_of(scratch, known.items + known.count - few, few));
}
