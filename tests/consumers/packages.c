/* Each way to install, and what it installs. */
#include "support/shell.h"

#include <stdlib.h>

static void expect_it_judges(const char *program)
{
    EXPECT(1,
           "rm -rf elsewhere; cp -R \"$ROOT/fixtures/trees/named\" elsewhere; %s check --dir "
           "elsewhere --baseline main",
           program);
    SAYS("❌ slower");
}

TEST(the_archive_builds_installs_and_uninstalls)
{
    SH("make -s -C \"$ROOT\" BUILD=\"$PWD/out\" dist; tar -xzf out/critgate-*.tar.gz; cd "
       "critgate-*; "
       "make -s -j2 CFLAGS=-O0 DESTDIR=\"$PWD/../my stage\" PREFIX=/opt install; cd ..; mv 'my "
       "stage' stage");
    expect_it_judges("PATH=$PWD/stage/opt/bin:$PATH cargo-critgate critgate");
    SH("cd stage/opt/share; mandoc -T lint -W warning man/man1/critgate.1; zsh -n "
       "zsh/site-functions/_critgate");
    ck_assert_str_eq(SH("bash -c '. stage/opt/share/bash-completion/completions/critgate; "
                        "COMP_WORDS=(critgate run --format j); COMP_CWORD=3; "
                        "_critgate; echo ${COMPREPLY[*]}'"),
                     "json junit\n");
    SH("HOME=$PWD fish -c 'source stage/opt/share/fish/vendor_completions.d/critgate.fish; "
       "complete -C \"critgate sweep --bis\"'");
    ck_assert(text_starts(out, "--bisect\t"));
    ck_assert_str_eq(SH("make -s -C critgate-*/ DESTDIR=\"$PWD/stage\" PREFIX=/opt uninstall; find "
                        "stage ! -type d"),
                     "");
}

TEST(a_release_holds_one_small_static_file_with_its_notice_bare_and_as_a_deb)
{
    SH("BUILD=$PWD/out \"$ROOT/ci/release\" build files; dpkg-deb -x files/critgate_*.deb root; "
       "cmp root/usr/bin/critgate files/critgate-*-linux-$(uname -m); "
       "cmp root/usr/share/doc/critgate/copyright files/*.NOTICE; "
       "test $(wc -c <root/usr/bin/critgate) -lt 3500000; ! ldd root/usr/bin/critgate");
    expect_it_judges("root/usr/bin/critgate");
    SH("cat files/*.NOTICE");
    SAYS("  Jansson  ");
    SAYS("==== libjansson-dev, from the source package jansson ");
    SAYS("==== libxxhash-dev, ");
    SAYS("Permission is hereby granted");
    SAYS("GNU LESSER GENERAL PUBLIC LICENSE");
}

TEST(the_notice_names_what_was_linked)
{
    put("map",
        "/lib/libdw.a(dwfl_begin.o)\n/lib/libiberty.a(rust-demangle.o)\nLOAD /lib/libzstd.a\n");
    SH("\"$ROOT/ci/notice\" map");
    SAYS("libdw, of elfutils              LGPL-3.0-or-later or GPL-2.0-or-later\n");
    SAYS("libiberty's demanglers");
    NEVER_SAYS("Zstandard");
    EXPECT(2, "\"$ROOT/ci/notice\" absent");
    SAYS("usage: notice MAP");
}

/* GitLab gives a job with none of these the same pipelines as the project's plain jobs. */
TEST(the_gitlab_job_starts_no_pipeline_of_its_own)
{
    SH("grep -v '^#' \"$ROOT/ci/gitlab-ci.yml\"");
    NEVER_SAYS("rules:");
    NEVER_SAYS("only:");
    NEVER_SAYS("workflow:");
    SAYS("target/critgate/deps-*");
}

TEST(the_gitlab_job_builds_from_a_git_url_and_keeps_the_exit_status)
{
    SH("mkdir origin; cd origin; cp -R \"$ROOT/Makefile\" \"$ROOT/src\" \"$ROOT/ci\" .; git init "
       "-q; git add .; git commit -qm source");
    use_tree("named");
    setenv("CRITGATE_COMMAND", "check", 1);
    EXPECT(1, "sed -n '/^  script:/,/^  artifacts:/s/^    - //p' \"$ROOT/ci/gitlab-ci.yml\" >job; "
              "mv origin .origin; "
              "TMPDIR=$PWD/target CRITGATE_URL=file://$PWD/.origin CRITGATE_REF=main sh -e job");
    SH("xmllint --noout target/critgate-reports/junit.xml");
    expect_it_judges("target/critgate-bin/*/critgate");
}
