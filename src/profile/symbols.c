/* libdw's own look-ups walk a whole unit or symbol table for each address, which takes longer than
 * the sampling. So each is indexed by address when it is first needed. */
#include "profile/symbols.h"

#include "profile/names.h"
#include "util/path.h"
#include "util/text.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

struct span {
    Dwarf_Addr low, high;
    void *what;
};
struct spans LIST_OF(struct span);

struct unit {
    Dwarf_Die die;
    struct spans functions; /* of Dwarf_Die */
    bool indexed;
};

struct module {
    const char *name;
    Dwarf_Addr bias;
    struct spans units;   /* of struct unit, by addresses without the bias */
    struct spans symbols; /* of names */
};

static int by_address(const void *a, const void *b)
{
    const struct span *x = a, *y = b;
    return (x->low > y->low) - (x->low < y->low);
}

static void *span_at(const struct spans *spans, Dwarf_Addr address)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < spans->items[low - 1].high ? spans->items[low - 1].what : NULL;
}

/* The linker leaves the code that it dropped at address 0. */
static void add_ranges(struct arena *arena, struct spans *spans, Dwarf_Die *die, void *what)
{
    Dwarf_Addr base, low, high;
    for (ptrdiff_t at = 0; (at = dw.dwarf_ranges(die, at, &base, &low, &high)) > 0;)
        if (low > 1 && low < high)
            PUSH(arena, spans, (struct span){low, high, what});
}

static void index_functions(struct arena *arena, struct spans *functions, Dwarf_Die *parent)
{
    Dwarf_Die die;
    Dwarf_Attribute attribute;
    for (int end = dw.dwarf_child(parent, &die); !end; end = dw.dwarf_siblingof(&die, &die))
        if (dw.dwarf_tag(&die) != DW_TAG_subprogram) {
            index_functions(arena, functions, &die);
        } else if (dw.dwarf_attr(&die, DW_AT_low_pc, &attribute) ||
                   dw.dwarf_attr(&die, DW_AT_ranges, &attribute)) {
            Dwarf_Die *kept = NEW(arena, Dwarf_Die, 1);
            *kept = die;
            add_ranges(arena, functions, kept, kept);
        }
}

static void index_units(struct arena *arena, struct module *module, Dwarf *dwarf)
{
    Dwarf_Die die;
    for (Dwarf_CU *cu = NULL; dw.dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0;) {
        struct unit *unit = NEW(arena, struct unit, 1);
        unit->die = die;
        add_ranges(arena, &module->units, &unit->die, unit);
    }
    SORT(&module->units, by_address);
}

