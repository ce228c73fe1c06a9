#include "record/store.h"

#include "gate/suggest.h"
#include "util/path.h"
#include "util/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { MAX_STORE_DEPTH = 8, FIRST_HEADER_BYTES = 8 << 10, MAX_HEADER_BYTES = 2 << 20 };

bool store_prepare(struct arena *arena, const char *folder, struct errors *errors)
{
    return folder_make(folder, errors) &&
           pending_check(path_join(arena, folder, "record.json"), errors);
}

bool store_write(const char *path, const struct report *report, struct errors *errors)
{
    struct pending_file file;
    if (!pending_open(&file, path, errors))
        return false;
    record_write(file.stream, report);
    return pending_commit(&file, errors);
}

bool store_add(struct arena *arena, const char *folder, const struct report *report,
               struct errors *errors)
{
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0)
        return fail_on_path(errors, "name a record in", folder);
    /* Artifact stores and Windows refuse colons. */
    const char *time = report->provenance.time;
    struct strings parts = text_split(arena, time, strlen(time), ':');
    const char *name =
        arena_printf(arena, "%s-%016" PRIx64 ".json", strings_join(arena, &parts, ""), unique);
    if (!store_write(path_join(arena, folder, name), report, errors))
        return false;
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
    return true;
}

const char *store_parse(struct arena *arena, const char *path, struct report *report,
                        const json_t **root)
{
    struct arena scratch = {0};
    struct file file = file_read_input(&scratch, path, MAX_RECORD_BYTES);
    *root = NULL;
    const char *flaw = file.flaw ? arena_copy(arena, file.flaw)
                                 : record_parse(arena, file.bytes, file.size, report, root);
    arena_free(&scratch);
    return flaw;
}

const char *store_read(struct arena *arena, const char *path, struct report *report)
{
    const json_t *root;
    return store_parse(arena, path, report, &root);
}

/* Return the time in a file name that store_add chose, or NULL for any other name. */
static const char *parse_name_time(struct arena *arena, const char *name)
{
    static const char pattern[] = "[0-9]??[0-9]-[0-9][0-9]-??T??????.??????Z-????????????????.json";
    if (fnmatch(pattern, name, 0) != 0)
        return NULL;
    return arena_printf(arena, "%.13s:%.2s:%.10s", name, name + 13, name + 15);
}

/* Fill entry's header from the start of its file. Return false if the start does not have it. */
static bool load_header(struct arena *arena, struct record_entry *entry)
{
    int fd = open(entry->file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct arena scratch = {0};
    for (size_t size = FIRST_HEADER_BYTES; size <= MAX_HEADER_BYTES; size *= 4) {
        struct report record;
        enum result result;
        char *bytes = arena_bytes(&scratch, size + 1);
        ssize_t length = pread(fd, bytes, size, 0);
        bytes[length > 0 ? length : 0] = '\0';
        if (record_parse_header(&scratch, bytes, &record, &result))
            record_entry_set_header(arena, entry, &record, result);
        if (entry->has_header || length < (ssize_t)size)
            break;
    }
    arena_free(&scratch);
    close(fd);
    return entry->has_header;
}

static void load_entry(struct arena *arena, struct record_table *records,
                       struct record_entry *entry, enum record_detail detail)
{
    if (detail == DETAIL_HEADER && load_header(arena, entry))
        return;
    struct arena scratch = {0};
    struct report record;
    const json_t *root;
    struct file file = file_read_at(&scratch, AT_FDCWD, entry->file, MAX_RECORD_BYTES);
    const char *error_message =
        file.flaw ? file.flaw : record_parse(&scratch, file.bytes, file.size, &record, &root);
    if (!error_message)
        record_entry_set_rows(arena, records, entry, &record);
    entry->detail = DETAIL_ROWS;
    entry->error_message = arena_copy(arena, error_message);
    /* A time, from its name or its header, shows that it was a record. */
    entry->is_foreign = error_message == not_a_record && !entry->time;
    arena_free(&scratch);
}

static bool list_directory(struct arena *arena, const char *directory, size_t depth,
                           struct record_table *records, struct errors *errors)
{
    struct strings names = {0};
    bool is_listed = folder_list(arena, directory, &names, errors);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(arena, directory, name);
        struct stat status;
        if (name[0] == '.')
            continue;
        if (text_ends(name, ".json"))
            PUSH(arena, &records->entries,
                 (struct record_entry){.file = path, .time = parse_name_time(arena, name)});
        else if (depth < MAX_STORE_DEPTH && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            is_listed &= list_directory(arena, path, depth + 1, records, errors);
    }
    return is_listed;
}

bool store_list(struct arena *arena, const char *directory, struct record_table *records,
                struct errors *errors)
{
    records->load = load_entry;
    return list_directory(arena, directory, 0, records, errors);
}

void store_note_skipped(struct arena *arena, const struct record_table *records,
                        struct strings *notes)
{
    for (size_t i = 0; i < records->entries.count; i++) {
        const struct record_entry *entry = &records->entries.items[i];
        if (entry->error_message)
            PUSH(arena, notes,
                 arena_printf(arena, "skipped %s, which %s", path_quoted(arena, entry->file),
                              entry->error_message));
    }
}

void store_report_damaged(struct arena *arena, const struct run_selection *selection,
                          const char *subject, struct errors *errors)
{
    struct strings files = {0};
    for (size_t i = 0; i < selection->damaged_records.count; i++)
        PUSH(arena, &files, path_shown(arena, selection->damaged_records.items[i]->file));
    SORT(&files, text_order);
    if (files.count)
        fail(errors,
             "%s cannot be judged without %s\nrestore each record that cannot be read, or move it "
             "out of the directory",
             subject, list_words(arena, &files, 3, "and"));
}
