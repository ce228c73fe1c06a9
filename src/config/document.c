#include "config/document.h"

#include "util/escape.h"
#include "util/map.h"
#include "util/text.h"

#include <yaml.h>

enum { MAX_DEPTH = 32, MAX_NODES = 1000000 };

struct reader {
    struct arena *arena;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file, *bytes;
    struct map anchors; /* an anchor counts once its node is whole, so aliases form no cycle */
    size_t nodes;
    struct errors *errors;
};

static struct origin origin_of(const struct reader *reader, yaml_mark_t mark)
{
    return (struct origin){reader->file, (int)mark.line + 1};
}

static const char quote_stars[] = "\nput a name that starts with '*' in quotes, as in \"*/big\"";

static bool fail_on_syntax(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        out_of_memory();
    if (parser->error == YAML_READER_ERROR) {
        yaml_mark_t mark = {0};
        mark.line = text_count(reader->bytes, parser->problem_offset, '\n');
        return fail_at(reader->errors, origin_of(reader, mark),
                       "this is not text: %s\nsave the file as UTF-8", parser->problem);
    }
    const char *context = parser->context ? parser->context : "";
    const char *hint = "";
    if (strstr(context, "alias"))
        hint = quote_stars;
    else if (strstr(parser->problem, "tab") || strstr(parser->problem, "cannot start any token"))
        hint = "\nindent with spaces, not tabs, and quote a value that starts with a symbol";
    bool unclosed = strstr(context, "quoted scalar") || strstr(context, "simple key");
    return fail_at(reader->errors,
                   origin_of(reader, unclosed ? parser->context_mark : parser->problem_mark),
                   "invalid YAML: %s%s%s%s", parser->problem, *context ? " " : "", context, hint);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_on_syntax(reader);
}

static const struct node *read_node(struct reader *reader, size_t depth);

static bool read_scalar(struct reader *reader, struct node *node)
{
    const yaml_event_t *event = &reader->event;
    node->text = arena_copy(reader->arena, (const char *)event->data.scalar.value);
    node->weight += event->data.scalar.length / 64;
    node->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
                      text_equal((const char *)event->data.scalar.tag, YAML_STR_TAG);
    bool null =
        !node->is_quoted && strings_contain(&STRINGS("", "~", "null", "Null", "NULL"), node->text);
    node->kind = null ? NODE_NULL : NODE_SCALAR;
    return strlen(node->text) == event->data.scalar.length ||
           fail_at(reader->errors, node->origin, "a value holds a NUL character");
}

/* Return the truncated_key of member, which is about to be added to a flow mapping. */
static const char *find_truncated_key(const struct node *mapping, const struct member *member)
{
    if (!mapping->members.count || member->value->kind != NODE_NULL || *member->value->text)
        return NULL;
    const struct member *previous = &mapping->members.items[mapping->members.count - 1];
    if (previous->value->kind == NODE_SCALAR && !previous->value->is_quoted)
        return previous->key;
    return previous->truncated_key;
}

static bool read_members(struct reader *reader, struct node *node, size_t depth)
{
    bool is_flow_mapping = node->kind == NODE_MAPPING &&
                           reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return true;
        struct member member = {.origin = origin_of(reader, reader->event.start_mark)};
        if (node->kind == NODE_MAPPING) {
            const struct node *key = read_node(reader, depth + 1);
            if (key && !key->text)
                return fail_at(reader->errors, member.origin,
                               "a key must be text\nput a name that starts with [ or { in quotes");
            if (!key || !advance(reader))
                return false;
            member.key = key->text;
            member.is_merge = !key->is_quoted && text_equal(key->text, "<<");
            node->weight += key->weight;
        }
        if (!(member.value = read_node(reader, depth + 1)))
            return false;
        node->weight += member.value->weight;
        if (is_flow_mapping)
            member.truncated_key = find_truncated_key(node, &member);
        PUSH(reader->arena, &node->members, member);
    }
    return false;
}

static void merge_from(struct arena *arena, struct errors *errors, struct node *node,
                       struct map *seen, const struct node *source, struct origin origin)
{
    if (source->kind != NODE_MAPPING) {
        fail_at(errors, origin, "'<<' merges only a mapping, or a list of mappings");
        return;
    }
    for (size_t i = 0; i < source->members.count; i++)
        if (map_add(arena, seen, source->members.items[i].key))
            PUSH(arena, &node->members, source->members.items[i]);
}

