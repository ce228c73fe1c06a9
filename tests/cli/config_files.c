/* Which config files are read, how their values are interpreted, and what records keep of them. */
#include "support/shell.h"

/* In this tree `slower` is 50% slower. */
#define CHECK "critgate check --dir \"$ROOT/fixtures/trees/named\" "
#define LINT_BASE "critgate lint --syntax-only --base main "

static const char loose_limit[] = "regression_limit: 80%\n";

TEST(a_config_above_a_nested_workspace_applies_and_is_reviewed)
{
    static const char *const names[] = {"critgate.yaml", "config.yaml", "lang/critgate.yaml"};
    put("lang/rust/Cargo.toml", "[workspace]\n");
    put("lang/rust/src/lib.rs", "");
    start_repository();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put(names[i], loose_limit);
        commit_all("add the config");
        SH("cd lang/rust/src; " CHECK);
        SAYS("80.0%");
        EXPECT(2, "cd lang/rust; critgate init");
        SAYS("already exists");
        SH("rm %s; cd lang/rust; " LINT_BASE, names[i]);
        SAYS("tightens: regression_limit was 80.0%");
    }
}

TEST(the_search_skips_other_programs_files_and_stops_at_the_repository_root)
{
    put("critgate.yaml", loose_limit);
    put("repo/config.yaml", "database: postgres\nrun: {timeout: 5m}\n");
    put("repo/rust/config.yml", "version: 2.1\ncommands: {greet: {steps: [checkout]}}\n");
    put("repo/rust/config.toml", "");
    put("repo/rust/Cargo.toml", "[workspace]\n");
    EXPECT(1, "cd repo; git init -q; cd rust; " CHECK "--format json");
    SAYS("\"config\": \"none\"");
}

TEST(a_nearer_config_wins_and_the_heading_names_the_one_it_overrides)
{
    put("critgate.yaml", "regression_limit: 1%\n");
    put("rust/critgate.yaml", loose_limit);
    put("rust/Cargo.toml", "[workspace]\n");
    SH("git init -q; cd rust; " CHECK);
    SAYS("critgate.yaml (instead of ../critgate.yaml)");
}

