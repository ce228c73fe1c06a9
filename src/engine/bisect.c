#include "engine/bisect.h"

#include "stats/order.h"

#include <math.h>

/* One wrong turn loses a bisection, so each is held to the standard of one test in ten, or takes
 * this many rounds. */
enum { TURNS_IN_ALL = 10, ROUNDS_TO_TURN = 60 };

/* Above 0 in a round where the middle of three revisions is nearer to the last than to the first.
 */
static struct numbers list_distances(struct arena *arena, const struct revision_set *revision_set,
                                     const struct benchmark *benchmark)
{
    struct numbers values = {0};
    enum round_type type = revision_set_get_round_type(revision_set);
    for (size_t r = 0; r < benchmark->is_forward[type].count; r++) {
        double at[3];
        for (size_t s = 0; s < COUNT_OF(at); s++)
            at[s] = benchmark->sides[s].samples[type].items[r].ns[revision_set->statistic];
        double distance = fabs(at[1] - at[0]) - fabs(at[2] - at[1]);
        if (!isnan(distance))
            PUSH(arena, &values, distance);
    }
    return values;
}

static bool plan_middle_round(struct engine *engine, size_t index)
{
    struct arena scratch = {0};
    struct benchmark *benchmark = &engine->benchmarks.items[index];
    struct sequential_test test = sequential_test_among(TURNS_IN_ALL);
    struct numbers values = list_distances(&scratch, engine->context, benchmark);
    struct interval distance = sequential_both_ways(test, &values);
    bool sure = values.count >= test.rounds_to_reject && (distance.lower > 0 || distance.upper < 0);
    bool open = !sure && values.count < ROUNDS_TO_TURN;
    arena_free(&scratch);
    for (size_t s = 0; s < engine->side_count; s++)
        open &= benchmark->sides[s].is_requested = benchmark->sides[s].program != NULL;
    benchmark->next_type = revision_set_get_round_type(engine->context);
    return open;
}

bool revision_set_is_incomplete(const struct revision_set *revision_set)
{
    for (size_t i = 0; i < revision_set->engine.benchmarks.count; i++)
        if (revision_set->engine.benchmarks.items[i].stop_reason == STOP_NONE)
            return true;
    return false;
}

static const char *largest_step(const struct revision_set *ends)
{
    const char *name = NULL;
    double largest = 0;
    for (size_t i = 0; i < ends->engine.benchmarks.count; i++) {
        const struct benchmark *benchmark = &ends->engine.benchmarks.items[i];
        struct interval change;
        if (benchmark->sides[0].program && benchmark->sides[1].program &&
            revision_set_compare(ends, benchmark, 0, 1, &change) == FINDING_STEP &&
            fabs(percent_to_log(change.estimate)) > largest) {
            largest = fabs(percent_to_log(change.estimate));
            name = benchmark->name;
        }
    }
    return name;
}

/* The untried revision nearest the middle, or `low` if there is none. */
static size_t middle_of(const enum build_state *states, size_t low, size_t high)
{
    size_t middle = (low + high) / 2;
    for (size_t away = 0; away < high - low; away++) {
        if (middle + away < high && middle + away > low && states[middle + away] == UNTRIED)
            return middle + away;
        if (middle > low + away && states[middle - away] == UNTRIED)
            return middle - away;
    }
    return low;
}

void bisect(struct bisection *bisection)
{
    size_t low = 0, high = bisection->count - 1;
    while (low < high && !bisection->build(bisection->context, low))
        low++;
    while (low < high && !bisection->build(bisection->context, high))
        high--;
    if (low == high)
        return;
    const struct revision_set *latest = bisection->known = bisection->measure(
        bisection->context, (size_t[]){low, high}, 2, NULL, revision_set_plan_round);
    bisection->name = largest_step(latest);
    for (size_t middle; bisection->name && !latest->engine.is_halted &&
                        latest->engine.measuring_s < latest->engine.schedule.budget_s &&
                        (middle = middle_of(bisection->states, low, high)) != low;) {
        if (!bisection->build(bisection->context, middle)) {
            if (bisection->states[middle] == UNTRIED)
                return;
            continue;
        }
        struct arena scratch = {0};
        latest = bisection->measure(bisection->context, (size_t[]){low, middle, high}, 3,
                                    bisection->name, plan_middle_round);
        struct numbers values =
            latest->engine.benchmarks.count
                ? list_distances(&scratch, latest, &latest->engine.benchmarks.items[0])
                : (struct numbers){0};
        if (values.count && !revision_set_is_incomplete(latest)) {
            if (numbers_median(&values) > 0)
                high = middle;
            else
                low = middle;
            bisection->known = latest;
        }
        arena_free(&scratch);
    }
}
