#include "checkout/checkout.h"

#include "cargo/config_files.h"
#include "checkout/tree_writer.h"
#include "git/git.h"
#include "util/copy.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

/* The repository itself or one submodule, and where its files go. */
struct checkout_job {
    struct arena *arena;
    struct checkout_source source;
    const char *git_directory; /* the user's */
    const char *root;
    struct errors *errors;
};

/* Return the output of a read-only git command in the user's git directory, or "" if it fails. */
static const char *query_git(const struct checkout_job *job, struct strings arguments)
{
    struct outcome git =
        git_run(job->arena, job->git_directory, arguments,
                &STRINGS("GIT_DIR=.", "GIT_WORK_TREE=.",
                         format_alternate_objects(job->arena, job->source.objects)));
    return git.flaw ? "" : git.output;
}

/* An unchanged file keeps its mtime, because build scripts watch files such as .git/HEAD. */
static bool write_git_file(const struct checkout_job *job, const char *name, const char *content)
{
    const char *path = arena_printf(job->arena, "%s/.git/%s", job->root, name);
    return text_equal(file_text(job->arena, path), content) ||
           (make_parent_directories(job->root, path, job->errors) &&
            file_write(path, content, strlen(content), job->errors));
}

/* A checkout is a repository of its own that borrows the user's objects. A build that runs git
 * sees its own commit, and cannot reach the user's index. */
