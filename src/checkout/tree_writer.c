#include "checkout/tree_writer.h"

#include "git/git.h"
#include "util/digest.h"
#include "util/escape.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

enum { MAX_OPERAND_BYTES = 100000 };

const char *format_alternate_objects(struct arena *arena, const char *directory)
{
    /* Git splits the value at colons, except in a C-quoted path. */
    return arena_printf(arena, "GIT_ALTERNATE_OBJECT_DIRECTORIES=%s",
                        escape_text(arena, ESCAPE_JSON, directory));
}

bool tree_writer_create_object(const struct tree_writer *writer, struct strings arguments,
                               const char **object_id)
{
    struct arena *arena = writer->arena;
    struct strings command = {0};
    strings_append(arena, &command,
                   &STRINGS("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c",
                            "core.looseCompression=0", "-c", "core.safecrlf=false", "-c",
                            "core.fsync=none"));
    strings_append(arena, &command, &arguments);
    struct outcome git = git_run(arena, writer->repository_root, command, &writer->environment);
    *object_id = text_trim(arena, git.output);
    return !git.flaw || fail_on_outcome(writer->errors, &git,
                                        arena_printf(arena, "`git %s`", arguments.items[0]));
}

bool tree_writer_open(struct arena *arena, struct tree_writer *writer, const char *repository_root,
                      const char *objects, const char *tree_id, struct errors *errors)
{
    const char *own_objects = GIT(arena, repository_root, "rev-parse", "--git-path", "objects");
    const char *index = arena_printf(arena, "%s/index-%s", objects,
                                     digest_name(arena, digest_text(0, repository_root)));
    if (!own_objects)
        return fail(errors, "git cannot read the repository at %s",
                    path_quoted(arena, repository_root));
    *writer =
        (struct tree_writer){.arena = arena, .repository_root = repository_root, .errors = errors};
    strings_append(
        arena, &writer->environment,
        &STRINGS(arena_printf(arena, "GIT_INDEX_FILE=%s", index),
                 arena_printf(arena, "GIT_OBJECT_DIRECTORY=%s", objects),
                 format_alternate_objects(arena, path_join(arena, repository_root, own_objects)),
                 "GIT_LITERAL_PATHSPECS=1", "GIT_AUTHOR_NAME=critgate",
                 "GIT_COMMITTER_NAME=critgate", "GIT_AUTHOR_EMAIL=critgate",
                 "GIT_COMMITTER_EMAIL=critgate", "GIT_AUTHOR_DATE=@1 +0000",
                 "GIT_COMMITTER_DATE=@1 +0000"));
    return tree_writer_update(writer, STRINGS("read-tree", "--no-recurse-submodules"),
                              &STRINGS(tree_id));
}

bool tree_writer_update(const struct tree_writer *writer, struct strings arguments,
                        const struct strings *operands)
{
    for (size_t i = 0; i < operands->count;) {
        struct strings command = {0};
        const char *output;
        strings_append(writer->arena, &command, &arguments);
        for (size_t size = 0; i < operands->count && size < MAX_OPERAND_BYTES; i++) {
            size += strlen(operands->items[i]) + sizeof(char *);
            PUSH(writer->arena, &command, operands->items[i]);
        }
        if (!tree_writer_create_object(writer, command, &output))
            return false;
    }
    return true;
}

bool tree_writer_write(const struct tree_writer *writer, const char **tree_id)
{
    /* A partial clone lacks the blobs outside its sparse checkout. */
    return tree_writer_create_object(writer, STRINGS("write-tree", "--missing-ok"), tree_id);
}
