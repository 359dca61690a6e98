# shellcheck shell=bash
# Sourced by the tests of `record`, in place of lib.sh. The programs are bench/preload/tests.
# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
export recorded=${poolbench%/*}/recorded
ulimit -c 0

# load FILE: leaves its types in rows.csv and its notes in notes.
load() {
    expect 0 info "$1" --csv
    tr -d '\r' <stdout >rows.csv
    mv stderr notes
}

# row FUNCTION SIZE SPAWNS DESPAWNS: the function's types of that size add up to those counts.
row() {
    equal "$1 $2 $(awk -F, -v name="$1" -v size="$2" '{ sub(/\/[0-9#]+$/, "", $1) }
        $1 == name && $2 == size { spawns += $3; despawns += $4 }
        END { print spawns + 0, despawns + 0 }' rows.csv)" "$*"
}

# build_game NAME FLAG...: compiles data/profiled_game.c.
build_game() {
    "${CC:-cc}" -O2 -g -pthread -I "$root/bench/preload/include" -o "$@" \
        "$root/bench/tests/data/profiled_game.c"
}

# cell FILE KEY COLUMN: a column's value in the row that starts with KEY.
cell() { column <(head -n 1 "$1" && grep -m 1 -- "^$2" "$1") "$3"; }

# await COMMAND...: until it succeeds.
await() {
    for _ in {1..1200}; do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.05
    done
    fail "never true: $*"
}
