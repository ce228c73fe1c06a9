/* Comments on pull requests, against a stand-in for gh that gives its queries to jq. */
#include "support/shell.h"

#include <stdlib.h>

/* GitHub's answers come from pulls.json and comments.json, and what is sent goes to `posted`. */
static void use_github(void)
{
    put("bin/gh", "#!/bin/sh\n"
                  "case $* in\n"
                  "*/pulls\\?*) jq -r \"$5\" pulls.json ;;\n"
                  "*--paginate*) jq -r \"$5\" comments.json ;;\n"
                  "*--method*) echo \"$4 $5\"; cp \"${7#body=@}\" posted ;;\n"
                  "*) exit 1 ;;\n"
                  "esac\n");
    put("comments.json", "[]");
    put("pulls.json",
        "[{\"number\": 1, \"head\": {\"sha\": \"aa\", \"repo\": null}},"
        " {\"number\": 2, \"head\": {\"sha\": \"aa\", \"repo\": {\"full_name\": \"other/r\"}}},"
        " {\"number\": 3, \"head\": {\"sha\": \"aa\", \"repo\": {\"full_name\": \"fork/r\"}}},"
        " {\"number\": 4, \"head\": {\"sha\": \"bb\", \"repo\": {\"full_name\": \"fork/r\"}}},"
        " {\"number\": 5, \"head\": {\"sha\": \"bb\", \"repo\": {\"full_name\": \"fork/r\"}}}]");
    setenv("PATH", text_trim(heap, SH("chmod +x bin/gh; echo \"$PWD/bin:$PATH\"")), 1);
    setenv("GITHUB_REPOSITORY", "o/r", 1);
    setenv("HEAD_REPOSITORY", "fork/r", 1);
}

static const char *comment_on(const char *head_sha)
{
    return SH("HEAD_SHA=%s \"$ROOT/ci/comment\" reports/report.md", head_sha);
}

TEST(a_forks_pull_request_is_found_by_its_commit_and_repository)
{
    use_github();
    put("reports/report.md", "body\n");
    ck_assert_str_eq(comment_on("aa"), "POST repos/o/r/issues/3/comments\n");
    ASSERT_HAS(comment_on("bb"), "no comment was posted: several pull requests");
    ASSERT_HAS(comment_on("cc"), "no comment was posted: no open pull request");
}

TEST(only_the_gates_own_comment_is_updated)
{
    use_github();
    put("reports/report.md", "body\n");
    put("comments.json",
        "[{\"id\": 7, \"user\": {\"type\": \"User\", \"login\": \"u\"},"
        "  \"body\": \"<!-- critgate:critgate -->\"},"
        " {\"id\": 8, \"user\": {\"type\": \"Bot\"}, \"body\": \"<!-- critgate:arm -->\"},"
        " {\"id\": 9, \"user\": {\"type\": \"Bot\"}, \"body\": \"<!-- critgate:critgate -->\"}]");
    ck_assert_str_eq(comment_on("aa"), "PATCH repos/o/r/issues/comments/9\n");
}

/* Each text of a record in turn, so that one which the reader refuses hides none of the others. */
TEST(no_text_in_a_forks_record_becomes_markup_or_a_workflow_command)
{
    use_github();
    put("hostile", "\n\n<img src=x> [link](x) ` | \n```\n<img src=x>\n::add-mask::x\n");
    SH("jq -c --rawfile text hostile '[paths(strings)] as $all "
       "| ($all | unique_by(map(strings))[]) as $one "
       "| reduce ($all[] | select(map(strings) == ($one | map(strings)))) as $path "
       "(.; setpath($path; $text))' \"$ROOT/tests/golden/check.json\" >records; "
       "while IFS= read -r record; do printf %%s \"$record\" >report.json; rm -f posted; "
       "CRITGATE_COMMAND=report CRITGATE_ARGS=report.json GITHUB_OUTPUT=outputs "
       "\"$ROOT/ci/gate\" reports 2>&1 </dev/null || [ $? -le 2 ]; "
       "HEAD_SHA=aa \"$ROOT/ci/comment\" reports/report.md; "
       "cmark-gfm --unsafe -e table posted >>pages; done <records");
    NEVER_SAYS("\n::add-mask");
    SH("cat pages");
    SAYS("&lt;img src=x&gt;");
    NEVER_SAYS("<img");
    NEVER_SAYS("<a href");
}
