/* The TOML reader and writer. */
#include "support/test.h"

#include "cargo/toml.h"

static const char *parse_to_json(const char *text)
{
    const json_t *table = toml_parse(heap, text);
    return table ? json_dumps(table, JSON_COMPACT) : "invalid";
}

static const char *const documents[][2] = {
    {"\xef\xbb\xbf# [a]\r\n[ a . \"b.c\" ] # ]\r\nd.e = 'x\\y'\r\n",
     "{\"a\":{\"b.c\":{\"d\":{\"e\":\"x\\\\y\"}}}}"},
    {"[[b]]\nn = 1\n[b.t]\nk = true\n[[b]]\nn = -2 # two",
     "{\"b\":[{\"n\":1,\"t\":{\"k\":true}},{\"n\":-2}]}"},
    {"a = [\n 'x', # ]\n {k = [], j.i = false,\n},\n]",
     "{\"a\":[\"x\",{\"k\":[],\"j\":{\"i\":false}}]}"},
    {"a = \"\"\"\n[workspace]\\\n   \\u00e9\\x41\"\"\"\"\nb = ''\nc = '''\\'''",
     "{\"a\":\"[workspace]\xc3\xa9"
     "A\\\"\",\"b\":\"\",\"c\":\"\\\\\"}"},
    {"a = 1979-05-27 07:32:00Z", "{\"a\":\"1979-05-27 07:32:00Z\"}"},
    {"", "{}"},
};

TEST(every_spelling_of_a_key_or_value_is_parsed_and_survives_formatting)
{
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        ck_assert_str_eq(parse_to_json(documents[i][0]), documents[i][1]);
        ck_assert_str_eq(parse_to_json(toml_format(heap, toml_parse(heap, documents[i][0]))),
                         documents[i][1]);
    }
    ck_assert_str_eq(json_string_value(toml_get(toml_parse(heap, "a = {b.c = 'd'}"), "a.b.c")),
                     "d");
    ck_assert_ptr_null(toml_get(NULL, "a.b"));
}

TEST(malformed_or_deeply_nested_toml_is_rejected)
{
    static const char *const texts[] = {"a",           "a =",    "a = 'x",     "a = [1",
                                        "a = {b}",     "[a",     "a = 1\n[a]", "a = \"\\q\"",
                                        "a = \"\\u12", "a = [,]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_str_eq(parse_to_json(texts[i]), "invalid");
    char *nested = TEXT("a = %*s", 100000, "");
    memset(nested + 4, '[', 100000);
    ck_assert_str_eq(parse_to_json(nested), "invalid");
}
