#include "formats/formats.h"

#include "util/text.h"

static const struct format formats[] = {
    {"table", table_report, table_trends, NULL},
    {"plain", plain_report, plain_trends, plain_lint},
    {"markdown", markdown_report, markdown_trends, NULL},
    {"html", html_report, html_trends, NULL},
    {"json", json_report, json_trends, json_lint},
    {"ndjson", ndjson_report, ndjson_trends, NULL},
    {"csv", csv_report, csv_trends, NULL},
    {"junit", junit_report, NULL, NULL},
    {"github", github_report, NULL, github_lint},
    {"bmf", bmf_report, NULL, NULL},
    {"action-benchmark", action_benchmark_report, NULL, NULL},
    {"folded", folded_report, folded_trends, NULL},
};

static bool serves(const struct format *format, enum document_kind kind)
{
    return kind == DOCUMENT_REPORT ||
           (kind == DOCUMENT_TRENDS ? format->trends != NULL : format->lint != NULL);
}

const struct format *format_named(enum document_kind kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equal(formats[i].name, name) && serves(&formats[i], kind))
            return &formats[i];
    return NULL;
}

struct strings format_names(struct arena *arena, enum document_kind kind)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (serves(&formats[i], kind))
            PUSH(arena, &names, formats[i].name);
    return names;
}
