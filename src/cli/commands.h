/* The commands. Each is one row, which also feeds help, the manual and completions. */
#ifndef CRITGATE_CLI_COMMANDS_H
#define CRITGATE_CLI_COMMANDS_H

#include "cli/app.h"

struct command_info {
    const char *name;
    enum result (*main)(struct app *app); /* also after a usage error, which is in app->errors */
    const char *operands;                 /* for the usage line; "" for none */
    size_t least_operands, most_operands;
    const char *summary;
    const char *examples; /* lines */
};
extern const struct command_info command_table[COMMAND_COUNT];

enum result commands_dispatch(struct arena *arena, const char *program, struct strings arguments);

enum result check_main(struct app *app);
enum result run_main(struct app *app);
enum result why_main(struct app *app);
enum result lint_main(struct app *app);
enum result init_main(struct app *app);
enum result sweep_main(struct app *app);
enum result report_main(struct app *app);
enum result history_main(struct app *app);
enum result calibrate_main(struct app *app);
enum result generate_main(struct app *app);

#endif
