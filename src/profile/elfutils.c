#include "profile/elfutils.h"

#ifdef ELFUTILS_LINKED

#define ADDRESS(name) name,
struct elfutils dw = {ELFUTILS_FUNCTIONS(ADDRESS)};

bool elfutils_load(void)
{
    return true;
}

/* libdw would load debuginfod's client, in older versions at every start. The linker sends that
 * call here. */
void *__wrap_dlopen(const char *file, int mode);
void *__wrap_dlopen(const char *file, int mode)
{
    (void)file, (void)mode;
    return NULL;
}

#else

#include "util/arena.h"

#include <dlfcn.h>
#include <string.h>

struct elfutils dw;

#define ENTRY(name) {#name, &dw.name},
static const struct {
    const char *name;
    void *pointer;
} entries[] = {ELFUTILS_FUNCTIONS(ENTRY)};

bool elfutils_load(void)
{
    static void *library;
    if (!library && !(library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL)))
        return false;
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *address = dlsym(library, entries[i].name);
        if (!address)
            return false;
        memcpy(entries[i].pointer, &address, sizeof address);
    }
    return true;
}

#endif
