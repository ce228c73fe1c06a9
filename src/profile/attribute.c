/* Each sample has one owner: the innermost function on its stack that the diff touches, or failing
 * that the innermost of the project's. So a helper that is merely called more often is charged to
 * the function that now calls it. Owners go by name, so that both sides are divided alike. */
#include "profile/attribute.h"

#include "util/map.h"
#include "util/text.h"

#include <math.h>

enum { BLOCKS = 16 };
/* The chance that sampling error alone blames any function. */
#define FALSE_BLAME 0.01
/* Two processes of one executable differ by about this much, however long they are sampled. */
#define DRIFT 0.03
/* A cause is at least this much of the base's time, and this much of the slowdown. */
#define LEAST_OF_TIME 0.01
#define LEAST_OF_GROWTH 0.05

struct function {
    const char *name;
    struct place edit;                  /* a changed line; no file if there is none */
    double weights[SIDE_COUNT][BLOCKS]; /* of the samples that it owns, by when they were taken */
};
struct functions LIST_OF(struct function *);

struct owner {
    const struct function *function; /* NULL if the stack has none of the project's */
    size_t index;                    /* on the stack */
};

struct study {
    struct arena *arena;
    const struct evidence *evidence;
    struct map by_name;
    struct functions functions;
    struct owner *owners[SIDE_COUNT]; /* one for each sample */
    struct function everything, libraries;
};

static struct function *function_named(struct study *study, const char *name)
{
    void **slot = map_at(study->arena, &study->by_name, name);
    if (!*slot) {
        struct function *function = *slot = NEW(study->arena, struct function, 1);
        function->name = name;
        PUSH(study->arena, &study->functions, function);
    }
    return *slot;
}

static struct line_ranges edits_around(const struct study *study, struct place place)
{
    return study->evidence->edits_around(study->evidence->context, place);
}

static void look_for_edit(const struct study *study, struct function *function, struct place place)
{
    if (function->edit.file)
        return;
    struct line_ranges edits = edits_around(study, place);
    if (edits.count)
        function->edit = (struct place){place.file, edits.items[0].first};
}

static void find_edits(struct study *study)
{
    const struct samples *head = &study->evidence->sides[SIDE_HEAD].samples;
    for (size_t i = 0; i < head->count; i++)
        for (size_t k = 0; k < head->items[i].depth; k++) {
            const struct site *site = head->items[i].sites[k];
            if (!site_in_project(site))
                continue;
            struct function *function = function_named(study, site->function);
            look_for_edit(study, function, site->declared);
            look_for_edit(study, function, site->at);
        }
}

/* The closure given to Criterion shares its function with other benchmarks, so an edit to that
 * function says nothing of this one. */
static bool is_routine(const struct sample *sample, size_t index)
{
    return index == 0 && !sample->in_worker && sample->sites[0]->closure;
}

static struct function *find_owner(struct study *study, const struct sample *sample, size_t *index)
{
    struct function *innermost = NULL;
    for (size_t i = sample->depth; i-- > 0;) {
        if (!site_in_project(sample->sites[i]))
            continue;
        struct function *function = function_named(study, sample->sites[i]->function);
        if (function->edit.file && !is_routine(sample, i)) {
            *index = i;
            return function;
        }
        if (!innermost) {
            innermost = function;
            *index = i;
        }
    }
    return innermost;
}

static void charge_owners(struct study *study, size_t side)
{
    const struct samples *samples = &study->evidence->sides[side].samples;
    study->owners[side] = NEW(study->arena, struct owner, samples->count);
    for (size_t i = 0; i < samples->count; i++) {
        const struct sample *sample = &samples->items[i];
        struct function *function = find_owner(study, sample, &study->owners[side][i].index);
        size_t block = sample->tick * BLOCKS / samples->ticks;
        study->owners[side][i].function = function;
        (function ? function : &study->libraries)->weights[side][block] += sample->weight;
        study->everything.weights[side][block] += sample->weight;
    }
}

