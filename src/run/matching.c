#include "run/matching.h"

#include "util/map.h"

#include <string.h>

static struct map shared_names(struct arena *arena, const struct programs *sides, size_t count)
{
    struct map shared = {0};
    for (size_t s = 0; s < count; s++) {
        struct map seen = {0};
        for (size_t p = 0; p < sides[s].count; p++) {
            struct program *program = sides[s].items[p];
            for (size_t n = 0; n < program->benchmarks.count; n++) {
                const char *name = program->benchmarks.items[n].name;
                *map_at(arena, map_get(&seen, name) ? &shared : &seen, name) = program;
            }
        }
    }
    return shared;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct benchmark *)a)->name, ((const struct benchmark *)b)->name);
}

struct benchmarks matching_list_benchmarks(struct arena *arena, const struct programs *sides,
                                           size_t count)
{
    struct benchmarks benchmarks = {0};
    struct map shared = shared_names(arena, sides, count), known = {0};
    for (size_t s = 0; s < count; s++)
        for (size_t p = 0; p < sides[s].count; p++) {
            struct program *program = sides[s].items[p];
            for (size_t n = 0; n < program->benchmarks.count; n++) {
                const char *bare = program->benchmarks.items[n].name;
                const char *name = map_get(&shared, bare)
                                       ? arena_printf(arena, "%s (%s)", bare, program->label)
                                       : bare;
                struct benchmark_side *all = map_get(&known, name);
                if (!all) {
                    *map_at(arena, &known, name) = all = NEW(arena, struct benchmark_side, count);
                    PUSH(arena, &benchmarks,
                         (struct benchmark){
                             .name = name, .bare_name = name == bare ? NULL : bare, .sides = all});
                }
                all[s] = (struct benchmark_side){.program = program,
                                                 .listed = &program->benchmarks.items[n]};
            }
        }
    SORT(&benchmarks, by_name);
    return benchmarks;
}

struct programs matching_list_programs(struct arena *arena, const struct benchmarks *benchmarks,
                                       size_t sides)
{
    struct programs programs = {0};
    for (size_t s = 0; s < sides; s++)
        for (size_t b = 0; b < benchmarks->count; b++) {
            struct program *program = benchmarks->items[b].sides[s].program;
            size_t at = programs.count;
            while (at && programs.items[at - 1] != program)
                at--;
            if (program && !at)
                PUSH(arena, &programs, program);
        }
    return programs;
}
