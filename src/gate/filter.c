#include "gate/filter.h"

#include "gate/pattern.h"
#include "gate/suggest.h"
#include "util/text.h"

bool filter_matches(const struct filter *filter, const char *name, const char *bare_name)
{
    for (size_t i = 0; i < filter->patterns.count; i++)
        if (pattern_matches_either(filter->patterns.items[i], name, bare_name))
            return true;
    return !filter->patterns.count;
}

bool filter_demand_match(struct arena *arena, const struct filter *filter,
                         const struct comparisons *benchmarks, const struct strings *others,
                         struct errors *errors)
{
    size_t errors_before = errors->count;
    for (size_t f = 0; f < filter->patterns.count; f++) {
        const char *pattern = filter->patterns.items[f];
        struct strings names = {0};
        bool matched = false;
        for (size_t i = 0; benchmarks && i < benchmarks->count && !matched; i++) {
            matched = pattern_matches_either(pattern, benchmarks->items[i].name,
                                             benchmarks->items[i].bare_name);
            PUSH(arena, &names, benchmarks->items[i].name);
        }
        for (size_t i = 0; others && i < others->count && !matched; i++) {
            matched = pattern_matches(pattern, others->items[i]);
            PUSH(arena, &names, others->items[i]);
        }
        if (matched)
            continue;
        strings_sort_unique(&names);
        fail_at(errors, (struct origin){"--filter", 0},
                "no benchmark matches %s; a filter is a whole name, with '*' for any text%s",
                error_quote(errors, pattern), names.count ? suggest(arena, names, pattern) : "");
    }
    return errors->count == errors_before;
}
