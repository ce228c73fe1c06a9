#include "support/crate.h"

#include "util/path.h"

#include <stdlib.h>
#include <unistd.h>

void write_bench(const char *path, const char *format_arguments)
{
    put(path,
        TEXT("use std::os::unix::process::CommandExt;\n// In place of criterion_main.\n"
             "fn main() {\n"
             "    std::hint::black_box(\"This executable is a Criterion.rs benchmark\");\n"
             "    let _ = std::process::Command::new(\"standin\").args(std::env::args().skip(1))\n"
             "        .env(\"STANDIN\", format!(%s)).exec();\n}\n",
             format_arguments));
}

void write_cost(const char *directory, const char *expression)
{
    put(TEXT("%s/src/lib.rs", directory),
        TEXT("pub fn cost() -> u32 { std::hint::black_box(%s) }\n", expression));
}

void write_package(const char *directory, const char *name, const char *version,
                   const char *manifest_tail)
{
    put(TEXT("%s/Cargo.toml", directory),
        TEXT("[package]\nname = \"%s\"\nversion = \"%s\"\nedition = \"2024\"\n"
             "rust-version = \"1.100\"\n%s",
             name, version, manifest_tail));
    write_cost(directory, "100");
}

void write_crate(const char *directory, const char *name, const char *manifest_tail)
{
    write_package(directory, name, "0.1.0",
                  TEXT("[[bench]]\nname = \"main\"\nharness = false\n%s", manifest_tail));
    write_bench(TEXT("%s/benches/main.rs", directory), TEXT("\"%s\\t{}\", %s::cost()", name, name));
}

void enter_crate(const char *manifest_tail)
{
    write_crate("repo", "demo", manifest_tail);
    put("repo/.gitignore", "target\nCargo.lock\n/data\n");
    put("repo/README.md", "Words.\n");
    ck_assert_int_eq(chdir("repo"), 0);
}

const char *publish_package(const char *directory)
{
    SH("cd %s; git init -q; git add .; git commit -qm publish", directory);
    setenv("CARGO_HOME", TEXT("%s/cargo-home", path_real(heap, ".")), 1);
    return TEXT("[dependencies.%s]\ngit = \"file://%s\"\n", directory, path_real(heap, directory));
}
