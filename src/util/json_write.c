/* The writing half of json.h. */
#include "util/json.h"

#include "util/escape.h"
#include "util/number.h"

#include <math.h>

static void break_line(struct json_writer *writer)
{
    static const char indent[] = "\n                ";
    fwrite(indent, 1, 1 + 2 * (size_t)(writer->depth < 8 ? writer->depth : 8), writer->out);
}

static void begin_member(struct json_writer *writer, const char *key)
{
    if (writer->has_members)
        putc_unlocked(',', writer->out);
    if (writer->depth > 0 && writer->depth <= writer->wrap_depth)
        break_line(writer);
    else if (writer->has_members)
        putc_unlocked(' ', writer->out);
    if (key) {
        escape_write(writer->out, ESCAPE_JSON, key);
        fputs(": ", writer->out);
    }
    writer->has_members = true;
}

void json_open(struct json_writer *writer, const char *key, char bracket)
{
    begin_member(writer, key);
    putc_unlocked(bracket, writer->out);
    writer->depth++;
    writer->has_members = false;
}

void json_close(struct json_writer *writer, char bracket)
{
    if (writer->depth-- <= writer->wrap_depth && writer->has_members)
        break_line(writer);
    putc_unlocked(bracket, writer->out);
    writer->has_members = writer->depth > 0;
    if (writer->depth == 0)
        putc_unlocked('\n', writer->out);
}

void json_put_text(struct json_writer *writer, const char *key, const char *text)
{
    begin_member(writer, key);
    if (text)
        escape_write(writer->out, ESCAPE_JSON, text);
    else
        fputs("null", writer->out);
}

void json_put_number(struct json_writer *writer, const char *key, double number)
{
    begin_member(writer, key);
    fputs(isfinite(number) ? number_exact(number).text
          : number > 0     ? "\"Infinity\""
                           : "null",
          writer->out);
}

void json_put_bool(struct json_writer *writer, const char *key, bool value)
{
    begin_member(writer, key);
    fputs(value ? "true" : "false", writer->out);
}

void json_put_strings(struct json_writer *writer, const char *key, const struct strings *list)
{
    json_open(writer, key, '[');
    for (size_t i = 0; i < list->count; i++)
        json_put_text(writer, NULL, list->items[i]);
    json_close(writer, ']');
}
