/* A key's value as written, checked and made a setting. */
#ifndef CRITGATE_CONFIG_SETTINGS_H
#define CRITGATE_CONFIG_SETTINGS_H

#include "gate/policy.h"

#define LOCAL_SUFFIX ".local.yaml"
/* What a record has in place of a private value. */
#define WITHHELD_VALUE "(withheld)"

/* Return whether origin is in a local layer, whose paths and commands are private. */
bool is_in_local_layer(struct origin origin);

extern const char *const waiver_part_names[WAIVER_PART_COUNT];

bool value_is_list(enum value_type type);
/* Return whether a value of this type is a path or a list of paths. */
bool value_is_path(enum value_type type);

/* Checks a value, given as its words, and makes its setting. NULL after an error. */
struct setting *setting_parse(struct arena *arena, enum key key, struct strings words,
                              struct origin origin, struct errors *errors);
/* A whole number from 0 to a billion. `what` names it in the error. */
bool count_parse(const char *what, const char *text, struct origin origin, double *count,
                 struct errors *errors);

/* Return whether text is one of YAML's spellings of a boolean, and if so set *value. */
MUST_CHECK bool boolean_parse(const char *text, bool *value);

/* Add the error "KEY_NAME: 'VALUE' PROBLEM" at origin, and return false. */
bool setting_report_error(struct errors *errors, struct origin origin, const char *key_name,
                          const char *value, const char *problem);

#endif
