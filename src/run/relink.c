#include "run/relink.h"

#include "run/link_orders.h"
#include "run/matching.h"
#include "util/progress.h"
#include "util/text.h"

/* Past this many, orders are made only while they have cost less than the measuring. */
enum { ORDERS_AT_ANY_COST = 8 };

static struct relinked relinked_of(struct program *program)
{
    return (struct relinked){program->side, program->path, &program->link_orders};
}

static bool is_linked_here(const struct program *program)
{
    return program->side && !program->command;
}

static bool is_compared(const struct engine *engine, const struct benchmark *benchmark)
{
    size_t requested_count = 0;
    for (size_t s = 0; benchmark->stop_reason == STOP_NONE && s < engine->side_count; s++)
        requested_count += benchmark->sides[s].is_requested && benchmark->sides[s].program;
    return requested_count > 1;
}

/* A few orders are enough for a pass. More keep one unlucky order from causing a false alarm. */
static bool needs_orders(const struct engine *engine, const struct benchmark *benchmark,
                         const struct program *program)
{
    size_t count = program->link_orders.count;
    size_t limit =
        is_linked_here(program) ? link_orders_get_limit(program->side->project->policy) : 1;
    if (limit == 1 || count >= limit || count > engine->pass ||
        count != program->requested_order_count)
        return false;
    /* A sweep, which survives failures, looks for steps in both directions. */
    bool is_suspect = benchmark->looks_slower || engine->survives_failure;
    return !count || (is_suspect &&
                      (count < ORDERS_AT_ANY_COST || engine->preparing_s < engine->measuring_s));
}

/* Doubles the orders of every side's build of this program's target. */
static bool add_orders(struct arena *arena, const struct programs *all,
                       const struct program *program, struct errors *errors)
{
    struct counterparts sides = {0};
    size_t count = program->link_orders.count ? 2 * program->link_orders.count : MIN_ROUNDS,
           most = link_orders_get_limit(program->side->project->policy);
    count = count < most ? count : most;
    for (size_t i = 0; i < all->count; i++)
        if (is_linked_here(all->items[i]) && text_equal(all->items[i]->label, program->label)) {
            PUSH(arena, &sides, relinked_of(all->items[i]));
            all->items[i]->requested_order_count = count;
        }
    progress_update("linking %s in %zu orders", program->label, count);
    return link_orders_make(arena, program->side->project, &sides, count, errors);
}

void relink_for_pass(struct arena *arena, struct engine *engine, struct errors *errors)
{
    struct arena scratch = {0};
    struct programs all = {0};
    for (size_t i = 0; i < engine->benchmarks.count; i++) {
        const struct benchmark *benchmark = &engine->benchmarks.items[i];
        for (size_t s = 0; s < engine->side_count && !engine->is_halted; s++) {
            const struct program *program = benchmark->sides[s].program;
            if (!program || !needs_orders(engine, benchmark, program) ||
                !is_compared(engine, benchmark))
                continue;
            all = all.count
                      ? all
                      : matching_list_programs(&scratch, &engine->benchmarks, engine->side_count);
            engine->is_halted = !add_orders(arena, &all, program, errors) || process_interrupted();
        }
    }
    arena_free(&scratch);
}

const char *relink_finish(struct arena *arena, const struct engine *engine)
{
    struct programs all = matching_list_programs(arena, &engine->benchmarks, engine->side_count);
    bool refused = false;
    for (size_t i = 0; i < all.count; i++) {
        refused |= all.items[i]->requested_order_count && !all.items[i]->link_orders.count;
        link_orders_remove(relinked_of(all.items[i]));
        all.items[i]->requested_order_count = 0;
    }
    return refused && !process_interrupted()
               ? "only lld can link in other orders, so where this linker put the code may move a "
                 "time by a few percent"
               : NULL;
}
