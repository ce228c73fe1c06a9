#include "stats/order.h"

#include <math.h>
#include <string.h>

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void numbers_sort(struct numbers *values)
{
    SORT(values, ascending);
}

double sorted_quantile(const struct numbers *sorted, double share)
{
    if (!sorted->count)
        return NAN;
    double place = share * (double)(sorted->count - 1);
    size_t below = (size_t)place, above = below + (below + 1 < sorted->count);
    const double *values = sorted->items;
    return values[below] + (place - (double)below) * (values[above] - values[below]);
}

double numbers_median(struct numbers *values)
{
    numbers_sort(values);
    return sorted_quantile(values, 0.5);
}

double numbers_mean(const struct numbers *values)
{
    double sum = 0;
    for (size_t i = 0; i < values->count; i++)
        sum += values->items[i];
    return values->count ? sum / (double)values->count : NAN;
}

double median_of(struct arena *scratch, const double *values, size_t count)
{
    struct numbers copy = {arena_bytes(scratch, count * sizeof *values), count, count};
    if (count)
        memcpy(copy.items, values, count * sizeof *values);
    return numbers_median(&copy);
}

uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}