static double share_of(const struct study *study, const struct function *function, size_t side)
{
    double weight = 0;
    for (size_t block = 0; block < BLOCKS; block++)
        weight += function->weights[side][block];
    return weight / study->evidence->sides[side].samples.weight;
}

static double time_ns(const struct study *study, const struct function *function, size_t side)
{
    return share_of(study, function, side) * study->evidence->sides[side].ns;
}

/* Samples close in time are alike on a busy machine, so the spread between blocks of them counts
 * whenever it is wider than that of independent draws. */
static double variance_of(const struct study *study, const struct function *function, size_t side)
{
    const struct sampled *sampled = &study->evidence->sides[side];
    double share = share_of(study, function, side), ticks = (double)sampled->samples.ticks;
    double cautious = (share * ticks + 2) / (ticks + 4), between = 0;
    for (size_t block = 0; block < BLOCKS; block++) {
        double off =
            function->weights[side][block] - share * study->everything.weights[side][block];
        between += pow(off / sampled->samples.weight, 2) * BLOCKS / (BLOCKS - 1);
    }
    return fmax(cautious * (1 - cautious) / ticks, between) * sampled->ns * sampled->ns;
}

static bool surely_grew(const struct study *study, const struct function *function)
{
    const struct evidence *evidence = study->evidence;
    double whole_ns = evidence->sides[SIDE_BASE].ns, base_ns = time_ns(study, function, SIDE_BASE);
    double growth_ns = time_ns(study, function, SIDE_HEAD) - base_ns;
    /* A normal tail is under exp(-z * z / 2), and each function gets its part of the chance. */
    double z = sqrt(2 * log((double)(study->functions.count + 1) / FALSE_BLAME));
    double error_ns =
        sqrt(variance_of(study, function, SIDE_BASE) + variance_of(study, function, SIDE_HEAD));
    return growth_ns > z * error_ns + (DRIFT + evidence->noise_percent / 100) * base_ns &&
           growth_ns >= LEAST_OF_TIME * whole_ns &&
           growth_ns >= LEAST_OF_GROWTH * (evidence->sides[SIDE_HEAD].ns - whole_ns);
}

/* Some of a function's samples, which have a key in common. */
struct group {
    const struct sample *sample; /* one of them, and its owner's place on the stack */
    size_t index;
    double ns;
};
/* NULL leaves the sample out. */
typedef const char *group_key(const struct study *study, const struct sample *sample, size_t index);

/* The group with the most time on the head, less its time on the base if `by_growth`. */
static struct group largest_group(const struct study *study, const struct function *function,
                                  group_key *key_of, bool by_growth)
{
    struct map groups = {0};
    struct group largest = {.ns = -INFINITY};
    for (size_t side = by_growth ? SIDE_BASE : SIDE_HEAD; side < SIDE_COUNT; side++) {
        const struct sampled *sampled = &study->evidence->sides[side];
        for (size_t i = 0; i < sampled->samples.count; i++) {
            const struct sample *sample = &sampled->samples.items[i];
            struct owner owner = study->owners[side][i];
            const char *key =
                owner.function == function ? key_of(study, sample, owner.index) : NULL;
            if (!key)
                continue;
            void **slot = map_at(study->arena, &groups, key);
            struct group *group = *slot = *slot ? *slot : NEW(study->arena, struct group, 1);
            double ns = group->ns + (side == SIDE_HEAD ? 1 : -1) * sample_ns(sampled, sample);
            *group = (struct group){sample, owner.index, ns};
            if (side == SIDE_HEAD && ns > largest.ns)
                largest = *group;
        }
    }
    return largest;
}

