#include "profile/unwinder.h"

#include "profile/names.h"

#include <inttypes.h>

enum { MAX_CALLS = 2048 };

/* libdw's standard callback may ask a debuginfod server. This one uses what the file holds. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

static bool read_maps(struct unwinder *unwinder)
{
    unwinder->maps_are_stale = false;
    dw.dwfl_report_begin(unwinder->session);
    bool listed = dw.dwfl_linux_proc_report(unwinder->session, unwinder->pid) == 0;
    return dw.dwfl_report_end(unwinder->session, NULL, NULL) == 0 && listed;
}

bool unwinder_open(struct arena *arena, struct unwinder *unwinder, pid_t pid, const char *root)
{
    static Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debuginfo};
    callbacks.find_elf = dw.dwfl_linux_proc_find_elf;
    *unwinder = (struct unwinder){.origins = {.arena = arena, .root = root},
                                  .pid = pid,
                                  .session = dw.dwfl_begin(&callbacks)};
    return unwinder->session && read_maps(unwinder) &&
           dw.dwfl_linux_proc_attach(unwinder->session, pid, true) == 0;
}

void unwinder_close(struct unwinder *unwinder)
{
    if (unwinder->session)
        dw.dwfl_end(unwinder->session);
    unwinder->session = NULL;
}

/* NULL for an address in no file that is known yet. */
static const struct symbols *look_up(struct unwinder *unwinder, Dwarf_Addr address)
{
    struct arena *arena = unwinder->origins.arena;
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, address);
    struct symbols *symbols = map_get(&unwinder->by_address, key);
    if (symbols)
        return symbols;
    Dwarf_Addr low = 0, high = 0;
    Dwfl_Module *module = dw.dwfl_addrmodule(unwinder->session, address);
    if (module)
        dw.dwfl_module_info(module, NULL, &low, &high, NULL, NULL, NULL, NULL);
    if (address < low || address >= high)
        return NULL;
    symbols = NEW(arena, struct symbols, 1);
    *symbols = symbols_at(&unwinder->origins, module, address);
    *map_at(arena, &unwinder->by_address, arena_copy(arena, key)) = symbols;
    return symbols;
}

struct walk {
    struct unwinder *unwinder;
    enum role role;
    size_t calls;
};

/* A batch's closures and an async block put several of Criterion's frames on a stack. The clock
 * runs if any one of them says so. */
static void add_symbol(struct walk *walk, const struct symbol *symbol)
{
    if (symbol->role != ROLE_OTHER && walk->role != ROLE_TIMED)
        walk->role = symbol->role;
    if (walk->role == ROLE_OTHER)
        PUSH(walk->unwinder->origins.arena, &walk->unwinder->sites, &symbol->site);
}

static int on_frame(Dwfl_Frame *frame, void *context)
{
    struct walk *walk = context;
    Dwarf_Addr address;
    bool is_exact;
    if (!dw.dwfl_frame_pc(frame, &address, &is_exact))
        return DWARF_CB_ABORT;
    /* A return address is past its call, perhaps in the next line or function. */
    const struct symbols *symbols = look_up(walk->unwinder, address - !is_exact);
    walk->unwinder->maps_are_stale |= !symbols;
    for (size_t i = symbols ? symbols->count : 0; i-- > 0;)
        add_symbol(walk, &symbols->items[i]);
    return walk->role != ROLE_TIMED && ++walk->calls < MAX_CALLS ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static struct stack stack_of(const struct walk *walk)
{
    const struct sites *sites = &walk->unwinder->sites;
    size_t depth = sites->count;
    while (depth > 0 && !site_in_project(sites->items[depth - 1]))
        depth--;
    /* Reading the clock is Criterion's own work. */
    bool is_harness = sites->count && name_is_criterions(sites->items[sites->count - 1]->function);
    struct stack stack = {.depth = depth || is_harness ? depth : sites->count,
                          .role = walk->role,
                          .in_project = depth > 0,
                          .cut = walk->calls == MAX_CALLS};
    stack.sites = NEW(walk->unwinder->origins.arena, const struct site *, stack.depth);
    for (size_t i = 0; i < stack.depth; i++)
        stack.sites[i] = sites->items[stack.depth - 1 - i];
    return stack;
}

struct stack unwinder_read(struct unwinder *unwinder, pid_t thread)
{
    struct walk walk = {.unwinder = unwinder};
    /* Libraries are loaded after the executable, some of them long after. */
    if (unwinder->maps_are_stale)
        read_maps(unwinder);
    unwinder->sites.count = 0;
    /* A stack may well end in an error, and what came before it still holds. */
    dw.dwfl_getthread_frames(unwinder->session, thread, on_frame, &walk);
    return stack_of(&walk);
}
