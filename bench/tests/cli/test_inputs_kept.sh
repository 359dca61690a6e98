#!/usr/bin/env bash
# No command replaces its own input, by whatever name the output reaches it.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
recording=$root/scenarios/tests/data/formats/recording-v2.pbt
cp "$recording" play.pbt
chmod u+w play.pbt
mkdir out
ln -s play.pbt soft.pbt
ln play.pbt hard.pbt

refused() {
    expect 1 "$@"
    contains stderr "is this command's input"
    cmp play.pbt "$recording" || fail "$* changed the recording"
}
for name in play.pbt ./out/../play.pbt "$PWD/play.pbt" soft.pbt hard.pbt; do
    refused convert play.pbt -o "$name"
done
refused convert soft.pbt -o play.pbt
# shellcheck disable=SC2094
refused convert - -o play.pbt <play.pbt
ln -s ../play.pbt out/sites.csv
refused profile play.pbt --out out
equal "$(ls out)" sites.csv

expect 0 convert play.pbt -o trace.pbt
contains stderr "stacks, times"
expect 0 convert trace.pbt -o again.pbt
lacks stderr "stacks, times"

printf 'frame,op,type,id,x\n0,spawn,a,7,0.5\n1,despawn,a,7,0.6\n' >log.csv
cp log.csv out/tuning.csv
refused convert out/tuning.csv -o out/tuning.csv
refused tune out/tuning.csv --out out --top 0 --allocator system --quick
cmp log.csv out/tuning.csv || fail "the log was replaced"

printf '#!/bin/sh\nls\n' >run.sh
chmod +x run.sh
expect 2 record -o run.sh -- ./run.sh
contains run.sh "#!/bin/sh"
expect 2 record -o soft.pbt -- ./run.sh --replay=play.pbt
cmp play.pbt "$recording" || fail "record replaced a file of its command"
