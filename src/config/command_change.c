#include "config/command_change.h"

#include "util/text.h"

/* Return each key of command as "KEY 'VALUE'", with the variables sorted by name. */
static struct strings list_keys(struct arena *arena, const struct command *command)
{
    struct strings keys = {0}, variables = {0};
    if (command->build.text)
        PUSH(arena, &keys, arena_printf(arena, "build '%s'", command->build.text));
    if (command->run.text)
        PUSH(arena, &keys, arena_printf(arena, "run '%s'", command->run.text));
    if (command->warmup != DEFAULT_WARMUP_RUNS)
        PUSH(arena, &keys, arena_printf(arena, "warmup %u", command->warmup));
    for (size_t i = 0; i < command->variables.count; i++) {
        const struct variable *variable = &command->variables.items[i];
        PUSH(arena, &variables, arena_printf(arena, "{%s} '%s'", variable->name, variable->value));
    }
    strings_sort_unique(&variables);
    strings_append(arena, &keys, &variables);
    return keys;
}

static bool are_commands_equal(struct arena *arena, const struct command *base,
                               const struct command *head)
{
    struct strings base_keys = list_keys(arena, base), head_keys = list_keys(arena, head);
    return text_equal(strings_join(arena, &base_keys, "\n"), strings_join(arena, &head_keys, "\n"));
}

/* Return command as a setting to print, or NULL if command is NULL. */
static const struct setting *describe_command(struct arena *arena, const struct command *command)
{
    if (!command)
        return NULL;
    struct command redacted = command_redact(arena, command);
    struct setting *setting = NEW(arena, struct setting, 1);
    *setting =
        (struct setting){.origin = command->run.origin, .words = list_keys(arena, &redacted)};
    return setting;
}

static struct setting_change make_change(struct arena *arena, const char *name,
                                         const struct command *base, const struct command *head,
                                         enum effect effect)
{
    return (struct setting_change){.pattern = name,
                                   .key = KEY_COMMANDS,
                                   .before = describe_command(arena, base),
                                   .after = describe_command(arena, head),
                                   .effect = effect,
                                   .removed = !head};
}

void commands_add_changes(struct arena *arena, const struct commands *base,
                          const struct commands *head, struct setting_changes *changes)
{
    for (size_t i = 0; i < base->count; i++) {
        const struct command *before = &base->items[i], *after = commands_find(head, before->name);
        if (!after)
            PUSH(arena, changes, make_change(arena, before->name, before, NULL, EFFECT_LOOSENS));
        else if (!are_commands_equal(arena, before, after))
            PUSH(arena, changes, make_change(arena, before->name, before, after, EFFECT_CHANGES));
    }
    for (size_t i = 0; i < head->count; i++) {
        const struct command *after = &head->items[i];
        if (!commands_find(base, after->name))
            PUSH(arena, changes, make_change(arena, after->name, NULL, after, EFFECT_TIGHTENS));
    }
}