static bool create_repository(const struct checkout_job *job)
{
    struct arena *arena = job->arena;
    const char *git_directory = path_join(arena, job->root, ".git");
    const char *common_directory =
        path_join(arena, job->git_directory,
                  text_trim(arena, query_git(job, STRINGS("rev-parse", "--git-common-dir"))));
    const char *tags =
        query_git(job, STRINGS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"));
    const char *config = "";
    if (strlen(job->source.commit) == 64)
        config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n";
    if (!make_parent_directories(job->root, path_join(arena, git_directory, "HEAD"), job->errors))
        return false;
    struct strings names = folder_names(arena, git_directory);
    for (size_t i = 0; i < names.count; i++)
        if (!strings_contain(&STRINGS("index", "HEAD", "packed-refs", "objects"), names.items[i]))
            file_remove(path_join(arena, git_directory, names.items[i]));
    return folder_make(path_join(arena, git_directory, "refs"), job->errors) &&
           write_git_file(job, "config", config) &&
           write_git_file(job, "HEAD", arena_printf(arena, "%s\n", job->source.commit)) &&
           write_git_file(job, "packed-refs", tags) &&
           write_git_file(job, "shallow",
                          file_text(arena, path_join(arena, common_directory, "shallow"))) &&
           write_git_file(
               job, "objects/info/alternates",
               arena_printf(arena, "%s/objects\n%s\n", common_directory, job->source.objects));
}

/* The user's git directory supplies the objects, so that filters and partial clones work. Settings
 * that would omit a file or miss a modification are overridden. */
static struct outcome run_git(const struct checkout_job *job, struct strings arguments)
{
    static const char *const settings[] = {"core.splitIndex=false", "core.sparseCheckout=false",
                                           "index.sparse=false",    "core.ignoreStat=false",
                                           "core.trustctime=true",  "core.checkStat=default"};
    struct arena *arena = job->arena;
    struct strings command = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        strings_append(arena, &command, &STRINGS("-c", settings[i]));
    if (path_of_program(arena, "git-lfs"))
        strings_append(arena, &command,
                       &STRINGS("-c", "filter.lfs.required=true", "-c",
                                "filter.lfs.process=git-lfs filter-process"));
    strings_append(arena, &command, &arguments);
    return git_run(arena, job->root, command,
                   &STRINGS(arena_printf(arena, "GIT_DIR=%s", job->git_directory),
                            arena_printf(arena, "GIT_WORK_TREE=%s", job->root),
                            arena_printf(arena, "GIT_INDEX_FILE=%s/.git/index", job->root),
                            format_alternate_objects(arena, job->source.objects),
                            "GIT_LFS_SKIP_SMUDGE"));
}

static bool write_files(const struct checkout_job *job, struct strings *index_lines)
{
    struct strings read_tree =
        STRINGS("read-tree", "--reset", "-u", "--no-recurse-submodules", job->source.tree_id);
    struct outcome git = run_git(job, read_tree);
    /* The index is only a cache, and a killed git may have left it unreadable. */
    if (git.flaw) {
        file_remove(path_join(job->arena, job->root, ".git/index"));
        git = run_git(job, read_tree);
    }
    if (!git.flaw)
        git = run_git(job, STRINGS("clean", "-qxdff"));
    if (!git.flaw)
        git = git_run(job->arena, job->root, STRINGS("ls-files", "--stage", "-z"), NULL);
    *index_lines = text_split(job->arena, git.output, git.output_size, '\0');
    return !git.flaw || fail_on_outcome(job->errors, &git, "while checking out a revision, git");
}

static const char *find_git_directory(struct arena *arena, const char *working_tree)
{
    if (!file_exists(path_join(arena, working_tree, ".git")))
        return NULL;
    return GIT(arena, working_tree, "rev-parse", "--absolute-git-dir");
}

static bool write_repository(const struct checkout_job *job, struct checkout *checkout);

static bool write_submodule(const struct checkout_job *parent, const char *path, const char *commit,
                            struct checkout *checkout)
{
    struct arena *arena = parent->arena;
    const char *working_tree = path_join(arena, parent->source.repository.folder, path);
    const char *module_directory =
        arena_printf(arena, "%s/modules/%s", parent->git_directory, path);
    struct checkout_job job = *parent;
    job.source.repository.folder = working_tree;
    job.source.commit = commit;
    job.source.tree_id = commit;
    job.git_directory = find_git_directory(arena, working_tree);
    job.root = path_join(arena, parent->root, path);
    if (!job.git_directory && is_folder(module_directory)) {
        job.git_directory = module_directory;
        job.source.repository.folder = module_directory;
    }
    /* A submodule that was never initialised is empty in the user's tree too. */
    if (!job.git_directory) {
        file_remove(job.root);
        return folder_make(job.root, job.errors);
    }
    const char *fetched_commit;
    if (!*query_git(&job, STRINGS("cat-file", "-t", commit)) &&
        !fetch_commit(arena, job.source.repository, commit, "a commit", &fetched_commit,
                      &(struct errors){.arena = arena}))
        return fail(job.errors,
                    "the submodule %s lacks commit %.7s\nrun: git -C %s fetch origin %s",
                    quoted(arena, path), commit, path_word(arena, path_nearby(arena, working_tree)),
                    commit);
    return write_repository(&job, checkout);
}

static bool write_repository(const struct checkout_job *job, struct checkout *checkout)
{
    struct arena *arena = job->arena;
    struct strings lines = {0};
    if (!create_repository(job) || !write_files(job, &lines))
        return false;
    /* Each line is "MODE OBJECT STAGE\tPATH". */
    for (size_t i = 0; i < lines.count; i++) {
        size_t fields_length = strcspn(lines.items[i], "\t");
        struct strings fields = text_split(arena, lines.items[i], fields_length, ' ');
        const char *path = lines.items[i] + fields_length + 1;
        struct tree_entry entry = {
            .path = path_join(arena, path_below(checkout->root, job->root), path),
            .mode = fields.items[0],
            .object_id = fields.items[1]};
        PUSH(arena, &checkout->entries, entry);
        if (text_equal(entry.mode, GIT_MODE_SUBMODULE) &&
            !write_submodule(job, path, entry.object_id, checkout))
            return false;
    }
    return true;
}

/* Return whether cargo reads the .cargo directory in user_directory even without a symlink to it.
 * Through both paths, it would append the lists in that config twice. */
static bool is_config_inherited(struct arena *arena, const struct checkout *checkout,
                                const char *user_directory)
{
    const char *cargo_home = config_files_get_home(arena, "CARGO_HOME", ".cargo");
    return path_below(user_directory, checkout->directory) ||
           (cargo_home && file_same(path_join(arena, user_directory, ".cargo"), cargo_home));
}

/* Fill the checkout's copy of the parent of user_path with symlinks to the siblings of user_path,
 * and likewise further up. Path dependencies, configs and toolchain files resolve through them. */
static bool link_siblings(struct arena *arena, const struct checkout *checkout,
                          const char *user_path, struct errors *errors)
{
    if (text_equal(user_path, "/"))
        return true;
    const char *user_parent = path_parent(arena, user_path);
    const char *parent = checkout_map_path(arena, checkout, user_parent);
    struct strings stale_names = folder_names(arena, parent);
    struct strings names = folder_names(arena, user_parent);
    for (size_t i = 0; i < stale_names.count; i++)
        if (!text_equal(stale_names.items[i], path_name(user_path)))
            file_remove(path_join(arena, parent, stale_names.items[i]));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (text_equal(name, path_name(user_path)) || text_equal(name, ".git") ||
            (text_equal(name, ".cargo") && is_config_inherited(arena, checkout, user_parent)))
            continue;
        if (!symlink_replace(path_join(arena, user_parent, name), path_join(arena, parent, name),
                             errors))
            return false;
    }
    return link_siblings(arena, checkout, user_parent, errors);
}

