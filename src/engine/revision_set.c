#include "engine/revision_set.h"

#include "engine/samples.h"

enum round_type revision_set_get_round_type(const struct revision_set *revision_set)
{
    return revision_set->statistic == STATISTIC_MEAN ? ROUND_LONG : ROUND_SHORT;
}

enum finding revision_set_compare(const struct revision_set *revision_set,
                                  const struct benchmark *benchmark, size_t before, size_t after,
                                  struct interval *change)
{
    struct arena scratch = {0};
    const struct engine *engine = &revision_set->engine;
    enum round_type type = revision_set_get_round_type(revision_set);
    struct numbers changes =
        samples_list_changes(&scratch, &benchmark->sides[before].samples[type],
                             &benchmark->sides[after].samples[type], revision_set->statistic);
    double least = revision_set->min_step_percent,
           work = throughput_factor(&benchmark->sides[before].listed->id.throughput,
                                    &benchmark->sides[after].listed->id.throughput);
    for (size_t i = 0; throughput_is_similar(work) && i < changes.count; i++)
        changes.items[i] = (100 + changes.items[i]) / work - 100;
    struct interval lenient = sequential_spread(&changes);
    *change = sequential_both_ways(engine->test, &changes);
    arena_free(&scratch);
    if (changes.count < engine->test.rounds_to_reject)
        return FINDING_OPEN;
    if (exceeds(change->lower, least) || exceeds(-change->upper, least))
        return FINDING_STEP;
    return exceeds(lenient.upper, least) || exceeds(-lenient.lower, least) ? FINDING_OPEN
                                                                           : FINDING_FLAT;
}

size_t revision_set_find_side(const struct revision_set *revision_set,
                              const struct benchmark *benchmark, size_t side)
{
    while (side < revision_set->engine.side_count && !benchmark->sides[side].program)
        side++;
    return side;
}

bool revision_set_plan_round(struct engine *engine, size_t index)
{
    const struct revision_set *revision_set = engine->context;
    struct benchmark *benchmark = &engine->benchmarks.items[index];
    size_t rounds = benchmark->is_forward[revision_set_get_round_type(revision_set)].count,
           count = engine->side_count;
    bool early = rounds < engine->test.rounds_to_reject || rounds < engine->schedule.min_rounds,
         open = false;
    for (size_t before = revision_set_find_side(revision_set, benchmark, 0), after; before < count;
         before = after) {
        struct interval change;
        after = revision_set_find_side(revision_set, benchmark, before + 1);
        if (early)
            open = benchmark->sides[before].is_requested = true;
        else if (after < count && (revision_set_compare(revision_set, benchmark, before, after,
                                                        &change) == FINDING_OPEN ||
                                   !schedule_is_precise(&engine->schedule, change)))
            open = benchmark->sides[before].is_requested = benchmark->sides[after].is_requested =
                true;
    }
    benchmark->next_type = revision_set_get_round_type(revision_set);
    return open;
}
