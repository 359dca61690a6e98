#!/usr/bin/env bash
# Usage: record-shares.sh POOLBENCH [ROUNDS [GAME...]]
# Prints a markdown table of the allocator's share of real programs' processor time, by `poolbench
# profile` and by perf's samples of an unrecorded run. Both cover the whole run and count the kernel's
# work inside malloc, so perf must be allowed to sample the kernel, and libc6-dbg must be installed.
set -euo pipefail
# shellcheck source=offline.sh
source "$(dirname "$0")/offline.sh"
export LC_ALL=C.UTF-8

poolbench=$(realpath "${1:?usage: record-shares.sh POOLBENCH [ROUNDS [GAME...]]}")
rounds=${2:-5}
shift $(($# > 1 ? 2 : 1))
(($# > 0)) || set -- godot lua crawl bullet freeciv
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# shellcheck source=games.sh
source "$root/scripts/games.sh"
cp "$poolbench" "${poolbench%/*}/libpoolbench_recorder.so" . # where another user can run them

# The functions of glibc's malloc.c. A sample belongs to the innermost function outside the kernel.
allocator='^(__GI_)?_*(libc_)?(malloc|calloc|realloc|c?free|memalign|posix_memalign|aligned_alloc)(@.*)?$'
allocator+='|^_(int|mid)_|^(malloc_consolidate|unlink_chunk|tcache_|sysmalloc|systrim|heap_trim|alloc_perturb)'
allocator+='|^(__GI_)?_*(s?brk|munmap_chunk|mremap|glibc_morecore)'

quietly() { "$@" </dev/null >log 2>&1 || { cat log >&2 && exit 1; }; }

share_by_perf() {
    quietly perf record -q -N -e cpu-clock -F 5000 -g -o perf.data -- "${as_player[@]}" "${game[@]}"
    perf script -i perf.data --no-inline -F ip,sym 2>log | awk -v allocator="$allocator" '
        NF == 0 { placed = 0; next }
        placed || $1 ~ /^ffff............$/ { next }
        { placed = 1; samples++; inside += $2 ~ allocator; named += $2 ~ /^_int_/ }
        END { if (!named) { print "perf cannot name the functions of libc" >"/dev/stderr"; exit 1 }
              print 100 * inside / samples }'
}

share_by_profile() {
    rm -f run.pbt
    quietly "${as_player[@]}" ./poolbench record -o run.pbt -- "${game[@]}"
    quietly "$poolbench" profile run.pbt --loading 0
    sed -n 's/^[A-Za-z ]*llocation takes \([0-9.]*\)%.*/\1/p' log | grep . || { cat log >&2 && exit 1; }
}

median() { sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }

echo "| Program | \`profile\` | \`perf\` | Within a fifth, or one point |"
echo "| --- | ---: | ---: | --- |"
for name in "$@"; do
    prepare_game "$name"
    for ((round = 0; round < rounds; round++)); do
        share_by_perf >>"$name.perf"
        share_by_profile >>"$name.profile"
    done
    awk -v name="$name" -v ours="$(median <"$name.profile")" -v theirs="$(median <"$name.perf")" 'BEGIN {
        gap = ours > theirs ? ours - theirs : theirs - ours
        printf "| %s | %.1f%% | %.1f%% | %s |\n", name, ours, theirs, gap <= 1 || gap <= theirs / 5 ? "yes" : "no" }'
done
