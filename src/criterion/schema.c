#include "criterion/schema.h"

#include "criterion/estimates.h"
#include "util/text.h"

#include <string.h>

void schema_estimates(const json_t *estimates, struct interval by[STATISTIC_COUNT])
{
    static const char *const before_0_3_3[STATISTIC_COUNT] = {"Mean", "Median"};
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        const json_t *estimate = json_object_get(estimates, statistic_names[s]);
        estimate = estimate ? estimate : json_object_get(estimates, before_0_3_3[s]);
        const json_t *bounds = json_object_get(estimate, "confidence_interval");
        by[s] = (struct interval){json_number_at(estimate, "point_estimate"),
                                  json_number_at(bounds, "lower_bound"),
                                  json_number_at(bounds, "upper_bound")};
    }
}

const char *schema_read_estimates(struct arena *arena, const char *bytes, size_t size,
                                  struct interval by[STATISTIC_COUNT])
{
    const char *flaw = NULL;
    if (!estimates_scan(bytes, size, by))
        schema_estimates(json_parse(arena, bytes, size, &flaw), by);
    return flaw;
}

static struct throughput read_throughput(const json_t *declared)
{
    const json_t *both = json_object_get(declared, "ElementsAndBytes");
    double decimal = json_number_at(declared, "BytesDecimal");
    /* fmax passes over NAN, so each is the one number present, or 0. */
    return (struct throughput){
        .bytes = fmax(fmax(0, decimal),
                      fmax(json_number_at(declared, "Bytes"), json_number_at(both, "bytes"))),
        .bits = fmax(0, json_number_at(declared, "Bits")),
        .elements =
            fmax(0, fmax(json_number_at(declared, "Elements"), json_number_at(both, "elements"))),
        .decimal = decimal > 0,
    };
}

size_t name_without_repeat(const char *name)
{
    const char *mark = strrchr(name, '#');
    bool repeat = mark && mark > name && mark[-1] == ' ' && mark[1] &&
                  !mark[1 + strspn(mark + 1, "0123456789")];
    return repeat ? (size_t)(mark - 1 - name) : strlen(name);
}

const struct identity *schema_identity(struct arena *arena, const json_t *benchmark,
                                       const char **flaw)
{
    const char *id = json_text_at(benchmark, "full_id"), *title = json_text_at(benchmark, "title");
    const char *folder = json_text_at(benchmark, "directory_name");
    if (!id || strlen(id) > MAX_NAME_BYTES) {
        *flaw = id ? arena_printf(arena, "has a name over the limit of %d bytes", MAX_NAME_BYTES)
                   : "has no full_id";
        return NULL;
    }
    /* A title that was cut short is numbered when it collides, even if the whole names differ. */
    bool repeat = title && text_starts(title, id) && name_without_repeat(title) == strlen(id);
    struct identity *identity = NEW(arena, struct identity, 1);
    identity->name = arena_copy(arena, repeat ? title : id);
    if (folder)
        identity->folder =
            text_equal(folder, identity->name) ? identity->name : arena_copy(arena, folder);
    identity->is_innermost =
        json_text_at(benchmark, "function_id") && json_text_at(benchmark, "value_str");
    identity->throughput = read_throughput(json_object_get(benchmark, "throughput"));
    return identity;
}

/* Before 0.3.3 the file is [iterations, times]. */
size_t schema_sample_count(const json_t *sample)
{
    return json_array_size(json_is_array(sample) ? json_array_get(sample, 1)
                                                 : json_object_get(sample, "times"));
}
