/* A YAML tree to a layer of the config. */
#include "config/config.h"

#include "config/document.h"
#include "gate/suggest.h"
#include "util/escape.h"
#include "util/text.h"

#include <string.h>

enum { MAX_ENTRIES = 20000, MAX_COMMANDS = 1000 };

static bool expect_mapping(const struct member *member, const char *example, struct errors *errors)
{
    enum node_kind kind = member->value->kind;
    return kind == NODE_MAPPING || kind == NODE_NULL ||
           fail_at(errors, member->origin, "%s takes keys, such as %s",
                   error_quote(errors, member->key), example);
}

/* The member's single value, or NULL after an error. */
static const char *expect_scalar(const char *key, const struct member *member,
                                 struct errors *errors)
{
    if (member->value->kind == NODE_SCALAR)
        return member->value->text;
    fail_at(errors, member->origin, "%s %s", error_quote(errors, key),
            member->value->kind == NODE_NULL
                ? "has no value"
                : "takes one value; quote it if it starts with [ or {");
    return NULL;
}

/* Report member, which is the rest of a value that a comma ended. */
static void report_truncated_value(const struct member *member, struct errors *errors)
{
    fail_at(errors, member->origin,
            "inside {...} a comma ends the value of %s, so %s is read as a key\n"
            "write a number as 1.5 or 1500, and put other text in quotes",
            error_quote(errors, member->truncated_key), error_quote(errors, member->key));
}

static void refuse_key(struct arena *arena, const struct member *member, struct strings known,
                       struct errors *errors)
{
    if (errors->count >= MAX_CONFIG_ERRORS)
        return;
    if (member->truncated_key) {
        report_truncated_value(member, errors);
        return;
    }
    const char *hint = strchr(member->key, ':') ? "\nput a space after the colon"
                                                : suggest(arena, known, member->key);
    fail_at(errors, member->origin, "unknown key %s%s", error_quote(errors, member->key), hint);
}

static bool read_waiver(struct arena *arena, const struct member *waiver, struct strings *words,
                        struct errors *errors)
{
    struct strings names =
        STRINGS(waiver_part_names[0], waiver_part_names[1], waiver_part_names[2]);
    const char *parts[WAIVER_PART_COUNT] = {[WAIVER_REASON] = ""};
    size_t errors_before = errors->count;
    if (!expect_mapping(waiver, "{up_to: 60%, until: 2030-01-31, reason: checks input}", errors))
        return false;
    for (size_t i = 0; i < waiver->value->members.count; i++) {
        const struct member *member = &waiver->value->members.items[i];
        size_t part = strings_find(&names, member->key);
        if (part < names.count)
            parts[part] = expect_scalar(member->key, member, errors);
        else
            refuse_key(arena, member, names, errors);
    }
    for (size_t part = 0; part < WAIVER_PART_COUNT && errors->count == errors_before; part++)
        if (parts[part])
            PUSH(arena, words, parts[part]);
        else
            fail_at(errors, waiver->origin, "a waiver needs '%s'", names.items[part]);
    return errors->count == errors_before;
}

static bool read_words(struct arena *arena, enum value_type type, const struct member *member,
                       struct strings *words, struct errors *errors)
{
    if (type == VALUE_WAIVER)
        return read_waiver(arena, member, words, errors);
    const struct node *value = member->value;
    bool many = value_is_list(type) && (value->kind == NODE_LIST || value->kind == NODE_NULL);
    for (size_t i = 0; i < (many ? value->members.count : 1); i++) {
        const char *word =
            expect_scalar(member->key, many ? &value->members.items[i] : member, errors);
        if (!word)
            return false;
        PUSH(arena, words, word);
    }
    return true;
}

static const char *place_of(unsigned scopes)
{
    if (scopes & SCOPE_TOP)
        return "at the top level, with no indent";
    return scopes & SCOPE_RUN ? "under 'run'" : "under a benchmark's name in 'benchmarks'";
}

