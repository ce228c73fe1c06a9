/* How a change alters the config's commands. */
#ifndef CRITGATE_CONFIG_COMMAND_CHANGE_H
#define CRITGATE_CONFIG_COMMAND_CHANGE_H

#include "config/template.h"
#include "gate/policy_change.h"

/* Append to changes one KEY_COMMANDS item for each command that head removes, edits or adds,
 * relative to base. Private values are withheld, as by command_redact. */
void commands_add_changes(struct arena *arena, const struct commands *base,
                          const struct commands *head, struct setting_changes *changes);

#endif
