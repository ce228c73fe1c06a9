/* Where a command's result goes: standard output, files, and GitHub's job summary. */
#ifndef CRITGATE_CLI_OUTPUT_H
#define CRITGATE_CLI_OUTPUT_H

#include "cli/flags.h"
#include "formats/formats.h"

struct destination {
    const struct format *format;
    const char *path;
};

struct output {
    const struct flags *flags;
    const struct format *format; /* of standard output */
    struct LIST_OF(struct destination) files;
    const char *summary; /* the file to append Markdown to, or NULL */
};

/* Checks each destination before any work, and keeps those that can be written. By file identity,
 * none may be another destination, one of the `configs`, or any other input. */
struct output output_prepare(struct arena *arena, const struct flags *flags,
                             const struct strings *configs, struct errors *errors);
bool output_has_format(const struct output *output, const char *name);

/* Exactly one of the first three is set, and `errors` is that one's own list. */
struct document {
    const struct report *report;
    const struct trends *trends;
    const struct lint *lint;
    struct errors *errors;
};
/* Standard output goes last, so that it can tell of a file that failed. */
void output_write(const struct output *output, struct document document);

/* Prints them on standard error, each after the label. */
void output_errors(const char *label, const struct errors *errors);
/* Flushes standard output, which can add an error, then prints the errors on standard error. */
void output_conclude(struct errors *errors);

#endif
