#include "support/build.h"

const char *errors_text(const struct errors *errors)
{
    struct strings lines = {0};
    for (size_t i = 0; i < errors->count; i++)
        PUSH(heap, &lines, error_text(heap, &errors->items[i]));
    return strings_join(heap, &lines, "\n");
}

static const char *parse(struct config *config, const char *yaml)
{
    struct errors errors = {.arena = heap};
    config_parse(heap, config, "c.yaml", yaml, strlen(yaml), &errors);
    config_finish(heap, config, &errors);
    return errors_text(&errors);
}

const struct config *config_of(const char *yaml)
{
    struct config *config = NEW(heap, struct config, 1);
    ck_assert_str_eq(parse(config, yaml), "");
    return config;
}

const char *errors_of(const char *yaml)
{
    return parse(&(struct config){0}, yaml);
}

struct comparison *changed(const char *name, double time_ns, double change, double lower,
                           double upper)
{
    struct comparison *comparison = NEW(heap, struct comparison, 1);
    double baseline_ns = time_ns / (1 + change / 100);
    *comparison = comparison_new(name, EVIDENCE_COMPARED, NULL);
    for (enum statistic s = 0; s < STATISTIC_COUNT; s++)
        comparison->by[s] = (struct reading){.value = {time_ns, time_ns, time_ns},
                                             .baseline = {baseline_ns, baseline_ns, baseline_ns},
                                             .change_percent = {change, lower, upper},
                                             .statistic = s};
    return comparison;
}

struct row judged(const char *yaml, const struct comparison *comparison)
{
    const struct policy *policy = &config_of(yaml)->policy;
    struct matcher matcher = matcher_new(heap, policy);
    struct limits limits = matcher_limits(&matcher, comparison);
    struct standard standard = standard_for(policy, REPORT_CHECK, TODAY);
    return judge(heap, comparison, &limits, &standard);
}

struct report gated(const char *yaml, const char *names)
{
    struct strings list = text_split(heap, names, strlen(names), ' ');
    struct comparisons benchmarks = {0};
    struct report report = {.errors.arena = heap, .provenance = provenance_unknown()};
    for (size_t i = 0; i < list.count; i++)
        PUSH(heap, &benchmarks, *changed(list.items[i], 1000, 0, -1, 1));
    report_judge(heap, &report, &benchmarks,
                 &(struct gate){.policy = &config_of(yaml)->policy, .today = TODAY});
    return report;
}
