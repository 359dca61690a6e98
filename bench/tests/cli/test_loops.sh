#!/usr/bin/env bash
# No strategy's per-object loop may make an indirect call: one costs as much as a pool operation.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build
[[ ${POOLBENCH_BUILD_TYPE:-} == Rel* || ${POOLBENCH_BUILD_TYPE:-} == MinSizeRel ]] || exit 77

# Prints each indirect call or jump (x86-64, then aarch64) in the functions named timed_*. A batch
# may jump once, through the table that chooses its loop.
indirect_calls() {
    objdump -d --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ </ { name = $2; timed = name ~ /^<timed_/; jumps = name ~ /^<timed_batch_/; if (timed) print name > "seen" }
        timed && /[ \t](callq? +\*|blr[ \t])/ { print name, $0 }
        timed && /[ \t](jmpq? +\*|br[ \t])/ && jumps-- <= 0 { print name, $0 }'
}

cat >planted.c <<'C'
void timed_apply_planted(void (*get)(void), int count) { while (count--) get(); }
C
"${CC:-cc}" -O2 -c planted.c
[[ -n $(indirect_calls planted.o) ]] || fail "a planted indirect call was not found"

indirect_calls "$poolbench" >found
equal "$(<found)" ""
grep -oh '^PB_DEFINE_[A-Z_]*([a-z_]*' "$root"/bench/src/adapters/*.c >loops
while IFS='(' read -r macro name; do
    contains seen "<timed_apply_$name>"
    contains seen "<timed_update_$name>"
    [[ $macro == PB_DEFINE_REPLAY_LOOP ]] || contains seen "<timed_batch_$name>"
done <loops