static struct strings callers_of(struct arena *arena, const struct sample *sample, size_t index)
{
    struct strings callers = {0};
    for (size_t i = index; i-- > 0 && callers.count < MAX_CALLERS;) {
        const char *name = sample->sites[i]->function;
        if (site_in_project(sample->sites[i]) && !strings_contain(&callers, name) &&
            !text_equal(name, sample->sites[index]->function))
            PUSH(arena, &callers, name);
    }
    return callers;
}

static const char *by_callers(const struct study *study, const struct sample *sample, size_t index)
{
    struct strings callers = callers_of(study->arena, sample, index);
    return strings_join(study->arena, &callers, "\n");
}

static const char *by_helper(const struct study *study, const struct sample *sample, size_t index)
{
    (void)study;
    for (size_t i = sample->depth - 1; i > index; i--)
        if (site_in_project(sample->sites[i]))
            return sample->sites[i]->function;
    return NULL;
}

static const char *by_line(const struct study *study, const struct sample *sample, size_t index)
{
    struct place at = sample->sites[index]->at;
    return arena_printf(study->arena, "%d %s", at.line, at.file);
}

static const char *by_changed_line(const struct study *study, const struct sample *sample,
                                   size_t index)
{
    struct place at = sample->sites[index]->at;
    struct line_ranges edits = edits_around(study, at);
    return ranges_hold(&edits, at.line) ? by_line(study, sample, index) : NULL;
}

static struct cause describe(const struct study *study, const struct function *function)
{
    bool changed = function->edit.file != NULL;
    struct group line = largest_group(study, function, changed ? by_changed_line : by_line, false);
    struct group path = largest_group(study, function, by_callers, true);
    struct group helper = largest_group(study, function, by_helper, true);
    struct place place = line.sample ? line.sample->sites[line.index]->at : function->edit;
    struct cause cause = {.function = function->name,
                          .file = place.file,
                          .line = place.line,
                          .base_ns = time_ns(study, function, SIDE_BASE),
                          .head_ns = time_ns(study, function, SIDE_HEAD),
                          .changed = changed};
    if (path.sample)
        cause.callers = callers_of(study->arena, path.sample, path.index);
    if (helper.sample && helper.ns > (cause.head_ns - cause.base_ns) / 2)
        cause.spent_in = by_helper(study, helper.sample, helper.index);
    return cause;
}

static int by_growth(const void *a, const void *b)
{
    const struct cause *x = a, *y = b;
    double more_ns = (x->head_ns - x->base_ns) - (y->head_ns - y->base_ns);
    return (more_ns < 0) - (more_ns > 0);
}

static struct causes find_causes(const struct study *study)
{
    struct causes causes = {0};
    for (size_t i = 0; i < study->functions.count; i++)
        if (surely_grew(study, study->functions.items[i]))
            PUSH(study->arena, &causes, describe(study, study->functions.items[i]));
    SORT(&causes, by_growth);
    causes.count = causes.count < MAX_CAUSES ? causes.count : MAX_CAUSES;
    return causes;
}

static const char *why_none(const struct study *study)
{
    if (!study->functions.count)
        return "no sample was in a function of the project's that has debug information";
    if (surely_grew(study, &study->libraries))
        return "the extra time is outside the project's functions";
    return "no function's growth stands above the sampling error";
}

struct explanation attribute(struct arena *arena, const struct evidence *evidence)
{
    struct explanation explanation = {.base_ns = evidence->sides[SIDE_BASE].ns,
                                      .head_ns = evidence->sides[SIDE_HEAD].ns};
    if (explanation.head_ns <= explanation.base_ns * (1 + evidence->noise_percent / 100)) {
        explanation.why_none = "the head is not measurably slower";
        return explanation;
    }
    struct study study = {.arena = arena, .evidence = evidence};
    find_edits(&study);
    charge_owners(&study, SIDE_BASE);
    charge_owners(&study, SIDE_HEAD);
    explanation.causes = find_causes(&study);
    explanation.why_none = explanation.causes.count ? NULL : why_none(&study);
    return explanation;
}
