#include "util/escape.h"

#include "util/text.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

enum { INVALID = -1, QUOTED_COLUMNS = 200 };

/* Decodes the character at `text` and returns its size, which is 1 for an INVALID byte. */
static size_t decode(const char *text, int32_t *code)
{
    *code = (unsigned char)*text;
    if (*code < 0x80)
        return 1;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code);
    if (size > 0)
        return (size_t)size;
    *code = INVALID;
    return 1;
}

/* Characters that move the cursor, reorder text, end a line or are forbidden in XML. */
static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfeff || code == 0xfffe || code == 0xffff;
}

static void write_visible(FILE *out, enum escape how, int32_t code, char first_byte)
{
    if (code == '\n' || code == '\t' || code == '\r')
        fputs(code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r", out);
    else if (code < 0x80 && how != ESCAPE_JSON)
        fprintf(out, "\\x%02x", (unsigned char)first_byte);
    else
        fprintf(out, "\\u%04x", code == INVALID ? 0xfffdU : (unsigned)code);
}

/* What stands for each ASCII character that has a meaning in the destination. */
#define MARKUP                                                                                     \
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",           \
    ['#'] = "&#35;"
static const char *const replacements[ESCAPE_COUNT][128] = {
    [ESCAPE_LINES] = {['\n'] = "\n", ['\t'] = "\t"},
    [ESCAPE_HTML] = {MARKUP},
    [ESCAPE_XML] = {MARKUP, ['\n'] = "&#10;", ['\t'] = "&#9;"},
    [ESCAPE_MARKDOWN] = {['\\'] = "\\\\",
                         ['`'] = "\\`",
                         ['*'] = "\\*",
                         ['_'] = "\\_",
                         ['['] = "\\[",
                         [']'] = "\\]",
                         ['<'] = "&lt;",
                         ['>'] = "&gt;",
                         ['|'] = "\\|",
                         ['~'] = "\\~",
                         ['&'] = "&amp;",
                         ['$'] = "\\$",
                         ['#'] = "#&#8203;",
                         ['@'] = "@&#8203;"},
    [ESCAPE_CODE] = {['|'] = "\\|"},
    [ESCAPE_CSV] = {['"'] = "\"\"", ['\n'] = "\n", ['\t'] = "\t"},
    [ESCAPE_WORKFLOW] = {['%'] = "%25", ['\n'] = "%0A"},
    [ESCAPE_PROPERTY] = {['%'] = "%25", [':'] = "%3A", [','] = "%2C"},
    [ESCAPE_YAML] = {['"'] = "\\\"", ['\\'] = "\\\\"},
    [ESCAPE_JSON] = {['"'] = "\\\"", ['\\'] = "\\\\"},
};

/* Runners obey "::" that begins a line, and "##[" or "##vso[" anywhere. */
static bool starts_log_command(const char *at, bool line_is_blank)
{
    if (*at == '#')
        return text_starts(at, "##[") || text_starts(at, "##vso[");
    return line_is_blank && at[0] == ':' && at[1] == ':';
}

static bool is_blank(int32_t code)
{
    return code < 0x80 ? code == ' ' || code == '\t'
                       : utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

static void write_body(FILE *out, enum escape how, const char *text)
{
    bool line_is_blank = how == ESCAPE_LOG || how == ESCAPE_LINES;
    bool in_log = line_is_blank || how == ESCAPE_JSON || how == ESCAPE_CODE;
    const char *pending = text;
    for (size_t size; *text; text += size) {
        int32_t code;
        size = decode(text, &code);
        const char *replacement = code > 0 && code < 128 ? replacements[how][code] : NULL;
        if (replacement || is_control(code) ||
            (in_log && starts_log_command(text, line_is_blank))) {
            fwrite(pending, 1, (size_t)(text - pending), out);
            pending = text + size;
            if (replacement)
                fputs(replacement, out);
            else
                write_visible(out, how, code, *text);
        }
        line_is_blank = (code == '\n' && how == ESCAPE_LINES) || (line_is_blank && is_blank(code));
    }
    fputs(pending, out);
}

static void write_code_span(FILE *out, const char *text)
{
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`'));) {
        size_t run = strspn(at, "`");
        longest = run > longest ? run : longest;
        at += run;
    }
    const char *padding = longest || *text == ' ' || !*text ? " " : "";
    for (size_t i = 0; i <= longest; i++)
        fputc('`', out);
    fputs(padding, out);
    write_body(out, ESCAPE_CODE, text);
    fputs(padding, out);
    for (size_t i = 0; i <= longest; i++)
        fputc('`', out);
}

static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, " ");
    return *start && strchr("=+-@\t\r\n", *start);
}

