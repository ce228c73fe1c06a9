#include "util/error.h"

#include "util/escape.h"

bool fail(struct errors *errors, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(errors->arena, format, args);
    va_end(args);
    return fail_at(errors, (struct origin){0}, "%s", message);
}

bool fail_at(struct errors *errors, struct origin origin, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct error error = {.origin = origin, .message = arena_vprintf(errors->arena, format, args)};
    va_end(args);
    PUSH(errors->arena, errors, error);
    return false;
}

const char *error_quote(struct errors *errors, const char *text)
{
    return quoted(errors->arena, text);
}

const char *origin_text(struct arena *arena, struct origin origin)
{
    if (!origin.file)
        return "default";
    return origin.line ? arena_printf(arena, "%s:%d", origin.file, origin.line) : origin.file;
}

const char *error_text(struct arena *arena, const struct error *error)
{
    if (!error->origin.file)
        return error->message;
    return arena_printf(arena, "%s: %s", origin_text(arena, error->origin), error->message);
}

void error_attach_output(struct errors *errors, const char *output)
{
    errors->items[errors->count - 1].output = arena_copy(errors->arena, output);
}