/* A symlink that enters the repository by an absolute path would lead to the working tree. */
static bool redirect_symlink(struct arena *arena, const struct checkout *checkout,
                             const char *repository_root, const char *path, struct errors *errors)
{
    const char *target = symlink_read(arena, path);
    if (!target || *target != '/')
        return true;
    target = path_normal(arena, target);
    if (!path_below(repository_root, target))
        target = path_real(arena, target);
    return !target || !path_below(repository_root, target) ||
           symlink_replace(checkout_map_path(arena, checkout, target), path, errors);
}

bool checkout_write(struct arena *arena, const struct checkout_source *source,
                    const char *directory, struct checkout *checkout, struct errors *errors)
{
    const char *repository_root = source->repository.folder;
    *checkout =
        (struct checkout){.directory = directory, .prefix = path_join(arena, directory, "tree")};
    checkout->root = checkout_map_path(arena, checkout, repository_root);
    struct checkout_job job = {.arena = arena,
                               .source = *source,
                               .git_directory = find_git_directory(arena, repository_root),
                               .root = checkout->root,
                               .errors = errors};
    if (!job.git_directory)
        return fail(errors, "git cannot find the repository's .git directory");
    if (!make_parent_directories(directory, path_join(arena, checkout->root, ".git"), errors) ||
        !link_siblings(arena, checkout, repository_root, errors) ||
        !write_repository(&job, checkout))
        return false;
    for (size_t i = 0; i < checkout->entries.count; i++) {
        struct tree_entry *entry = &checkout->entries.items[i];
        *map_at(arena, &checkout->entries_by_path, entry->path) = entry;
        if (text_equal(entry->mode, GIT_MODE_SYMLINK) &&
            !redirect_symlink(arena, checkout, repository_root,
                              path_join(arena, checkout->root, entry->path), errors))
            return false;
    }
    return true;
}

const char *checkout_map_path(struct arena *arena, const struct checkout *checkout,
                              const char *user_path)
{
    return user_path[1] ? path_join(arena, checkout->prefix, user_path + 1) : checkout->prefix;
}

struct strings checkout_list_differences(struct arena *arena, const struct checkout *left,
                                         const struct checkout *right)
{
    struct strings paths = {0};
    for (size_t i = 0; i < left->entries.count; i++) {
        const struct tree_entry *entry = &left->entries.items[i];
        const struct tree_entry *other = map_get(&right->entries_by_path, entry->path);
        if (!other || !text_equal(entry->object_id, other->object_id) ||
            !text_equal(entry->mode, other->mode))
            PUSH(arena, &paths, entry->path);
    }
    for (size_t i = 0; i < right->entries.count; i++)
        if (!map_get(&left->entries_by_path, right->entries.items[i].path))
            PUSH(arena, &paths, right->entries.items[i].path);
    return paths;
}

uint64_t checkout_digest_source(const struct checkout *checkout)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < checkout->entries.count; i++) {
        const struct tree_entry *entry = &checkout->entries.items[i];
        digest = digest_text(digest_text(digest, entry->path), entry->mode);
        if (!text_ends(entry->path, ".md") || text_equal(entry->mode, GIT_MODE_SYMLINK))
            digest = digest_text(digest, entry->object_id);
    }
    return digest;
}

bool checkout_list_modified(struct arena *arena, const struct checkout *checkout,
                            struct strings *paths, struct errors *errors)
{
    struct outcome git =
        git_run(arena, checkout->root,
                STRINGS("ls-files", "-z", "--others", "--directory", "--modified"), NULL);
    struct strings lines = text_split(arena, git.output, git.output_size, '\0');
    *paths = (struct strings){0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *path = arena_slice(arena, line, strlen(line) - text_ends(line, "/"));
        const struct tree_entry *entry = map_get(&checkout->entries_by_path, path);
        if (!entry || !text_equal(entry->mode, GIT_MODE_SYMLINK))
            PUSH(arena, paths, path);
    }
    return !git.flaw || fail_on_outcome(errors, &git, "`git ls-files`");
}
