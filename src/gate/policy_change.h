/* How a change alters its own limits, against the base's config. */
#ifndef CRITGATE_GATE_POLICY_CHANGE_H
#define CRITGATE_GATE_POLICY_CHANGE_H

#include "gate/judge.h"

/* What a new value does to the gate. Another statistic, say, only changes it. */
enum effect { EFFECT_NONE, EFFECT_LOOSENS, EFFECT_TIGHTENS, EFFECT_CHANGES, EFFECT_COUNT };
extern const char *const effect_names[EFFECT_COUNT];

struct setting_change {
    const char *pattern; /* the entry's or command's name; NULL at the top level */
    enum key key;
    const struct setting *before,
        *after;         /* what applies there, set or inherited; NULL by default */
    enum effect effect; /* none only if it was removed and the same is inherited */
    bool removed;       /* the base set it in this place, and the head does not */
};
struct setting_changes LIST_OF(struct setting_change);

/* Every setting that differs, with the defaults of `run`: the top level's, then each entry's. */
struct setting_changes policy_changes(struct arena *arena, const struct policy *base,
                                      const struct policy *head, const char *today);
struct setting_change setting_change_of(enum key key, const struct setting *before,
                                        const struct setting *after, enum report_kind kind,
                                        const char *today);

/* A value for people, such as "5.0%". NULL gives the key's default. It needs escaping. */
const char *setting_words(struct arena *arena, enum key key, const struct setting *setting,
                          enum report_kind kind);
/* "regression_limit was 5.0%, and is now 9.0% (critgate.yaml:3)". It needs escaping. */
const char *setting_change_text(struct arena *arena, const struct setting_change *change,
                                enum report_kind kind);

#endif