TEST(a_config_that_would_go_unread_is_an_error)
{
    /* The file that is read, if any, and the file that is not. */
    static const char *const cases[][2] = {{NULL, "rust/config.yml"},
                                           {NULL, "config.yml"},
                                           {NULL, "rust/critgate.toml"},
                                           {NULL, "rust/critgate.local.yml"},
                                           {"rust/critgate.yaml", "rust/critgate.yml"},
                                           {"rust/critgate.yaml", "rust/config.yaml"},
                                           {"rust/critgate.yaml", "rust/config.local.yaml"},
                                           {"rust/critgate.yaml", "rust/src/critgate.local.yaml"},
                                           {"rust/critgate.yaml", "rust/src/config.yaml"},
                                           {"rust/config.yaml", "rust/critgate.local.yaml"},
                                           {"critgate.yaml", "rust/critgate.local.yaml"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SH("rm -rf rust *.yml *.yaml; git init -q; mkdir -p rust/src");
        put("rust/Cargo.toml", "[workspace]\n");
        if (cases[i][0])
            put(cases[i][0], loose_limit);
        put(cases[i][1], "regression_limit: 1%\nmisspelled: true\n");
        EXPECT(2, "cd rust/src; " CHECK);
        const char *slash = strrchr(cases[i][1], '/');
        SAYS(TEXT("%s' would not be read", slash ? slash + 1 : cases[i][1]));
        EXPECT(2, "cd rust/src; critgate init");
    }
}

TEST(a_named_config_ignores_other_files_except_its_own_misnamed_local_layer)
{
    put("ci.yml", loose_limit);
    put("config.yml", "regression_limit: 1%\n");
    SH(CHECK "--config ci.yml");
    put("ci.local.yml", "regression_limit: 1%\n");
    EXPECT(2, CHECK "--config ci.yml");
    SAYS("rename it to 'ci.local.yaml'");
}

TEST(a_symlink_to_the_config_is_the_same_file_in_the_working_tree_and_the_base)
{
    put("config.yaml", "regression_limit: 2%\n");
    SH("ln -s config.yaml critgate.yaml");
    start_repository();
    put("config.yaml", loose_limit);
    SH(LINT_BASE);
    SAYS("loosens: regression_limit was 2.0%");
}

TEST(every_spelling_of_false_turns_recording_off_and_true_is_an_error)
{
    put("critgate.yaml", TEXT("%srecord: records\n", loose_limit));
    SH("for value in false False FALSE no No off OFF n none; do "
       "echo \"record: $value\" >critgate.local.yaml; " CHECK "; done; "
       "rm critgate.local.yaml; " CHECK "--record off");
    SH("for value in true yes On y '~' null Null '' '$HOME/r' 'a/${B}' '~other/r'; do "
       "echo \"record: $value\" >critgate.local.yaml; status=0; " CHECK "|| status=$?; "
       "test $status = 2; if critgate lint --syntax-only; then exit 1; fi; done");
    ck_assert_str_eq(SH("ls"), "critgate.local.yaml\ncritgate.yaml\n");
    put("critgate.local.yaml", "record: 'false'\n");
    SH(CHECK "; test -f false/*.json");
}

TEST(a_leading_tilde_in_the_record_directory_is_the_home_directory)
{
    put("project/critgate.yaml", TEXT("%srecord: ~/records\n", loose_limit));
    SH("export HOME=$PWD/home; cd project; " CHECK "; " CHECK "'--record=~/flag'; "
       "test -f ~/records/*.json; test -f ~/flag/*.json");
    ck_assert_str_eq(SH("ls project"), "critgate.yaml\n");
}

TEST(an_included_path_is_never_a_boolean_or_an_unexpanded_name)
{
    SH("for value in false '[data, yes]' '~/data' '[$DATA]'; do "
       "echo \"run: {include: $value}\" >critgate.yaml; "
       "if critgate lint --syntax-only 2>log >&2; then exit 1; fi; grep -q 'include: ' log; done");
    put("critgate.yaml", "run: {include: ['no', data]}\n");
    SH("critgate lint --syntax-only");
}

TEST(a_record_whose_config_has_a_path_that_is_now_refused_is_still_replayed)
{
    put("critgate.yaml", TEXT("%srecord: records\n", loose_limit));
    SH(CHECK "; sed 's/record: records/record: true/' records/*.json >old.json; "
             "grep -q 'record: true' old.json; critgate report old.json --filter slower");
}

TEST(a_comma_that_ends_a_value_in_flow_style_is_named)
{
    static const char *const configs[] = {
        "{regression_limit: 1,5%}", "benchmarks: {a: {absolute_limit: 1,000,500ns}}",
        "benchmarks: {a: {waiver: {up_to: 5%, until: 2030-01-01, reason: slow, but safe}}}",
        "commands: {a: {run: cut -f 1,2}}", "commands: {a: {run: 'true', vars: {x: 1,5}}}"};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        put("critgate.yaml", configs[i]);
        EXPECT(2, "critgate lint --syntax-only");
        SAYS("a comma ends the value of");
        NEVER_SAYS("unknown key");
    }
}

TEST(a_quoted_merge_key_is_a_benchmark_name)
{
    put("critgate.yaml", "benchmarks:\n  \"<<\": {regression_limit: 3%}\n"
                         "  <<: {'>>': {regression_limit: 4%}}\n");
    SH("printf '<<\\n>>\\n' | critgate lint --names -");
    SAYS("<<: regression_limit 3.0%");
    SAYS(">>: regression_limit 4.0%");
}

TEST(an_entry_is_called_overridden_only_when_other_entries_override_it)
{
    put("critgate.yaml", "benchmarks:\n  a: {regression_limit: lots}\n  b: {typo: 1}\n  c:\n");
    EXPECT(2, "printf 'a\\nb\\nc\\n' | critgate lint --names -");
    NEVER_SAYS("other entries override");
    NEVER_SAYS("'a' has no effect");
    SAYS("'c' has no effect: it sets no key");
}

