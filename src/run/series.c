#include "run/series.h"

#include "util/escape.h"
#include "util/text.h"

#include <math.h>

/* Only rounds that every side took part in go in the table, so a busy minute weighs on all alike.
 */
static struct numbers shared_values(struct arena *arena, const struct revision_set *revision_set,
                                    const struct benchmark *benchmark, size_t side)
{
    struct numbers values = {0};
    enum round_type type = revision_set_get_round_type(revision_set);
    for (size_t r = 0; benchmark->sides[side].program && r < benchmark->is_forward[type].count;
         r++) {
        bool shared = true;
        for (size_t other = 0; other < revision_set->engine.side_count; other++)
            shared &=
                !benchmark->sides[other].program ||
                !isnan(benchmark->sides[other].samples[type].items[r].ns[revision_set->statistic]);
        if (shared)
            PUSH(arena, &values,
                 benchmark->sides[side].samples[type].items[r].ns[revision_set->statistic]);
    }
    return values;
}

/* `points` gives the point of each of the engine's sides. Returns how many pairs are in doubt. */
static size_t add_series(struct arena *arena, const struct revision_set *revision_set,
                         const struct benchmark *benchmark, const size_t *points,
                         struct trends *trends)
{
    size_t count = trends->points.count, figures = trends->summaries.count,
           sides = revision_set->engine.side_count, doubts = 0;
    struct samples *samples = NEW(arena, struct samples, count);
    struct series series = {.name = benchmark->name,
                            .values = NEW(arena, struct interval, count),
                            .figures = NEW(arena, double, count *figures),
                            .samples = samples,
                            .drift_percent = NAN,
                            .drift_limit_percent = NAN,
                            .unit = benchmark->unit};
    bool measured = false;
    for (size_t at = 0, side = 0; at < count; at++) {
        struct numbers values = {0};
        if (side < sides && points[side] == at) {
            samples[at] = benchmark->sides[side].samples[revision_set_get_round_type(revision_set)];
            values = shared_values(arena, revision_set, benchmark, side++);
        }
        measured |= values.count > 0;
        series.values[at] = sequential_spread(&values);
        for (size_t i = 0; i < figures; i++)
            series.figures[at * figures + i] = summary_of(trends->summaries.items[i], &values);
    }
    for (size_t before = revision_set_find_side(revision_set, benchmark, 0), after;
         (after = revision_set_find_side(revision_set, benchmark, before + 1)) < sides;
         before = after) {
        struct step step = {points[before], points[after], UNKNOWN_INTERVAL};
        enum finding finding =
            revision_set_compare(revision_set, benchmark, before, after, &step.change_percent);
        doubts += finding == FINDING_OPEN;
        if (finding == FINDING_STEP)
            PUSH(arena, &series.steps, step);
    }
    if (measured)
        PUSH(arena, &trends->series, series);
    else if (benchmark->error_message)
        fail(&trends->errors, "%s ran on no revision: %s", quoted(arena, benchmark->name),
             benchmark->error_message);
    return doubts;
}

void series_collect(struct arena *arena, const struct revision_set *revision_set,
                    const struct revisions *revisions, const enum build_state *states,
                    struct trends *trends)
{
    const struct engine *engine = &revision_set->engine;
    size_t *points = NEW(arena, size_t, engine->side_count), doubts = 0;
    for (size_t at = 0, side = 0; at < revisions->count; at++) {
        const struct revision *revision = &revisions->items[at];
        if (side < engine->side_count && revision_set->revision_indices[side] == at)
            points[side++] = trends->points.count;
        if (states[at] != UNTRIED)
            PUSH(arena, &trends->points,
                 (struct point){revision->commit, revision->subject, revision->time,
                                states[at] == BROKEN, at});
    }
    for (size_t i = 0; i < engine->benchmarks.count; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        doubts += add_series(arena, revision_set, benchmark, points, trends);
        if (benchmark->error_message)
            PUSH(arena, &trends->notes,
                 arena_printf(arena, "%s, so it has no time there", benchmark->error_message));
    }
    if (doubts)
        PUSH(arena, &trends->notes,
             arena_printf(arena,
                          "%zu pair%s of neighbours stayed undecided and could hide a step; raise "
                          "--max-rounds or --budget",
                          doubts, plural(doubts)));
}