static void index_symbols(struct arena *arena, struct module *module, Dwfl_Module *handle)
{
    for (int i = 1, count = dw.dwfl_module_getsymtab(handle); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr low;
        const char *name = dw.dwfl_module_getsym_info(handle, i, &symbol, &low, NULL, NULL, NULL);
        if (name && symbol.st_size && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
            PUSH(arena, &module->symbols, (struct span){low, low + symbol.st_size, (void *)name});
    }
    SORT(&module->symbols, by_address);
}

static struct module *module_of(struct arena *arena, Dwfl_Module *handle)
{
    void **slot;
    const char *path = dw.dwfl_module_info(handle, &slot, NULL, NULL, NULL, NULL, NULL, NULL);
    if (!*slot) {
        struct module *module = *slot = NEW(arena, struct module, 1);
        /* The two sides' vDSOs are named after different processes. */
        module->name =
            text_starts(path, "[vdso") ? "[vdso]" : arena_printf(arena, "[%s]", path_name(path));
        Dwarf *dwarf = dw.dwfl_module_getdwarf(handle, &module->bias);
        if (dwarf)
            index_units(arena, module, dwarf);
        index_symbols(arena, module, handle);
    }
    return *slot;
}

static struct site site_named(struct arena *arena, const char *mangled)
{
    const char *suffix = strstr(mangled, ".llvm.");
    mangled = arena_slice(arena, mangled, suffix ? (size_t)(suffix - mangled) : strlen(mangled));
    char *demangled = rust_demangle(mangled, DMGL_NO_OPTS);
    const char *name = demangled ? demangled : mangled;
    struct site site = {.function = name_plain(arena, name), .closure = name_is_closure(name)};
    free(demangled);
    return site;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dw.dwarf_formstring(dw.dwarf_attr_integrate(die, name, &attribute));
}

struct location {
    struct source_file *file; /* NULL if unknown */
    int line;
};

static struct source_file *file_in(struct origins *origins, Dwarf_Die *unit, const char *name)
{
    return name ? origins_find(origins, text_of(unit, DW_AT_comp_dir), name) : NULL;
}

/* After LTO the attribute may come from another unit, and its number is into that one's files. */
static struct location location_of(struct origins *origins, Dwarf_Die *die, unsigned file_attribute,
                                   unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0, index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    dw.dwarf_formudata(dw.dwarf_attr_integrate(die, line_attribute, &attribute), &line);
    if (dw.dwarf_formudata(dw.dwarf_attr_integrate(die, file_attribute, &attribute), &index) != 0 ||
        !dw.dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dw.dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (struct location){0};
    const char *name = dw.dwarf_filesrc(files, index, NULL, NULL);
    return (struct location){file_in(origins, &unit, name), (int)line};
}

static struct location line_at(struct origins *origins, Dwarf_Die *unit, Dwarf_Addr address)
{
    struct location location = {0};
    Dwarf_Line *line = dw.dwarf_getsrc_die(unit, address);
    if (line && dw.dwarf_lineno(line, &location.line) == 0)
        location.file = file_in(origins, unit, dw.dwarf_linesrc(line, NULL, NULL));
    return location;
}

static struct place place_of(struct location location)
{
    return (struct place){location.file ? location.file->in_project : NULL, location.line};
}

/* `iter` and `iter_custom` time all that they call. For the others, the line tells. */
static enum role role_of(struct origins *origins, const char *function, struct location at)
{
    const char *method = name_bencher_method(function);
    if (!method)
        return ROLE_OTHER;
    bool timed = text_equal(method, "iter") || text_equal(method, "iter_custom") || !at.file ||
                 origins_is_timed(origins, at.file, at.line);
    return timed ? ROLE_TIMED : ROLE_UNTIMED;
}

static struct symbol symbol_of(struct origins *origins, Dwarf_Die *die, struct location at)
{
    const char *name = text_of(die, DW_AT_linkage_name);
    name = name ? name : text_of(die, DW_AT_name);
    struct site site = site_named(origins->arena, name ? name : "[unnamed]");
    struct location declared = location_of(origins, die, DW_AT_decl_file, DW_AT_decl_line);
    site.declared = place_of(declared.file ? declared : at);
    site.at = at.line && place_of(at).file ? place_of(at) : site.declared;
    site.inlined = dw.dwarf_tag(die) == DW_TAG_inlined_subroutine;
    return (struct symbol){site, role_of(origins, site.function, at)};
}

/* The call inlined directly into `scope` that covers the address. */
static bool find_inlined(Dwarf_Die *scope, Dwarf_Addr address, Dwarf_Die *found)
{
    Dwarf_Die die;
    for (int end = dw.dwarf_child(scope, &die); !end; end = dw.dwarf_siblingof(&die, &die)) {
        if (dw.dwarf_haspc(&die, address) != 1)
            continue;
        *found = die;
        return dw.dwarf_tag(&die) == DW_TAG_inlined_subroutine ||
               find_inlined(&die, address, found);
    }
    return false;
}

static struct symbols from_dwarf(struct origins *origins, struct unit *unit, Dwarf_Addr address)
{
    struct symbols symbols = {0};
    if (!unit->indexed) {
        index_functions(origins->arena, &unit->functions, &unit->die);
        SORT(&unit->functions, by_address);
        unit->indexed = true;
    }
    const Dwarf_Die *function = span_at(&unit->functions, address);
    if (!function)
        return symbols;
    Dwarf_Die die = *function, inner;
    for (; find_inlined(&die, address, &inner); die = inner) {
        struct location call = location_of(origins, &inner, DW_AT_call_file, DW_AT_call_line);
        PUSH(origins->arena, &symbols, symbol_of(origins, &die, call));
    }
    PUSH(origins->arena, &symbols, symbol_of(origins, &die, line_at(origins, &unit->die, address)));
    return symbols;
}

struct symbols symbols_at(struct origins *origins, Dwfl_Module *module, Dwarf_Addr address)
{
    struct module *known = module_of(origins->arena, module);
    struct unit *unit = span_at(&known->units, address - known->bias);
    struct symbols symbols = {0};
    if (unit)
        symbols = from_dwarf(origins, unit, address - known->bias);
    if (!symbols.count) {
        const char *name = span_at(&known->symbols, address);
        struct site site = site_named(origins->arena, name ? name : known->name);
        PUSH(origins->arena, &symbols,
             (struct symbol){site, role_of(origins, site.function, (struct location){0})});
    }
    return symbols;
}
