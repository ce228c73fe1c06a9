#include "criterion/change.h"

#include "util/text.h"

/* Criterion writes `change` after `new`; this allows for coarse clocks and for copying. */
static const double slack_s = 2;
/* A change equals head / baseline - 1 to rounding, or to four places after another tool's. */
static const double exact = 1e-9, rounded = 1e-4;

bool change_is_current(const struct benchmark_folder *folder)
{
    const struct snapshot *change = folder->change;
    /* A file that could not be opened has no time, and so nothing shows it to be old. */
    return change && !change->is_empty &&
           !(folder->latest && change->modified_s > 0 &&
             change->modified_s < folder->latest->modified_s - slack_s);
}

bool snapshot_is_copy(const struct snapshot *saved, const struct snapshot *head)
{
    /* A count of instructions repeats exactly, and then only its age tells an earlier run. */
    bool earlier = !interval_identifies_run(head->by[STATISTIC_MEAN]) &&
                   saved->modified_s < head->modified_s - slack_s;
    return snapshot_equal(saved, head) && !earlier;
}

bool snapshot_same_benchmark(const struct snapshot *a, const struct snapshot *b)
{
    return !a->identity || !b->identity || text_equal(a->identity->name, b->identity->name);
}

/* The saved baseline against which `head` best gives the change, or NULL. */
static const struct snapshot *baseline_of(const struct benchmark_folder *folder,
                                          const struct snapshot *head, double tolerance)
{
    const struct snapshot *best = NULL;
    for (const struct snapshot *saved = folder->saved; saved; saved = saved->next) {
        double ratio = head->by[STATISTIC_MEAN].estimate / saved->by[STATISTIC_MEAN].estimate;
        double miss = fabs(ratio - 1 - folder->change->by[STATISTIC_MEAN].estimate);
        if (saved != head && !saved->flaw && miss <= tolerance && !snapshot_is_copy(saved, head)) {
            best = saved;
            tolerance = miss;
        }
    }
    return best;
}

/* The head is `new`, or a baseline that --load-baseline read. */
static bool find_pair(const struct benchmark_folder *folder, double tolerance,
                      struct change_claim *claim)
{
    claim->head = folder->latest;
    if (claim->head && (claim->baseline = baseline_of(folder, claim->head, tolerance)))
        return true;
    for (claim->head = folder->saved; claim->head; claim->head = claim->head->next)
        if (!claim->head->flaw && (claim->baseline = baseline_of(folder, claim->head, tolerance)))
            return true;
    return false;
}

static bool find_overwritten(const struct benchmark_folder *folder, struct change_claim *claim)
{
    for (const struct snapshot *saved = folder->saved; saved && folder->latest; saved = saved->next)
        if (snapshot_is_copy(saved, folder->latest)) {
            *claim = (struct change_claim){folder->latest, saved, true};
            return true;
        }
    return false;
}

struct change_claim change_identify(const struct benchmark_folder *folder)
{
    struct change_claim none = {0}, claim = {0};
    if (!change_is_current(folder) || folder->change->flaw)
        return none;
    if (!folder->saved)
        return (struct change_claim){.head = folder->latest};
    if (!find_pair(folder, exact, &claim) && !find_overwritten(folder, &claim) &&
        !find_pair(folder, rounded, &claim))
        return none;
    if (!snapshot_same_benchmark(claim.head, claim.baseline))
        claim.head = NULL;
    return claim;
}
