# shellcheck shell=bash
# Sourced by each test_*.sh, which CTest calls with the program's path. The test then runs in a
# scratch folder whose name has a space, with $poolbench and $root (the checkout) set.
set -euo pipefail

poolbench=$1
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
export poolbench root
scratch=$(mktemp -d "${TMPDIR:-/tmp}/poolbench test.XXXXXX")
# `fail` in a subshell or a pipeline ends only that, so it leaves a mark which fails the test.
finish() {
    local status=$?
    [[ ! -e $scratch/.failed ]] || status=1
    if cat "$scratch"/.sanitizer.* >&2 2>/dev/null; then status=1; fi
    rm -rf "$scratch"
    exit "$status"
}
trap finish EXIT
cd "$scratch"

# Where the system allows no throw-away view, the tests' games run on the scratch folder itself.
has_view() { [[ -z ${POOLBENCH_REAL_FILES:-} ]]; }
"$poolbench" probe --view 2>/dev/null || export POOLBENCH_REAL_FILES=1

# A sanitizer's report fails the test even if it comes from a child, or from a run that should fail.
for options in ASAN_OPTIONS UBSAN_OPTIONS TSAN_OPTIONS; do
    export "$options=${!options:-}:exitcode=86:log_path='$scratch/.sanitizer'"
done

fail() {
    echo "FAIL at line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 30 stdout stderr >&2 2>/dev/null || true
    touch "$scratch/.failed"
    exit 1
}

# expect STATUS ARGUMENT...: runs poolbench, leaving its output in the files stdout and stderr.
expect() {
    local wanted=$1 status=0
    shift
    "$poolbench" "$@" >stdout 2>stderr || status=$?
    ((status == wanted)) || fail "poolbench $* exited with $status, not $wanted"
}

# contains FILE TEXT, lacks FILE TEXT
contains() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() { if [[ ! -f $1 ]] || grep -qF -- "$2" "$1"; then fail "$1 is missing or has '$2'"; fi; }

# equal ACTUAL EXPECTED
equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# column FILE NAME: prints a column of a CSV file that has no quoted commas.
column() {
    awk -F, -v name="$2" '{ sub(/\r$/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { print $at }' "$1" || fail "$1 has no column $2"
}

# A sanitizer's runtime must be the first library, so nothing can be preloaded into poolbench itself.
# Games and the libraries that they are given are never sanitized, so tests may run them.
sanitized() { [[ -n ${POOLBENCH_SANITIZE:-} ]]; }

# For a test of the build's files or the compilers, which an ordinary build runs just as well.
only_in_plain_build() { ! sanitized || exit 77; }

# Lets a sanitized poolbench measure other mallocs, in workers of the ordinary build.
use_plain_workers() { export POOLBENCH_PLAIN_CHILDREN=1; }

# The program without a sanitizer.
plain_poolbench() { if sanitized; then echo "$poolbench-plain"; else echo "$poolbench"; fi; }

# expect_preloaded LIBRARY STATUS ARGUMENT...: as `expect`, for a user who has set LD_PRELOAD.
expect_preloaded() { poolbench=$(plain_poolbench) LD_PRELOAD=$1 expect "${@:2}"; }

# need COMMAND: skips a test whose program is too large to ask of everyone. CI skips none.
need() {
    command -v "$1" >/dev/null && return
    [[ -z ${POOLBENCH_SKIP_NOTHING:-} ]] || fail "$1 is not installed"
    echo "skipped: $1 is not installed"
    exit 77
}

# The same for a hyperfine that can run a command without a shell.
need_hyperfine() { hyperfine --shell=none --runs 1 true >/dev/null 2>&1 || need "hyperfine 1.13"; }
