/* Command lines with {placeholders}. A substituted value is always part of one word. */
#ifndef CRITGATE_CONFIG_TEMPLATE_H
#define CRITGATE_CONFIG_TEMPLATE_H

#include "util/error.h"

struct variable {
    const char *name, *value;
    bool is_private; /* the value is from the local layer or a flag */
};
struct variables LIST_OF(struct variable);
void variables_set(struct arena *arena, struct variables *variables, struct variable variable);
/* Letters, digits and underscores, not starting with a digit. */
bool is_variable_name(const char *name);
/* Whether command_variables sets it for each revision, so that the user cannot. */
bool is_revision_variable(const char *name);

struct template
{
    const char *text; /* NULL if not set */
    struct origin origin;
};

enum { DEFAULT_WARMUP_RUNS = 1 };

/* A whole program to time. */
struct command {
    const char *name;
    struct origin origin;
    struct template build, run;
    unsigned warmup; /* unmeasured runs before the first round */
    struct variables variables;
};
struct commands LIST_OF(struct command);

/* Return the command called name, or NULL. */
struct command *commands_find(const struct commands *commands, const char *name);

/* Return a copy of command that may be stored: "(withheld)" replaces each private variable and each
 * command line from the local layer, and "~" replaces the home directory. */
struct command command_redact(struct arena *arena, const struct command *command);

/* The command's own variables, with {repo}, {sha} and {short_sha}. */
struct variables command_variables(struct arena *arena, const struct command *command,
                                   const char *repo, const char *sha);

/* Splits a line into arguments, with a shell's quoting rules and nothing else of a shell. */
bool template_words(struct arena *arena, struct template line, const struct variables *variables,
                    struct strings *words, struct errors *errors);
/* Turns a line into a script for `sh -c`. Values reach it as "NAME=value" in `environment`, so
 * the shell never reads them as code. */
bool template_script(struct arena *arena, struct template line, const struct variables *variables,
                     const char **script, struct strings *environment, struct errors *errors);

#endif