/* Refuses repeated keys, and replaces `<<` by the keys that the mapping does not set itself. */
static void resolve_keys(struct arena *arena, struct errors *errors, struct node *node)
{
    struct node written = *node;
    struct map seen = {0};
    void *merge_slot = NULL;
    node->members.count = 0;
    node->members.capacity = 0;
    for (size_t i = 0; i < written.members.count; i++) {
        struct member *member = &written.members.items[i];
        void **slot = member->is_merge ? &merge_slot : map_at(arena, &seen, member->key);
        const struct member *earlier = *slot;
        if (earlier && errors->count < MAX_CONFIG_ERRORS)
            fail_at(errors, member->origin, "%s is repeated; it was first set on line %d",
                    error_quote(errors, member->key), earlier->origin.line);
        else if (!earlier)
            *slot = member;
        if (!earlier && !member->is_merge)
            PUSH(arena, &node->members, *member);
    }
    const struct member *merge = merge_slot;
    if (merge && merge->value->kind != NODE_LIST)
        merge_from(arena, errors, node, &seen, merge->value, merge->origin);
    else if (merge)
        for (size_t i = 0; i < merge->value->members.count; i++)
            merge_from(arena, errors, node, &seen, merge->value->members.items[i].value,
                       merge->origin);
}

static bool count_nodes(struct reader *reader, size_t count, struct origin origin)
{
    return (reader->nodes += count) <= MAX_NODES ||
           fail_at(reader->errors, origin,
                   "with its aliases written out, the file is over the limit of %d values",
                   MAX_NODES);
}

static const struct node *read_alias(struct reader *reader, struct origin origin)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct node *node = map_get(&reader->anchors, name);
    if (!node)
        fail_at(reader->errors, origin, "the alias *%s has no complete anchor before it%s", name,
                quote_stars);
    return node && count_nodes(reader, node->weight, origin) ? node : NULL;
}

static const char *anchor_of(struct arena *arena, const yaml_event_t *event)
{
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT
                                    ? event->data.mapping_start.anchor
                                    : event->data.sequence_start.anchor;
    return arena_copy(arena, (const char *)anchor);
}

static const struct node *read_node(struct reader *reader, size_t depth)
{
    struct arena *arena = reader->arena;
    yaml_event_type_t type = reader->event.type;
    struct origin origin = origin_of(reader, reader->event.start_mark);
    if (type == YAML_ALIAS_EVENT)
        return read_alias(reader, origin);
    if (depth > MAX_DEPTH) {
        fail_at(reader->errors, origin, "the file nests deeper than the limit of %d levels",
                MAX_DEPTH);
        return NULL;
    }
    const char *anchor = anchor_of(arena, &reader->event);
    struct node *node = NEW(arena, struct node, 1);
    *node = (struct node){.kind = type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_LIST,
                          .origin = origin,
                          .weight = 1};
    if (!count_nodes(reader, 1, origin) ||
        !(type == YAML_SCALAR_EVENT ? read_scalar(reader, node)
                                    : read_members(reader, node, depth)))
        return NULL;
    if (node->kind == NODE_MAPPING)
        resolve_keys(arena, reader->errors, node);
    if (anchor)
        *map_at(arena, &reader->anchors, anchor) = node;
    return node;
}

static const struct node *read_stream(struct reader *reader)
{
    static const struct node empty = {.kind = NODE_NULL, .text = ""};
    const struct node *root = &empty;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct origin origin = origin_of(reader, reader->event.start_mark);
        const struct node *document = advance(reader) ? read_node(reader, 0) : NULL;
        if (!document)
            return NULL;
        if (root->kind == NODE_NULL)
            root = document;
        else if (document->kind != NODE_NULL)
            fail_at(reader->errors, origin,
                    "a second YAML document starts here; remove the '---' to join the two");
    }
    return NULL;
}

const struct node *document_parse(struct arena *arena, const char *file, const char *bytes,
                                  size_t size, struct errors *errors)
{
    struct reader reader = {.arena = arena, .file = file, .bytes = bytes, .errors = errors};
    if (!yaml_parser_initialize(&reader.parser))
        out_of_memory();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, size);
    const struct node *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}