void escape_write(FILE *out, enum escape how, const char *text)
{
    if (how == ESCAPE_CODE) {
        write_code_span(out, text);
        return;
    }
    bool quotes = how == ESCAPE_YAML || how == ESCAPE_JSON || how == ESCAPE_CSV;
    if (quotes)
        fputs(how == ESCAPE_CSV && looks_like_formula(text) ? "\"'" : "\"", out);
    write_body(out, how, text);
    if (quotes)
        fputc('"', out);
}

void escape_between(FILE *out, enum escape how, const char *before, const char *text,
                    const char *after)
{
    fputs(before, out);
    escape_write(out, how, text);
    fputs(after, out);
}

void escape_yaml_key(FILE *out, int indent, const char *key)
{
    /* YAML wants "? " before a key of over 1024 characters, and escapes can be six for one. */
    bool is_long = strlen(key) > 160;
    fprintf(out, "%*s%s", indent, "", is_long ? "? " : "");
    escape_between(out, ESCAPE_YAML, "", key, is_long ? "\n" : "");
    fprintf(out, "%*s:\n", is_long ? indent : 0, "");
}

static bool is_simple(const char *text)
{
    for (; *text; text++)
        if (!isalnum((unsigned char)*text) && !strchr("/_-.", *text))
            return false;
    return true;
}

/* Most cells of a large report need no escape, and so no copy. */
static bool is_inert(enum escape how, const char *text)
{
    for (size_t size; *text; text += size) {
        int32_t code;
        size = decode(text, &code);
        if (is_control(code) || code == '#' || code == ':' ||
            (code < 128 && replacements[how][code]))
            return false;
    }
    return true;
}

const char *escape_text(struct arena *arena, enum escape how, const char *text)
{
    if ((how == ESCAPE_LOG || how == ESCAPE_HTML || how == ESCAPE_MARKDOWN) && is_inert(how, text))
        return text;
    struct draft draft;
    escape_write(draft_open(&draft), how, text);
    return draft_close(arena, &draft);
}

const char *quoted(struct arena *arena, const char *text)
{
    const char *visible = escape_text(arena, ESCAPE_LOG, text);
    return arena_printf(arena, "'%s'", display_fit(arena, visible, QUOTED_COLUMNS));
}

/* The text with `before` in front of each character that is in `special`, and `after` behind. */
static const char *wrap_each(struct arena *arena, const char *text, const char *special,
                             const char *before, const char *after)
{
    struct draft draft;
    FILE *out = draft_open(&draft);
    for (; *text; text++)
        if (strchr(special, *text))
            fprintf(out, "%s%c%s", before, *text, after);
        else
            fputc(*text, out);
    return draft_close(arena, &draft);
}

const char *shell_word(struct arena *arena, const char *text)
{
    if (*text && is_simple(text))
        return text;
    return arena_printf(arena, "'%s'", wrap_each(arena, text, "'", "'\\", "'"));
}

const char *regex_literal(struct arena *arena, const char *text)
{
    return wrap_each(arena, text, "\\.+*?()|[]{}^$", "\\", "");
}

static size_t width_at(const char *text, size_t *size)
{
    int32_t code;
    *size = decode(text, &code);
    return code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
}

size_t display_width(const char *text)
{
    size_t width = 0;
    for (size_t size; *text; text += size)
        width += width_at(text, &size);
    return width;
}

/* Keeps the start of the text up to column `front`, then an ellipsis, then as much of its end as
 * fits. */
static const char *shorten(struct arena *arena, const char *text, size_t width, size_t front)
{
    size_t rest = display_width(text), used = 1, size;
    if (rest <= width)
        return text;
    const char *cut = text;
    for (size_t next; used + (next = width_at(cut, &size)) <= front; cut += size) {
        used += next;
        rest -= next;
    }
    const char *tail = cut;
    for (; *tail && (front == width || used + rest > width); tail += size)
        rest -= width_at(tail, &size);
    return arena_printf(arena, "%.*s…%s", (int)(cut - text), text, tail);
}

const char *display_fit(struct arena *arena, const char *text, size_t width)
{
    return shorten(arena, text, width, (width + 1) / 2);
}

const char *display_cut(struct arena *arena, const char *text, size_t width)
{
    return shorten(arena, text, width, width);
}
