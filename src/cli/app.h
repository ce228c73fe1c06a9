/* What every command starts from. */
#ifndef CRITGATE_CLI_APP_H
#define CRITGATE_CLI_APP_H

#include "cli/output.h"
#include "config/config.h"
#include "criterion/results.h"
#include "gate/report.h"
#include "history/selection.h"

#define CRITGATE_VERSION "0.2.0"
#define CRITGATE_DATE "2027-01-04"
/* What origins call the config that a record holds. */
#define RECORDS_CONFIG "the record's config"

struct app {
    struct arena *arena;
    const char *program; /* as it was started */
    struct flags flags;
    struct errors errors; /* so far */
    struct workspace workspace;
    struct config config;
};

bool app_has(const struct app *app, enum flag flag);
const char *app_value(const struct app *app, enum flag flag);

/* Finds the workspace and reads the config's files, then the flags. */
bool app_configure(struct app *app);
/* Lays the flags over a config, and checks the result. */
bool app_apply_flags(const struct app *app, struct config *config, struct errors *errors);
/* Names the config's files in a heading. */
void app_name_config(const struct app *app, struct facts *heading);
struct gate app_gate(const struct app *app, const struct config *config);
/* Adds what to do next to a report that was judged under `config`. */
void app_advise(const struct app *app, struct report *report, const struct config *config);

struct results app_results(struct app *app, struct errors *errors);
/* Whether a flag says where the benchmarks' names are. */
bool app_is_given_names(const struct app *app);
/* From there, or else from whichever of `cargo bench` and `run` came last. It builds nothing. */
struct results app_latest_results(struct app *app, struct errors *errors);
/* Set *selection to the runs that the flags select from the operand's directory, and add the files
 * that were skipped to notes. Finding no run is an error. */
MUST_CHECK bool app_select_runs(const struct app *app, struct run_selection *selection,
                                struct strings *notes, struct errors *errors);
struct output app_output(struct app *app);

/* Prints the errors, and gives the exit status of a command that has no report. */
enum result app_finish(struct app *app);

#endif
