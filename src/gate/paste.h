/* New settings as YAML that says, in comments, how to paste it into the user's config. */
#ifndef CRITGATE_GATE_PASTE_H
#define CRITGATE_GATE_PASTE_H

#include "gate/policy.h"

/* Return YAML that makes changes override policy. config_file is the committed config as origins
 * name it, or NULL. An entry that the file already has is written with all its keys, because a
 * repeated entry is an error. */
const char *paste_text(struct arena *arena, const struct policy *changes,
                       const struct policy *policy, const char *config_file);

#endif
