#include "run/link_orders.h"

#include "cargo/image.h"
#include "cargo/wrappers.h"
#include "util/digest.h"
#include "util/map.h"
#include "util/path.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_ORDERS = 32, MOST_ORDERS = 64 };

size_t link_orders_get_limit(const struct policy *policy)
{
    return (size_t)fmin(setting_or(policy->top[KEY_LAYOUTS], DEFAULT_ORDERS), MOST_ORDERS);
}

/* A function's name, over all sides. */
struct entry {
    const char *name;
    uint64_t first_bytes, bytes; /* on the first side, and on the one that is being read */
    bool differs;
    /* Several local functions have the name. lld keeps those in input order, which can differ
     * between the sides and then shifts every later function. */
    bool is_ambiguous;
    uint64_t rank; /* in the order that is being written */
};
struct entries LIST_OF(struct entry *);

static struct entries entries_of(struct arena *arena, const struct counterparts *sides)
{
    struct entries entries = {0};
    struct map by_name = {0};
    for (size_t s = 0; s < sides->count; s++) {
        struct arena scratch = {0};
        struct functions functions = image_functions(&scratch, sides->items[s].executable);
        for (size_t i = 0; i < functions.count; i++) {
            struct entry *entry = map_get(&by_name, functions.items[i].name);
            if (!entry) {
                entry = NEW(arena, struct entry, 1);
                entry->name = arena_copy(arena, functions.items[i].name);
                *map_at(arena, &by_name, entry->name) = entry;
                PUSH(arena, &entries, entry);
            }
            entry->is_ambiguous |= entry->bytes > 0;
            entry->bytes += functions.items[i].bytes;
        }
        for (size_t i = 0; i < entries.count; i++) {
            struct entry *entry = entries.items[i];
            entry->first_bytes = s ? entry->first_bytes : entry->bytes;
            entry->differs |= entry->bytes != entry->first_bytes;
            entry->bytes = 0;
        }
        arena_free(&scratch);
    }
    return entries;
}

static int by_rank(const void *a, const void *b)
{
    const struct entry *one = *(struct entry *const *)a, *other = *(struct entry *const *)b;
    if (one->differs != other->differs)
        return one->differs - other->differs;
    if (one->is_ambiguous != other->is_ambiguous)
        return one->is_ambiguous - other->is_ambiguous;
    return (one->rank > other->rank) - (one->rank < other->rank);
}

static bool write_order(struct entries *entries, size_t order, const char *path,
                        struct errors *errors)
{
    struct arena scratch = {0};
    struct strings names = {0};
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i]->rank = digest_text(order, entries->items[i]->name);
    SORT(entries, by_rank);
    for (size_t i = 0; i < entries->count; i++)
        PUSH(&scratch, &names, entries->items[i]->name);
    const char *text = strings_join(&scratch, &names, "\n");
    bool written = file_write(path, text, strlen(text), errors);
    arena_free(&scratch);
    return written;
}

static const char *order_path(struct arena *arena, const char *executable, size_t order)
{
    return arena_printf(arena, "%s.layout%zu", executable, order + 1);
}

/* Links several at a time. `lists` holds a file for each order. */
static void link_side(struct arena *arena, struct relinked side, const char *lists, size_t count)
{
    /* $1 is the link script, $2 the output, $3 the list and $4 a seed. The code starts on a page of
     * its own, so that nothing before it can move it. */
    static const char link_one[] =
        "sh \"$1\" -o \"$2\" -Xlinker \"--symbol-ordering-file=$3\" "
        "\"-Wl,--no-warn-symbol-ordering,"
        "--strip-debug,-z,separate-code,--shuffle-sections=.rodata*=$4\" || rm -f \"$2\"";
    static const char link_all[] = "jobs=$1 one=$2; shift 2; printf '%s\\0' \"$@\" | xargs -0 -n 4 "
                                   "-P \"$jobs\" sh -c \"$one\" sh";
    const char *script =
        wrappers_get_link_script(arena, side_get_target_path(arena, side.side), side.executable);
    struct process shell = {0};
    if (!file_exists(script))
        return;
    strings_append(arena, &shell.arguments,
                   &STRINGS("sh", "-c", link_all, "sh",
                            arena_printf(arena, "%ld", sysconf(_SC_NPROCESSORS_ONLN)), link_one));
    for (size_t order = side.orders->count; order < count; order++)
        strings_append(arena, &shell.arguments,
                       &STRINGS(script, order_path(arena, side.executable, order),
                                arena_printf(arena, "%s/%zu", lists, order),
                                arena_printf(arena, "%zu", order + 1)));
    bool finished = !process_run(arena, &shell).flaw;
    for (const char *path;
         finished && side.orders->count < count &&
         file_exists(path = order_path(arena, side.executable, side.orders->count));)
        PUSH(arena, side.orders, path);
}

bool link_orders_make(struct arena *arena, const struct project *project,
                      const struct counterparts *sides, size_t count, struct errors *errors)
{
    struct arena scratch = {0};
    struct entries entries = entries_of(&scratch, sides);
    const char *lists = path_join(&scratch, project->cache.build_root, "orders");
    size_t fewest = count;
    for (size_t s = 0; s < sides->count; s++)
        fewest = sides->items[s].orders->count < fewest ? sides->items[s].orders->count : fewest;
    bool ok = folder_make(lists, errors);
    for (size_t order = fewest; ok && order < count; order++)
        ok = write_order(&entries, order, arena_printf(&scratch, "%s/%zu", lists, order), errors);
    for (size_t s = 0; ok && s < sides->count; s++)
        if (sides->items[s].orders->count < count)
            link_side(arena, sides->items[s], lists, count);
    file_remove(lists);
    arena_free(&scratch);
    return ok;
}

void link_orders_remove(struct relinked relinked)
{
    for (size_t i = 0; i < relinked.orders->count; i++)
        file_remove(relinked.orders->items[i]);
    relinked.orders->count = 0;
}
