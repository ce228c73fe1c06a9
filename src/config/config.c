/* Layers from flags, and the checks that span layers. */
#include "config/config.h"

#include "util/escape.h"
#include "util/text.h"

#include <string.h>

bool config_set(struct arena *arena, struct config *config, enum key key, const char *value,
                const char *flag, struct errors *errors)
{
    const struct setting *setting =
        setting_parse(arena, key, STRINGS(value), (struct origin){flag, 0}, errors);
    config->policy.top[key] = setting;
    return setting != NULL;
}

bool config_set_absolute(struct arena *arena, struct config *config, const char *pair,
                         const char *flag, struct errors *errors)
{
    /* A name may hold '=', and a time never does. */
    const char *equals = strrchr(pair, '=');
    struct rule rule = {.origin = {flag, 0}};
    if (!equals || equals == pair)
        return fail_at(errors, rule.origin, "%s is not NAME=TIME, such as parse/json=250ms",
                       error_quote(errors, pair));
    rule.pattern = arena_slice(arena, pair, (size_t)(equals - pair));
    rule.limits.of[KEY_ABSOLUTE_LIMIT] =
        setting_parse(arena, KEY_ABSOLUTE_LIMIT, STRINGS(equals + 1), rule.origin, errors);
    PUSH(arena, &config->policy.rules, rule);
    return rule.limits.of[KEY_ABSOLUTE_LIMIT] != NULL;
}

static bool command_uses(const struct command *command, const char *placeholder)
{
    return (command->run.text && strstr(command->run.text, placeholder)) ||
           (command->build.text && strstr(command->build.text, placeholder));
}

bool config_set_variable(struct arena *arena, struct config *config, const char *pair,
                         const char *flag, struct errors *errors)
{
    struct origin origin = {flag, 0};
    size_t length = strcspn(pair, "=");
    const char *name = arena_slice(arena, pair, length);
    if (!pair[length] || !is_variable_name(name))
        return fail_at(errors, origin, "%s is not NAME=VALUE", quoted(arena, pair));
    if (is_revision_variable(name))
        return fail_at(errors, origin, "{%s} belongs to each revision and cannot be set", name);
    bool used = false;
    for (size_t i = 0; i < config->commands.count; i++) {
        struct command *command = &config->commands.items[i];
        if (!command_uses(command, arena_printf(arena, "{%s}", name)))
            continue;
        variables_set(
            arena, &command->variables,
            (struct variable){.name = name, .value = pair + length + 1, .is_private = true});
        used = true;
    }
    return used || fail_at(errors, origin, "no command uses {%s}", name);
}

static void check_command(struct arena *arena, const struct command *command, struct errors *errors)
{
    struct variables variables = command_variables(arena, command, "", "");
    struct strings unused = {0};
    const char *script;
    if (command->build.text)
        template_script(arena, command->build, &variables, &script, &unused, errors);
    if (command->run.text)
        template_words(arena, command->run, &variables, &(struct strings){0}, errors);
    else
        fail_at(errors, command->origin, "the command %s needs 'run'",
                error_quote(errors, command->name));
}

bool config_finish(struct arena *arena, const struct config *config, struct errors *errors)
{
    size_t errors_before = errors->count;
    const struct setting *min = config->policy.top[KEY_MIN_ROUNDS];
    const struct setting *max = config->policy.top[KEY_MAX_ROUNDS];
    if (min && max && min->number > max->number)
        fail_at(errors, min->origin, "min_rounds is above the max_rounds of %s (%s)",
                setting_text(max), origin_text(arena, max->origin));
    for (size_t i = 0; i < config->commands.count; i++)
        check_command(arena, &config->commands.items[i], errors);
    return errors->count == errors_before;
}

struct strings config_command_names(struct arena *arena, const struct config *config)
{
    struct strings names = {0};
    for (size_t i = 0; i < config->commands.count; i++)
        PUSH(arena, &names, config->commands.items[i].name);
    return names;
}

void config_withhold_local_errors(struct errors *errors)
{
    for (size_t i = 0; i < errors->count; i++) {
        struct error *error = &errors->items[i];
        if (!is_in_local_layer(error->origin))
            continue;
        error->output = error->message;
        error->message = "the local layer is invalid";
    }
}
