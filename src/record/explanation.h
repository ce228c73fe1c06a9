/* A row's causes and stacks as JSON, both ways. */
#ifndef CRITGATE_RECORD_EXPLANATION_H
#define CRITGATE_RECORD_EXPLANATION_H

#include "gate/cause.h"
#include "util/json.h"

/* Adds `causes` and `profile` to the open row; nothing for NULL. */
void explanation_write(struct json_writer *json, const struct explanation *explanation);
/* Copies them from a row, or sets NULL if it has none. False if they are damaged. */
bool explanation_read(struct arena *arena, const json_t *row, const struct explanation **read);

#endif
