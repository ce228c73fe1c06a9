#include "util/progress.h"

#include "util/clock.h"
#include "util/escape.h"
#include "util/terminal.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

static bool line_is_open;
static double last_shown_s;

static bool on_terminal(void)
{
    return isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
}

void progress_clear(void)
{
    if (line_is_open)
        fputs("\r\033[K", stderr);
    line_is_open = false;
}

static void show(bool stays, const char *format, va_list args) PRINTF_LIKE(2, 0);
static void show(bool stays, const char *format, va_list args)
{
    struct arena scratch = {0};
    size_t width = terminal_columns(STDERR_FILENO);
    const char *line =
        arena_printf(&scratch, "critgate: %s",
                     escape_text(&scratch, ESCAPE_LOG, arena_vprintf(&scratch, format, args)));
    progress_clear();
    if (stays)
        terminal_write(stderr, width, "", "  ", line);
    else /* Only the last row of a longer line could be wiped. */
        fputs(width > 1 ? display_cut(&scratch, line, width - 1) : line, stderr);
    arena_free(&scratch);
    line_is_open = !stays;
    last_shown_s = clock_steady_s();
}

void progress_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    show(true, format, args);
    va_end(args);
}

void progress_update(const char *format, ...)
{
    bool terminal = on_terminal();
    if (clock_steady_s() - last_shown_s < (terminal ? 0.25 : 20))
        return;
    va_list args;
    va_start(args, format);
    show(!terminal, format, args);
    va_end(args);
}
