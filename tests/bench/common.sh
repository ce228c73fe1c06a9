# shellcheck shell=sh
# What the live measurements share. BUILD is the build directory; everything is written below it.

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "${BUILD:-$root/build}" && pwd)
neighbours=
export GIT_AUTHOR_NAME=bench GIT_AUTHOR_EMAIL=bench@example.invalid
export GIT_COMMITTER_NAME=bench GIT_COMMITTER_EMAIL=bench@example.invalid
unset CARGO_TARGET_DIR CRITERION_HOME GITHUB_STEP_SUMMARY

# enter NAME: makes and enters an empty directory, with a copy of critgate that a rebuild cannot change.
enter() {
    work=$build/bench/$1
    rm -rf "$work"
    mkdir -p "$work/bin" "$work/project"
    cp "$build/critgate" "$build/tests/bench/neighbour" "$work/bin"
    export PATH="$work/bin:$PATH" XDG_CACHE_HOME="$work/cache"
    cd "$work/project" || exit
    git init --quiet --initial-branch=main
}

commit() {
    git add --all
    git commit --quiet --allow-empty --message "$1"
}

commit_noise_crate() {
    cp -R "$root/fixtures/noise/." .
    echo /target >.gitignore
    cargo generate-lockfile --quiet
    cargo generate-lockfile --quiet --manifest-path tango/Cargo.toml
    commit start
}

# edit N [NAME PERCENT]: an unrelated function whose size depends on N, and perhaps a slowdown.
edit() {
    awk -v n="$1" -v name="${2:-}" -v percent="${3:-0}" 'BEGIN {
        printf "pub const SLOWED: (&str, u64) = (\"%s\", %d);\n", name, percent
        print "#[inline(never)]\npub fn unrelated(mut x: u64) -> u64 {"
        for (i = 0; i <= n * 37 % 211; i++) printf "    x = std::hint::black_box(x ^ %d);\n", i + n
        printf "    let queue = std::collections::VecDeque::from(vec![[x; %d]; 2]);\n", n % 7 + 1
        print "    format!(\"{queue:?}\").len() as u64\n}"
    }' >src/edits.rs
}

start_load() {
    for seed in 1 2; do
        neighbour 14400 "$seed" &
        neighbours="$neighbours $!"
    done
    trap stop_load EXIT
    trap 'exit 130' INT TERM
}

stop_load() {
    for pid in $neighbours; do kill "$pid"; done
    neighbours=
}
