#include "harness/harness.h"

#include "util/escape.h"

#include <string.h>

size_t round_get_side(const struct round *round, size_t position)
{
    return round->is_forward ? position : round->side_count - 1 - position;
}

bool request_is_pending(const struct round_request *request, size_t side)
{
    const struct benchmark_side *benchmark = &request->benchmark->sides[side];
    return benchmark->program && benchmark->is_requested && !request->results[side].is_complete;
}

const char *program_report_failure(struct arena *arena, const struct program *program,
                                   const char *subject, const struct outcome *result,
                                   struct errors *errors)
{
    if (process_interrupted())
        return NULL;
    fail_on_outcome(errors, result,
                    arena_printf(arena, "on %s, %s", program->side_label, quoted(arena, subject)));
    const char *message = errors->items[errors->count - 1].message;
    return arena_slice(arena, message, strcspn(message, "\n"));
}
