#include "cargo/arguments.h"

#include <string.h>

struct option {
    const char *name, *short_name;
    struct strings *values;
    bool is_forwarded;
};

/* If arguments->items[index] is option, append its value to option->values. Return the number of
 * arguments consumed, which is 0 for any other option. */
static size_t parse_option(struct arena *arena, const struct strings *arguments, size_t index,
                           const struct option *option)
{
    const char *argument = arguments->items[index];
    size_t name_length = strlen(option->name);
    if (text_equal(argument, option->name) || text_equal(argument, option->short_name)) {
        if (index + 1 == arguments->count)
            return 0;
        PUSH(arena, option->values, arguments->items[index + 1]);
        return 2;
    }
    if (text_starts(argument, option->name) && argument[name_length] == '=')
        PUSH(arena, option->values, argument + name_length + 1);
    else if (option->short_name && text_starts(argument, option->short_name))
        PUSH(arena, option->values, argument + 2 + (argument[2] == '='));
    else
        return 0;
    return 1;
}

static bool is_consumed_flag(const char *argument)
{
    bool sets_verbosity =
        argument[0] == '-' && argument[1] && !argument[1 + strspn(argument + 1, "qv")];
    return sets_verbosity ||
           strings_contain(&STRINGS("--workspace", "--all", "--benches", "--all-targets", "--quiet",
                                    "--verbose", "--no-fail-fast"),
                           argument);
}

struct cargo_arguments cargo_parse_arguments(struct arena *arena, const struct strings *arguments)
{
    struct cargo_arguments parsed = {.profile = "bench",
                                     .selects_workspace =
                                         strings_contain(arguments, "--workspace") ||
                                         strings_contain(arguments, "--all")};
    struct strings manifests = {0}, profiles = {0}, features = {0}, colors = {0};
    const struct option options[] = {{"--package", "-p", &parsed.packages, false},
                                     {"--exclude", NULL, &parsed.excluded_packages, false},
                                     {"--bench", NULL, &parsed.benches, false},
                                     {"--manifest-path", "-m", &manifests, false},
                                     {"--color", NULL, &colors, false},
                                     {"--profile", NULL, &profiles, true},
                                     {"--features", "-F", &features, true},
                                     {"--target", NULL, &parsed.triples, true},
                                     {"--config", NULL, &parsed.config_overrides, true}};
    for (size_t index = 0; index < arguments->count;) {
        size_t count = 0;
        bool is_forwarded = !is_consumed_flag(arguments->items[index]);
        for (size_t i = 0; !count && i < COUNT_OF(options); i++) {
            count = parse_option(arena, arguments, index, &options[i]);
            is_forwarded &= !count || options[i].is_forwarded;
        }
        struct strings consumed = {.items = arguments->items + index, .count = count ? count : 1};
        if (is_forwarded)
            strings_append(arena, &parsed.forwarded, &consumed);
        index += consumed.count;
    }
    if (manifests.count)
        parsed.manifest_path = manifests.items[0];
    if (profiles.count)
        parsed.profile = profiles.items[0];
    parsed.is_offline =
        strings_contain(arguments, "--offline") || strings_contain(arguments, "--frozen");
    parsed.has_features = features.count > 0;
    return parsed;
}

struct cargo_arguments cargo_unlock_arguments(struct arena *arena, struct cargo_arguments arguments)
{
    struct strings locked = arguments.forwarded;
    arguments.forwarded = (struct strings){0};
    for (size_t i = 0; i < locked.count; i++)
        if (!strings_contain(&STRINGS("--locked", "--frozen", "--offline"), locked.items[i]))
            PUSH(arena, &arguments.forwarded, locked.items[i]);
    if (arguments.is_offline)
        PUSH(arena, &arguments.forwarded, "--offline");
    return arguments;
}
