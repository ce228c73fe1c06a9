/* An address to the functions that are running there, inlined ones included. */
#ifndef CRITGATE_PROFILE_SYMBOLS_H
#define CRITGATE_PROFILE_SYMBOLS_H

#include "profile/elfutils.h"
#include "profile/origins.h"
#include "profile/samples.h"

enum role {
    ROLE_OTHER,
    ROLE_TIMED,   /* one of Criterion's `iter` methods, while its clock runs */
    ROLE_UNTIMED, /* the same, while it prepares or drops a batch */
};

struct symbol {
    struct site site;
    enum role role;
};
/* Outermost first. */
struct symbols LIST_OF(struct symbol);

/* Gives at least one. What is learnt of the module stays with it, in the origins' arena. */
struct symbols symbols_at(struct origins *origins, Dwfl_Module *module, Dwarf_Addr address);

#endif
