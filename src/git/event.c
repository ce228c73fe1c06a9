#include "git/event.h"

#include "util/file.h"
#include "util/json.h"
#include "util/path.h"
#include "util/process.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* A service writes zeros where there is no commit. */
static const char *commit_id(const char *text)
{
    bool is_id = text && strlen(text) >= 40 && !text[strspn(text, "0123456789abcdef")];
    return is_id && text[strspn(text, "0")] ? text : NULL;
}

/* Once a request is merged, merge_commit_sha is the commit that its target branch moved to: a merge
 * commit, a squashed commit, or the last rebased commit. The payload does not say which. */
static void read_merged_request(const json_t *request, const char *job_sha, struct event *event)
{
    event->merge = commit_id(json_text_at(request, "merge_commit_sha"));
    if (!event->merge && !text_equal(event->name, "pull_request_target"))
        event->merge = job_sha;
    event->may_be_rebased = json_number_at(request, "commits") > 1;
}

static void read_payload(const json_t *payload, struct event *event)
{
    const json_t *request = json_object_get(payload, "pull_request"),
                 *group = json_object_get(payload, "merge_group");
    const char *ref = json_text_at(payload, "ref"), *sha = commit_id(getenv("GITHUB_SHA"));
    ref = ref ? ref : process_variable("GITHUB_REF");
    event->trunk = json_text_at(json_object_get(payload, "repository"), "default_branch");
    if (request || (ref && text_starts(ref, "refs/pull/"))) {
        event->kind = EVENT_REQUEST;
        event->branch = json_text_at(json_object_get(request, "base"), "ref");
        event->branch = event->branch ? event->branch : process_variable("GITHUB_BASE_REF");
        event->tip = commit_id(json_text_at(json_object_get(request, "head"), "sha"));
        /* The payload's base can be older than what the merge is onto, so it goes unused. */
        if (json_true_at(request, "merged"))
            read_merged_request(request, sha, event);
        else if (ref && text_ends(ref, "/merge") && !text_equal(event->name, "pull_request_target"))
            event->merge = sha ? sha : "HEAD";
    } else if (group) {
        event->kind = EVENT_QUEUE;
        event->tip = commit_id(json_text_at(group, "head_sha"));
        event->base = commit_id(json_text_at(group, "base_sha"));
    } else if (text_equal(event->name, "push") && ref && text_starts(ref, "refs/heads/")) {
        event->kind = EVENT_PUSH;
        event->branch = ref + strlen("refs/heads/");
        event->tip = sha;
        event->base = commit_id(json_text_at(payload, "before"));
    }
}

static bool read_github(struct arena *arena, struct event *event, struct errors *errors)
{
    const char *path = process_variable("GITHUB_EVENT_PATH");
    struct file file = path ? file_read_at(arena, AT_FDCWD, path, 64 * MIB) : (struct file){0};
    const char *flaw = file.flaw;
    event->name = process_variable("GITHUB_EVENT_NAME");
    /* A title, comment or commit message may contain \u0000. No field that is read can. */
    const json_t *payload = NULL;
    if (file.bytes)
        payload = json_parse_with_flags(arena, file.bytes, file.size, JSON_ALLOW_NUL, &flaw);
    read_payload(payload, event);
    return !flaw || fail(errors,
                         "the job's event decides the base, and GITHUB_EVENT_PATH, %s, %s\n"
                         "make it readable here, or pass --base",
                         path_quoted(arena, path), flaw);
}

static void read_gitlab(struct event *event)
{
    const char *type = process_variable("CI_MERGE_REQUEST_EVENT_TYPE"),
               *target = process_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
               *before = commit_id(getenv("CI_COMMIT_BEFORE_SHA"));
    event->name = type ? type : process_variable("CI_PIPELINE_SOURCE");
    event->trunk = process_variable("CI_DEFAULT_BRANCH");
    event->tip = commit_id(getenv("CI_COMMIT_SHA"));
    if (!target)
        target = process_variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME");
    if (type || target) {
        event->kind = EVENT_REQUEST;
        event->branch = target;
        event->base = commit_id(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"));
        event->fork = commit_id(getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
        if (text_equal(type, "merge_train") && event->base) {
            event->kind = EVENT_QUEUE;
        } else if (type && !text_equal(type, "detached")) {
            event->merge = event->tip;
            event->tip = commit_id(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"));
        }
    } else if ((before || text_equal(event->name, "push")) &&
               process_variable("CI_COMMIT_BRANCH")) {
        event->kind = EVENT_PUSH;
        event->branch = process_variable("CI_COMMIT_BRANCH");
        event->base = before;
    }
}

bool event_read(struct arena *arena, struct event *event, struct errors *errors)
{
    const char *ci = process_variable("CI");
    bool github = process_variable("GITHUB_ACTIONS") || process_variable("GITHUB_REF"),
         gitlab = process_variable("GITLAB_CI") || process_variable("CI_COMMIT_SHA");
    bool is_job = github || gitlab || (ci && !text_equal(ci, "false") && !text_equal(ci, "0"));
    *event = (struct event){.kind = is_job ? EVENT_OTHER : EVENT_NONE};
    if (gitlab && !github)
        read_gitlab(event);
    return !github || read_github(arena, event, errors);
}
