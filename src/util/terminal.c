#include "util/terminal.h"

#include "util/escape.h"
#include "util/text.h"

#include <string.h>
#include <sys/ioctl.h>

size_t terminal_columns(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

/* The bytes of as many words as fit after `used` columns, and of at least one. */
static size_t fitting(struct arena *arena, const char *line, size_t used, size_t width)
{
    size_t taken = 0;
    for (size_t next; line[taken]; taken = next) {
        next = taken + strspn(line + taken, " ");
        next += strcspn(line + next, " ");
        used += display_width(arena_slice(arena, line + taken, next - taken));
        if (taken && used > width)
            break;
    }
    return taken;
}

void terminal_write(FILE *out, size_t width, const char *first, const char *later, const char *text)
{
    struct arena scratch = {0};
    struct strings lines = text_lines(&scratch, text);
    const char *lead = first;
    for (size_t i = 0; i < lines.count; i++) {
        const char *rest = lines.items[i];
        do {
            size_t size =
                width ? fitting(&scratch, rest, display_width(lead), width) : strlen(rest);
            escape_between(out, ESCAPE_LINES, lead, arena_slice(&scratch, rest, size), "\n");
            rest += size + strspn(rest + size, " ");
            lead = later;
        } while (*rest);
    }
    arena_free(&scratch);
}