static void refuse_setting(struct arena *arena, const struct member *member, enum scope scope,
                           struct errors *errors)
{
    struct strings known = {0};
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (key_table[key].scopes & scope)
            PUSH(arena, &known, key_table[key].name);
    if (scope == SCOPE_TOP)
        strings_append(arena, &known, &STRINGS("benchmarks", "run"));
    refuse_key(arena, member, known, errors);
}

static enum key key_named(const char *name)
{
    enum key key = 0;
    while (key < KEY_COUNT && !text_equal(name, key_table[key].name))
        key++;
    return key;
}

/* Return whether value is a quoted scalar, or a list that has one. */
static bool has_quoted_scalar(const struct node *value)
{
    for (size_t i = 0; i < value->members.count; i++)
        if (value->members.items[i].value->is_quoted)
            return true;
    return value->is_quoted;
}

static const struct setting *parse_member(struct arena *arena, enum key key,
                                          const struct member *member, struct errors *errors)
{
    enum value_type type = key_table[key].type;
    struct strings words = {0};
    if (!read_words(arena, type, member, &words, errors))
        return NULL;
    struct setting *setting = setting_parse(arena, key, words, member->origin, errors);
    if (setting && value_is_path(type))
        setting->is_quoted = has_quoted_scalar(member->value);
    return setting;
}

static void read_setting(struct arena *arena, const struct member *member, enum scope scope,
                         const struct setting **settings, struct errors *errors)
{
    enum key key = key_named(member->key);
    if (errors->count >= MAX_CONFIG_ERRORS)
        return;
    if (key == KEY_COUNT)
        refuse_setting(arena, member, scope, errors);
    else if (!(key_table[key].scopes & scope))
        fail_at(errors, member->origin, "'%s' belongs %s", member->key,
                place_of(key_table[key].scopes));
    else
        settings[key] = parse_member(arena, key, member, errors);
}

static void read_entry(struct arena *arena, struct policy *policy, const struct member *entry,
                       struct errors *errors)
{
    struct rule rule = {.pattern = entry->key, .origin = entry->origin};
    size_t initial_error_count = errors->count;
    if (strlen(entry->key) > MAX_NAME_BYTES) {
        fail_at(errors, entry->origin, "the name is over the limit of %d bytes", MAX_NAME_BYTES);
    } else if (key_named(entry->key) < KEY_COUNT && entry->value->kind == NODE_SCALAR) {
        fail_at(errors, entry->origin,
                "'%s' stands where a benchmark's name should; check its indent", entry->key);
    } else if (expect_mapping(entry, "{regression_limit: 5%} or {absolute_limit: 250ms}", errors)) {
        for (size_t i = 0; i < entry->value->members.count; i++)
            read_setting(arena, &entry->value->members.items[i], SCOPE_ENTRY, rule.limits.of,
                         errors);
        rule.has_errors = errors->count > initial_error_count;
        PUSH(arena, &policy->rules, rule);
    }
}

static void read_variables(struct arena *arena, struct command *command, const struct member *vars,
                           struct errors *errors)
{
    if (!expect_mapping(vars, "{query: needle}", errors))
        return;
    for (size_t i = 0; i < vars->value->members.count; i++) {
        const struct member *member = &vars->value->members.items[i];
        if (member->truncated_key) {
            report_truncated_value(member, errors);
            continue;
        }
        const char *value = expect_scalar(member->key, member, errors);
        if (!is_variable_name(member->key) || is_revision_variable(member->key))
            fail_at(errors, member->origin,
                    "%s cannot name a variable: use letters, digits and '_', and not repo, sha or "
                    "short_sha",
                    error_quote(errors, member->key));
        else if (value)
            variables_set(arena, &command->variables,
                          (struct variable){.name = member->key,
                                            .value = value,
                                            .is_private = is_in_local_layer(member->origin)});
    }
}

