/* Each format, read by a program that users would read it with, on the hardest names. */
#include "support/shell.h"

#include <unistd.h>

/* The names as Criterion itself recorded them, and as a report shows them where a control
 * character cannot stand. */
static const char true_names[] =
    "cat target/criterion/*/new/benchmark.json | jq -cs 'map(.full_id) | sort'";
#define VISIBLE "map(gsub(\"\\u001b\"; \"\\\\x1b\"))"

static void expect_names(const char *format, const char *reader, const char *adjustment)
{
    use_tree("odd");
    const char *wanted = SH("%s | jq -c '%s | sort'", true_names, adjustment);
    EXPECT(1, "critgate --output %s=report", format);
    ck_assert_str_eq(SH("(%s) | jq -cs sort", reader), wanted);
}

TEST(jq_reads_every_json_format)
{
    expect_names("json", "jq '.benchmarks[].name' report", ".");
    expect_names("ndjson", "jq .name report", ".");
    expect_names("bmf",
                 "jq 'to_entries[] | select(.value.latency | .lower_value < .value and .value < "
                 ".upper_value) | .key' report",
                 ".");
    expect_names("action-benchmark",
                 "jq '.[] | select(.unit == \"ns\" and .value > 1499 and (.range | type) == "
                 "\"string\") | .name' report",
                 ".");
}

TEST(sqlite_reads_the_csv)
{
    expect_names("csv",
                 "sqlite3 -json :memory: '.import --csv report t' \"select name from t where "
                 "status = 'fail'\" | jq '.[].name'",
                 VISIBLE " | map(sub(\"^(?<c>[=@])\"; \"\\u0027\" + .c))");
}

static const char *each_match(const char *options, const char *path)
{
    return TEXT("for i in $(seq $(xmllint %s --xpath 'count(%s)' page)); do xmllint %s --xpath "
                "\"string((%s)[$i])\" page | jq -Rs 'rtrimstr(\"\\n\")'; done",
                options, path, options, path);
}

TEST(xmllint_reads_the_junit)
{
    expect_names("junit", TEXT("cp report page; %s", each_match("", "//testcase[failure]/@name")),
                 VISIBLE);
}

TEST(githubs_markdown_renderer_shows_names_as_code)
{
    expect_names("markdown",
                 TEXT("(echo '<r>'; cmark-gfm --unsafe -e table -e autolink -e strikethrough "
                      "report; echo '</r>') >page; %s",
                      each_match("", "//tr/td[2]/code")),
                 VISIBLE " | map(gsub(\"\\n\"; \"\\\\n\") | sub(\"^#\"; \"\\\\x23\"))");
}

static const char *chromium(void)
{
    return TEXT("chromium --headless --disable-gpu --disable-background-networking "
                "--disable-component-update --no-first-run "
                "--user-data-dir=profile %s --dump-dom",
                geteuid() == 0 ? "--no-sandbox" : "");
}

TEST(chromium_shows_names_as_text_and_sorts_and_filters)
{
    expect_names("html",
                 TEXT("cp report r.html; %s r.html >page 2>log; %s", chromium(),
                      each_match("--html --nowarning 2>log", "//tbody/tr/td[2]/text()")),
                 VISIBLE " | map(gsub(\"\\n\"; \"\\\\n\"))");
    SH("! grep -E 'https?:|src=|href=|url\\(' report");
    use_tree("demo");
    EXPECT(1, "critgate --output html=r.html");
    put("drive",
        "<script>document.querySelectorAll('th')[2].click();filter.value='PARSE';filter.oninput();"
        "document.title=[...document.querySelectorAll('tbody tr:not([hidden]) "
        ".n')].map(c=>c.firstChild.data)</script>");
    SH("cat drive >>r.html; %s r.html | grep '<title>'", chromium());
    SAYS("<title>parse/toml,parse/json</title>");
}

TEST(the_schema_holds_for_old_and_new_records_and_refuses_others)
{
    const char *validate = "/usr/bin/env jsonschema \"$ROOT/docs/record.schema.json\" -i";
    use_tree("odd");
    put("a.txt", "a\t1\tbytes\nb\t1\tpanic\n");
    put("critgate.yaml", "record: r\n");
    start_repository();
    SH("cp \"$(command -v standin)\" a; critgate || true; critgate --nope || true; critgate run "
       "--base-exe a --head-exe a --shard 1/1 || true; "
       "echo 'commands: {c: {run: \"true\"}}' >>critgate.yaml; critgate --dir "
       "\"$ROOT/fixtures/trees/quick\" || true; "
       "rm Cargo.toml; critgate run --base HEAD || true; test $(ls r | grep -c .) = 5");
    SH("for record in r/* \"$ROOT\"/fixtures/records/*.json; do %s \"$record\"; done", validate);
    EXPECT(1, "jq '.benchmarks[0].extra = 1' \"$ROOT/fixtures/records/v1-run.json\" >bad; %s bad",
           validate);
}
