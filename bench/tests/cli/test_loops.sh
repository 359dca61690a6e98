#!/usr/bin/env bash
# No strategy's per-object loop may make an indirect call: one costs as much as a pool operation.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
skip_if_sanitized
[[ ${POOLBENCH_BUILD_TYPE:-} == Rel* || ${POOLBENCH_BUILD_TYPE:-} == MinSizeRel ]] || exit 77

# Prints each indirect call or jump (x86-64, then aarch64) in the functions named timed_*.
indirect_calls() {
    objdump -d --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ </ { name = $2; timed = name ~ /^<timed_(apply|update)_/; if (timed) print name > "seen" }
        timed && /[ \t]((call|jmp)q? +\*|(blr|br)[ \t])/ { print name, $0 }'
}

cat >planted.c <<'C'
void timed_apply_planted(void (*get)(void), int count) { while (count--) get(); }
C
"${CC:-cc}" -O2 -c planted.c
[[ -n $(indirect_calls planted.o) ]] || fail "a planted indirect call was not found"

equal "$(indirect_calls "$poolbench")" ""
while read -r strategy; do
    contains seen "<timed_apply_$strategy>"
    contains seen "<timed_update_$strategy>"
done < <(sed -n 's/^PB_STRATEGY(\(.*\))$/\1/p' "$root/bench/src/strategies/strategies.def")