static void read_command_key(struct arena *arena, struct command *command,
                             const struct member *member, struct errors *errors)
{
    struct strings known = STRINGS("build", "run", "warmup", "vars");
    const char *text = NULL;
    double count;
    if (!strings_contain(&known, member->key))
        refuse_key(arena, member, known, errors);
    else if (text_equal(member->key, "vars"))
        read_variables(arena, command, member, errors);
    else
        text = expect_scalar(member->key, member, errors);
    if (!text)
        return;
    if (text_equal(member->key, "build"))
        command->build = (struct template){text, member->origin};
    else if (text_equal(member->key, "run"))
        command->run = (struct template){text, member->origin};
    else if (count_parse(member->key, text, member->origin, &count, errors))
        command->warmup = (unsigned)count;
}

static void read_command(struct arena *arena, struct commands *commands, const struct member *entry,
                         struct errors *errors)
{
    if (!expect_mapping(entry, "{run: ./app --version}", errors))
        return;
    if (!commands_find(commands, entry->key))
        PUSH(arena, commands,
             (struct command){
                 .name = entry->key, .origin = entry->origin, .warmup = DEFAULT_WARMUP_RUNS});
    struct command *command = commands_find(commands, entry->key);
    for (size_t i = 0; i < entry->value->members.count; i++)
        read_command_key(arena, command, &entry->value->members.items[i], errors);
}

static void read_top(struct arena *arena, struct config *config, const struct member *member,
                     struct errors *errors)
{
    bool benchmarks = text_equal(member->key, "benchmarks"), run = text_equal(member->key, "run");
    if (!benchmarks && !run && !text_equal(member->key, "commands")) {
        read_setting(arena, member, SCOPE_TOP, config->policy.top, errors);
        return;
    }
    if (!expect_mapping(member, run ? "budget: 10m" : "a name, with its settings indented below",
                        errors))
        return;
    size_t count = member->value->members.count, most = benchmarks ? MAX_ENTRIES : MAX_COMMANDS;
    if (count > most) {
        fail_at(errors, member->origin, "'%s' is over the limit of %zu entries", member->key, most);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct member *inner = &member->value->members.items[i];
        if (benchmarks)
            read_entry(arena, &config->policy, inner, errors);
        else if (run)
            read_setting(arena, inner, SCOPE_RUN, config->policy.top, errors);
        else
            read_command(arena, &config->commands, inner, errors);
    }
}

static void read_root(struct arena *arena, struct config *config, const struct node *root,
                      struct errors *errors)
{

    if (root->kind != NODE_MAPPING && root->kind != NODE_NULL)
        fail_at(errors, root->origin,
                "the config takes keys, such as 'regression_limit: 10%%', with a space "
                "after each colon");
    for (size_t i = 0; root->kind == NODE_MAPPING && i < root->members.count; i++)
        read_top(arena, config, &root->members.items[i], errors);
}

/* What pasting from a web page leaves is invisible or looks harmless, and fails lines later. */
static void point_at_paste(const char *file, const char *bytes, struct errors *errors)
{
    static const char *const leftovers[][2] = {
        {":\xc2\xa0", "a no-break space follows the colon; type an ordinary one"},
        {"\n\xc2\xa0", "the indent has a no-break space; type ordinary ones"},
        {"```", "a Markdown fence is not YAML; remove it"}};
    for (size_t i = 0; i < COUNT_OF(leftovers); i++) {
        const char *found = strstr(bytes, leftovers[i][0]);
        if (found)
            fail_at(errors,
                    (struct origin){file,
                                    1 + (int)text_count(bytes, (size_t)(found + 1 - bytes), '\n')},
                    "%s", leftovers[i][1]);
    }
}

bool config_parse(struct arena *arena, struct config *config, const char *file, const char *bytes,
                  size_t size, struct errors *errors)
{
    size_t errors_before = errors->count;
    const struct node *root = document_parse(arena, file, bytes, size, errors);
    if (root)
        read_root(arena, config, root, errors);
    if (errors->count > errors_before)
        point_at_paste(file, bytes, errors);
    return errors->count == errors_before;
}
