/* Records in files, and the folder that holds them. */
#ifndef CRITGATE_RECORD_STORE_H
#define CRITGATE_RECORD_STORE_H

#include "history/selection.h"
#include "record/record.h"

/* Makes the folder, and checks that a record can be written in it. */
bool store_prepare(struct arena *arena, const char *folder, struct errors *errors);
/* Writes a record whole or not at all. */
bool store_write(const char *path, const struct report *report, struct errors *errors);
/* The same to a new file, under a name that no other writer can have. */
bool store_add(struct arena *arena, const char *folder, const struct report *report,
               struct errors *errors);

/* Each returns what is wrong with the file, worded to follow its name, or NULL. `root` is as for
 * record_parse. */
const char *store_parse(struct arena *arena, const char *path, struct report *report,
                        const json_t **root);
const char *store_read(struct arena *arena, const char *path, struct report *report);

/* Add an unread entry to records for each JSON file in directory and below it, and set
 * records->load. */
MUST_CHECK bool store_list(struct arena *arena, const char *directory, struct record_table *records,
                           struct errors *errors);
/* Add to notes a line for each entry of records that was found to be unreadable. */
void store_note_skipped(struct arena *arena, const struct record_table *records,
                        struct strings *notes);
/* If selection has damaged records, add an error that says that `subject` needs them. */
void store_report_damaged(struct arena *arena, const struct run_selection *selection,
                          const char *subject, struct errors *errors);

#endif