/* Commit two commands that take any time on main, and switch to a new branch. */
static void start_command_project(void)
{
    put("critgate.yaml", "regression_limit: 1e9%\ncommands:\n  app: {run: 'true'}\n"
                         "  slow: {run: 'true'}\n");
    start_repository();
    SH("git checkout -qb topic");
}

TEST(a_local_layer_is_reviewed_once_git_tracks_it)
{
    start_command_project();
    put("critgate.local.yaml", "regression_limit: 2e9%\n");
    SH(LINT_BASE);
    SAYS("no setting differs");
    commit_all("add the local layer");
    SH(LINT_BASE "; critgate run --format json >report.json");
    SAYS("(critgate.local.yaml:1)");
    SH("cat report.json");
    SAYS("this change commits the local layer 'critgate.local.yaml'");
    SAYS("loosens: regression_limit");

    SH("git branch -f main; " LINT_BASE);
    SAYS("no setting differs");
    NEVER_SAYS("commits the local layer");
    SH("echo 'regression_limit: 3e9%%' >critgate.local.yaml; " LINT_BASE);
    SAYS("loosens: regression_limit");
    SH("git rm -qf critgate.local.yaml; " LINT_BASE);
    SAYS("tightens: regression_limit");
}

TEST(a_row_that_only_a_committed_local_layer_lets_through_is_waived)
{
    put("critgate.yaml", "regression_limit: 1e9%\ncommands: {app: {run: 'true'}}\n"
                         "benchmarks: {app: {absolute_limit: 1ns}}\n");
    start_repository();
    put("critgate.local.yaml", "benchmarks: {app: {absolute_limit: 1000s}}\n");
    SH("git checkout -qb topic; git add .; git commit -qm loosen; critgate run --format json");
    STATUSES("app=waived");
}

TEST(a_deleted_or_edited_command_is_reported_by_lint_and_run)
{
    start_command_project();
    put("critgate.yaml", "regression_limit: 1e9%\ncommands:\n  app: {run: 'true 1'}\n"
                         "  new: {run: 'true'}\n");
    static const char *const commands[] = {LINT_BASE, "critgate run --base main --format json"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        SH("%s", commands[i]);
        SAYS("loosens: the command 'slow' was run 'true', and was removed");
        SAYS("changes: the command 'app' was run 'true', and is now run 'true 1' "
             "(critgate.yaml:3)");
    }
    SH(LINT_BASE "--format json");
    ck_assert_uint_eq(json_array_size(json_object_get(printed_json(), "changes")), 3);
    SAYS("\"entry\": \"slow\", \"key\": \"commands\", \"effect\": \"loosens\", \"removed\": true");
}

TEST(no_record_contains_a_path_command_or_variable_of_the_local_layer)
{
    static const struct {
        int status;
        const char *layer;
    } cases[] = {{0, "commands: {app: {run: true hunter2, build: ': hunter2'}}"},
                 {0, "commands: {app: {run: 'true {key}', vars: {key: hunter2-key}}}"},
                 {2, "commands: {app: {run: ls hunter2}}"},
                 {0, "record: hunter2\nrun: {include: [hunter2]}"},
                 {2, "commands: {app: {run: ./hunter2-app}}"},
                 {2, "commands: {app: {build: 'echo hunter2; false'}}"},
                 {2, "commands: {app: {run: true --key a,hunter2}}"}};
    start_command_project();
    SH("mkdir hunter2; echo /hunter2 >.gitignore");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("critgate.local.yaml", cases[i].layer);
        /* The second pass commits the layer, so that the review describes it. */
        for (int pass = 0; pass < 2; pass++) {
            EXPECT(cases[i].status, "critgate run --base main --output json=report.json");
            ASSERT_LACKS(SH("cat report.json"), "hunter2");
            EXPECT(cases[i].status, "critgate report report.json --filter app");
            SH("git add critgate.local.yaml");
        }
        SH("git rm -q --cached critgate.local.yaml");
    }
}
