#include "criterion/snapshot.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

#define MAX_RESULT_BYTES MIB
/* Nine samples take fewer bytes than this, so a larger sample.json need not be read. */
enum { FEW_SAMPLES_BYTES = 512 };

/* One folder as it is being read. */
struct visit {
    struct snapshot_reader *reader;
    int folder;
    const char *name;
    struct snapshot *snapshot;
};

static struct file read_part(const struct visit *visit, const char *part)
{
    struct arena *scratch = visit->reader->scratch;
    return file_read_at(scratch, visit->folder, path_join(scratch, visit->name, part),
                        MAX_RESULT_BYTES);
}

/* Its date is needed only in place of the estimates'. */
static struct file read_identity(const struct visit *visit, const struct file *estimates)
{
    struct arena *scratch = visit->reader->scratch;
    return (estimates->modified_s > 0 ? file_read_undated : file_read_at)(
        scratch, visit->folder, path_join(scratch, visit->name, "benchmark.json"),
        MAX_RESULT_BYTES);
}

static void blame(const struct visit *visit, const char *part, const char *flaw)
{
    struct snapshot *snapshot = visit->snapshot;
    if (flaw && !snapshot->flaw)
        snapshot->flaw =
            arena_printf(visit->reader->arena, "%s/%s %s",
                         path_shown(visit->reader->scratch, snapshot->path), part, flaw);
}

static bool same_content(const struct file *a, const struct file *b)
{
    return a->bytes && b->bytes && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static json_t *parse(const struct visit *visit, const struct file *file, const char **flaw)
{
    *flaw = file->flaw;
    return file->flaw ? NULL : json_parse(visit->reader->scratch, file->bytes, file->size, flaw);
}

static void take_estimates(const struct visit *visit, const struct file *file)
{
    const struct snapshot_reader *reader = visit->reader;
    if (reader->first && same_content(file, &reader->estimates)) {
        memcpy(visit->snapshot->by, reader->first->by, sizeof reader->first->by);
        return;
    }
    const char *flaw = file->flaw;
    if (flaw)
        schema_estimates(NULL, visit->snapshot->by);
    else
        flaw = schema_read_estimates(reader->scratch, file->bytes, file->size, visit->snapshot->by);
    blame(visit, "estimates.json", flaw);
}

static void take_identity(const struct visit *visit, const struct file *file)
{
    const struct snapshot_reader *reader = visit->reader;
    visit->snapshot->has_identity_file = !file->missing;
    if (file->missing)
        return;
    if (reader->first && same_content(file, &reader->benchmark)) {
        visit->snapshot->identity = reader->first->identity;
        return;
    }
    const char *flaw;
    const json_t *benchmark = parse(visit, file, &flaw);
    if (benchmark)
        visit->snapshot->identity = schema_identity(reader->arena, benchmark, &flaw);
    blame(visit, "benchmark.json", flaw);
}

unsigned char snapshot_guess_samples(const struct snapshot *snapshot)
{
    /* Of two samples, the mean and the median are one number with one interval, and that interval
     * is their extremes, evenly about it. */
    const struct interval *mean = &snapshot->by[STATISTIC_MEAN];
    const struct interval *median = &snapshot->by[STATISTIC_MEDIAN];
    bool two = mean->lower < mean->upper && nearly_equal(mean->lower, median->lower) &&
               nearly_equal(mean->upper, median->upper) &&
               nearly_equal(mean->estimate, (mean->lower + mean->upper) / 2);
    return two ? 2 : ENOUGH_SAMPLES;
}

/* From 0.3, Criterion takes at least ten samples, or the two of --quick. So sample.json is needed
 * only to confirm two, or beside the capitalised keys of an early version. */
static unsigned char count_samples(const struct visit *visit, const struct file *estimates)
{
    unsigned char guess = snapshot_guess_samples(visit->snapshot);
    if (guess == ENOUGH_SAMPLES && !(estimates->bytes && text_starts(estimates->bytes, "{\"M")))
        return guess;
    struct stat status;
    const char *path = path_join(visit->reader->scratch, visit->name, "sample.json"), *flaw;
    if (fstatat(visit->folder, path, &status, 0) == 0 && status.st_size >= FEW_SAMPLES_BYTES)
        return ENOUGH_SAMPLES;
    struct file file = read_part(visit, "sample.json");
    size_t count = schema_sample_count(parse(visit, &file, &flaw));
    if (count < 2)
        return guess;
    return (unsigned char)(count < ENOUGH_SAMPLES ? count : ENOUGH_SAMPLES);
}

struct snapshot *snapshot_read(struct snapshot_reader *reader, int folder, const char *name,
                               const char *path)
{
    struct visit visit = {reader, folder, name, NULL};
    struct file estimates = read_part(&visit, "estimates.json");
    if (estimates.missing && text_equal(name, "report"))
        return NULL;
    bool copy = reader->first && same_content(&estimates, &reader->estimates) &&
                interval_identifies_run(reader->first->by[STATISTIC_MEAN]);
    /* A baseline that someone named `change` has more statistics than a change. */
    bool relative = text_equal(name, "change") && estimates.size &&
                    !strstr(estimates.bytes, "std_dev") && !strstr(estimates.bytes, "StdDev");
    struct file benchmark = copy       ? reader->benchmark
                            : relative ? (struct file){.missing = true}
                                       : read_identity(&visit, &estimates);
    if (estimates.missing && benchmark.missing)
        return NULL;

    struct snapshot *snapshot = visit.snapshot = NEW(reader->arena, struct snapshot, 1);
    snapshot->path = arena_copy(reader->arena, path);
    snapshot->modified_s = estimates.modified_s > 0 ? estimates.modified_s : benchmark.modified_s;
    bool is_change = benchmark.missing && text_equal(path_name(path), "change");
    take_estimates(&visit, &estimates);
    take_identity(&visit, &benchmark);
    snapshot->samples = is_change ? ENOUGH_SAMPLES
                        : copy    ? reader->first->samples
                                  : count_samples(&visit, &estimates);
    if (!reader->first && !snapshot->flaw && !is_change) {
        reader->estimates = estimates;
        reader->benchmark = benchmark;
        reader->first = snapshot;
    }
    return snapshot;
}

bool snapshot_equal(const struct snapshot *a, const struct snapshot *b)
{
    return !a->flaw && !b->flaw && interval_equal(a->by[STATISTIC_MEAN], b->by[STATISTIC_MEAN]);
}

struct comparison snapshot_measurement(struct arena *arena, const struct snapshot *snapshot,
                                       const char *name)
{
    if (snapshot->flaw)
        return comparison_new(name, EVIDENCE_BROKEN, arena_copy(arena, snapshot->flaw));
    struct comparison measurement = comparison_new(name, EVIDENCE_ALONE, NULL);
    measurement.samples = snapshot->samples;
    if (snapshot->identity)
        measurement.throughput = snapshot->identity->throughput;
    for (size_t s = 0; s < STATISTIC_COUNT; s++)
        if (interval_is_sound(snapshot->by[s], 0))
            measurement.by[s].value = snapshot->by[s];
        else
            measurement.by[s].flaw = arena_printf(
                arena, "%s/estimates.json has a %s that is missing, null or not positive",
                path_shown(arena, snapshot->path), statistic_names[s]);
    return measurement;
}
