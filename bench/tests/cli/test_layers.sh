#!/usr/bin/env bash
# The sources include one another only in the order of docs/architecture.md.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build

"$root/scripts/layers.sh" 2>stderr || fail "an #include is out of order"

# judged VERDICT FILE HEADER: for a tree in which FILE includes HEADER.
judged() {
    local verdict=allowed
    rm -rf tree
    mkdir -p tree/{pools,scenarios,reports,bench} "tree/${2%/*}"
    echo "#include $3" >"tree/$2"
    "$root/scripts/layers.sh" tree 2>stderr || verdict=refused
    equal "$verdict $2 $3" "$*"
    [[ $verdict == allowed ]] || contains stderr "$2:1: "
}
judged allowed bench/src/race/a.c '"game/copy.h"'
judged allowed bench/src/race/a.c '<sys/wait.h>'
judged allowed bench/src/diagnose/a.c '"race/race.h"'
judged allowed reports/src/a.c '<scenarios/base.h>'
judged refused bench/src/race/a.c '"tune/tune.h"'
judged refused bench/src/race/a.c '"../tune/tune.h"'
judged refused bench/src/new/a.h '"check/check.h"'
judged refused bench/src/analysis/a.c '"profile/sites.h"'
judged refused bench/src/system/a.c '"measure/crew.h"'
judged refused scenarios/src/a.c '<reports/csv.h>'
judged refused reports/src/a.c '<gamepool/stack.h>'
judged refused pools/src/a.c '"../../scenarios/include/scenarios/base.h"'
