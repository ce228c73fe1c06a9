#include "record/machine.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>

static const char *cpu_model(struct arena *arena)
{
    char model[256];
    size_t size = sizeof model;
    bool known = sysctlbyname("machdep.cpu.brand_string", model, &size, NULL, 0) == 0;
    return known ? arena_copy(arena, model) : NULL;
}
#else
/* Cloud hosts give generations of processors one name, and Arm's have none, so the numbers that
 * identify the design go with it. */
static const char *cpu_model(struct arena *arena)
{
    static const char *const keys[] = {"model name", "cpu family", "model", "CPU implementer",
                                       "CPU part"};
    const char *values[COUNT_OF(keys)] = {0};
    char line[256];
    FILE *info = fopen("/proc/cpuinfo", "r");
    if (!info)
        return NULL;
    while (fgets(line, sizeof line, info) && !text_starts(line, "processor\t: 1")) {
        size_t colon = strcspn(line, ":");
        const char *key = text_trim(arena, arena_slice(arena, line, colon));
        for (size_t i = 0; line[colon] && i < COUNT_OF(keys); i++)
            if (text_equal(key, keys[i]))
                values[i] = text_trim(arena, line + colon + 1);
    }
    fclose(info);
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (values[i])
            PUSH(arena, &parts, i ? arena_printf(arena, "%s %s", keys[i], values[i]) : values[i]);
    return parts.count ? strings_join(arena, &parts, ", ") : NULL;
}
#endif

void machine_describe(struct arena *arena, struct provenance *provenance)
{
    struct utsname system;
    provenance->cpu = cpu_model(arena);
    provenance->cores = (double)sysconf(_SC_NPROCESSORS_ONLN);
    /* A release's suffix is the builder's to choose, and can name a host. */
    if (uname(&system) == 0)
        provenance->os = arena_printf(arena, "%s %.*s %s", system.sysname,
                                      (int)strspn(system.release, "0123456789."), system.release,
                                      system.machine);
}

double machine_load(void)
{
    double load;
    return getloadavg(&load, 1) == 1 ? round(load * 100) / 100 : NAN;
}
