/* A suggested config is pasted just as its comments say, and must then make the gate green. */
#include "support/shell.h"

#include "util/escape.h"
#include "util/file.h"
#include "util/map.h"

#include <yaml.h>

static const char *format_node(yaml_document_t *document, const yaml_node_t *node)
{
    if (node->type == YAML_SCALAR_NODE) {
        const char *value = (const char *)node->data.scalar.value;
        bool is_plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        return is_plain ? value : escape_text(heap, ESCAPE_YAML, value);
    }
    struct strings parts = {0};
    if (node->type == YAML_SEQUENCE_NODE) {
        for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
             item++)
            PUSH(heap, &parts, format_node(document, yaml_document_get_node(document, *item)));
        return TEXT("[%s]", strings_join(heap, &parts, ", "));
    }
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++)
        PUSH(heap, &parts,
             TEXT("%s: %s", format_node(document, yaml_document_get_node(document, pair->key)),
                  format_node(document, yaml_document_get_node(document, pair->value))));
    return TEXT("{%s}", strings_join(heap, &parts, ", "));
}

struct merged_config {
    struct strings top_lines, entries;
    struct map entry_names;
};

/* Add the keys of the YAML text to merged, skipping entries whose names merged already has. */
static void merge_yaml(struct merged_config *merged, const char *text)
{
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    ck_assert(yaml_parser_load(&parser, &document));
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    for (yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *key = format_node(&document, yaml_document_get_node(&document, pair->key));
        const yaml_node_t *value = yaml_document_get_node(&document, pair->value);
        if (!text_equal(key, "benchmarks")) {
            PUSH(heap, &merged->top_lines, TEXT("%s: %s\n", key, format_node(&document, value)));
            continue;
        }
        if (value->type != YAML_MAPPING_NODE)
            continue;
        for (yaml_node_pair_t *entry = value->data.mapping.pairs.start;
             entry < value->data.mapping.pairs.top; entry++) {
            const yaml_node_t *name_node = yaml_document_get_node(&document, entry->key);
            const char *name = TEXT("%s", (const char *)name_node->data.scalar.value);
            if (!map_get(&merged->entry_names, name))
                PUSH(heap, &merged->entries,
                     TEXT("  ? %s\n  : %s\n", format_node(&document, name_node),
                          format_node(&document, yaml_document_get_node(&document, entry->value))));
            map_add(heap, &merged->entry_names, name);
        }
    }
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
}

/* Return config after following the instruction in the first comment of suggestion. */
static const char *apply_suggestion(const char *config, const char *suggestion)
{
    if (strstr(suggestion, "# Save this"))
        return suggestion;
    ASSERT_HAS(suggestion, "# Add each entry to critgate.yaml, replacing any entry with its name.");
    struct merged_config merged = {0};
    merge_yaml(&merged, suggestion);
    merge_yaml(&merged, config);
    return TEXT("%sbenchmarks:\n%s", strings_join(heap, &merged.top_lines, ""),
                strings_join(heap, &merged.entries, ""));
}

/* Returns the new config. */
static const char *assert_cures(const char *command, const char *config)
{
    file_remove("critgate.yaml");
    if (*config)
        put("critgate.yaml", config);
    EXPECT(1, "critgate %s --format json", command);
    const char *cured = apply_suggestion(config, json_text_at(printed_json(), "suggested_config"));
    put("critgate.yaml", cured);
    SH("critgate %s --format json", command);
    ck_assert_ptr_null(json_text_at(printed_json(), "suggested_config"));
    return cured;
}

TEST(the_suggestion_merges_with_a_config_of_any_shape)
{
    static const char *const configs[] = {
        "",
        "regression_limit: 1%\n",
        "benchmarks:\n# none yet\nregression_limit: 8%\n",
        "benchmarks: {}\n",
        "benchmarks: # limits\r\n    parse/toml:\r\n        min_change: 7ns\r\nregression_limit: "
        "8%\r\n",
        "benchmarks:\n  parse/json:\n    min_change: 7ns\n    absolute_limit: 1us\n  parse/toml: "
        "{absolute_limit: 1}\n",
        "benchmarks:\n  parse/json:\n    waiver: {up_to: 90%, until: 2001-01-01}\n    min_change: "
        "7ns\n",
        "benchmarks: {parse/json: {regression_limit: 2%},\n  parse/toml: {min_change: 7ns}}\n",
        "benchmarks:\n  parse/json: &same {min_change: 7ns}\n  parse/toml: *same\n",
        "benchmarks:\n  \"*\": {absolute_limit: 1ns}\n  parse/*: {min_throughput: 9 GiB/s, "
        "min_change: 7ns}\n",
        "fail_on: [inconclusive]\n"};
    use_tree("demo");
    for (size_t i = 0; i < COUNT_OF(configs); i++)
        ck_assert_int_eq(!strstr(assert_cures("check", configs[i]), "7ns"),
                         !strstr(configs[i], "7ns"));
}

TEST(any_name_round_trips_from_the_json_and_from_the_terminal)
{
    use_tree("odd");
    put_benchmark("star", 1000, 50, 49, 51);
    put("target/criterion/star/new/benchmark.json", "{\"full_id\":\"*a* \\\"b\\\\\"}");
    assert_cures("check", "");
    SH(": >critgate.yaml; critgate | sed -n '/^# Add each entry/,$p' >new; mv new "
       "critgate.yaml; "
       "critgate");
}

TEST(a_record_judged_again_gets_a_suggestion)
{
    assert_cures("report \"$ROOT/fixtures/records/v1-run.json\" --config critgate.yaml",
                 "regression_limit: 1%\n");
    EXPECT(1, "critgate report \"$ROOT/fixtures/records/v1-run.json\" --regression-limit 1");
    SAYS("# Add each entry to ");
}

TEST(a_limit_that_the_file_cannot_outrank_is_named)
{
    use_tree("demo");
    put("critgate.local.yaml", "benchmarks:\n  parse/json: {absolute_limit: 1us}\n");
    EXPECT(1, "critgate --absolute-limit parse/toml=1us");
    SAYS("# critgate.local.yaml:2 wins over this, so there change the absolute_limit of "
         "'parse/json' to 543us\n");
    SAYS("# --absolute-limit wins over this, so there change the absolute_limit of 'parse/toml' to "
         "95.9us\n");
}

TEST(every_format_for_people_shows_the_suggestion)
{
    static const char *const formats[] = {"table", "plain", "markdown", "html"};
    use_tree("demo");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        EXPECT(1, "critgate --format %s", formats[i]);
        SAYS("waiver: {up_to: 32%, until: 2");
    }
}

TEST(a_run_with_a_slower_time_and_a_broken_absolute_limit_turns_green)
{
    SH("for side in base head; do cp \"$(command -v standin)\" $side; done");
    put("base.txt", "a\t100\n");
    put("head.txt", "a\t150\n");
    ASSERT_HAS(assert_cures("run --base-exe base --head-exe head",
                            "benchmarks:\n  a: {absolute_limit: 120}\n"),
               "absolute_limit: 151ns");
}
