/* The docs' examples. A `console` block runs on the demo results and must print what it shows, a
 * `yaml` block that is not a workflow must be a valid config, and every other critgate command
 * must have real flags. */
#include "support/shell.h"

#include "gate/keys.h"
#include "util/file.h"

#include <stdlib.h>

static void run_transcript(const char *block)
{
    use_tree("demo");
    SH("rm -f critgate.yaml; cp \"$ROOT/config.yaml\" .");
    for (const char *at = block, *next; at; at = next ? next + 1 : NULL) {
        const char *shown = strchr(at, '\n') + 1;
        next = strstr(at, "\n$ ");
        shell_status(TEXT("exec 2>&1; export COLUMNS=80; %.*s", (int)(shown - at - 2), at + 2));
        ck_assert_str_eq(out, next ? arena_slice(heap, shown, (size_t)(next + 1 - shown)) : shown);
    }
}

static size_t check_block(const char *language, const char *block)
{
    struct strings lines = text_lines(heap, block);
    if (text_equal(language, "console")) {
        run_transcript(block);
    } else if (text_equal(language, "yaml") && !strstr(block, "steps:")) {
        put("example.yaml", block);
        SH("critgate lint --syntax-only --config example.yaml");
    } else {
        for (size_t i = 0; i < lines.count; i++)
            if (text_starts(text_trim(heap, lines.items[i]), "critgate "))
                assert_flags_parse(lines.items[i]);
    }
    return 1;
}

TEST(the_docs_examples_work)
{
    struct strings pages = text_lines(heap, SH("ls \"$ROOT/README.md\" \"$ROOT\"/docs/*.md"));
    size_t blocks = 0;
    for (size_t i = 0; i < pages.count; i++)
        for (const char *at = file_text(heap, pages.items[i]), *end; (at = strstr(at, "\n```"));
             at = end + 4) {
            const char *body = strchr(at + 1, '\n') + 1;
            end = strstr(body - 1, "\n```");
            ck_assert_ptr_nonnull(end);
            blocks += check_block(arena_slice(heap, at + 4, (size_t)(body - at - 5)),
                                  arena_slice(heap, body, (size_t)(end + 1 - body)));
        }
    ck_assert_uint_gt(blocks, 15);
}

TEST(the_config_page_has_every_key)
{
    const char *page = file_text(heap, TEXT("%s/docs/config.md", getenv("ROOT")));
    for (size_t key = 0; key < KEY_COUNT; key++)
        ASSERT_HAS(page, TEXT("| `%s`", key_table[key].name));
}
