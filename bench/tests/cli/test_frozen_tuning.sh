#!/usr/bin/env bash
# The released command lines of tune.
# shellcheck source=frozen_lib.sh
source "$(dirname "$0")/frozen_lib.sh"
make_workloads
tuning=$out/tuning.csv
untimed=(--top 0 --allocator system)
timed=(--quick --rounds 3 --allocator system)
bullet() { value "${2:-$tuning}" type bullet "$1"; }

shown 0 tune --seconds 1 --scale 0.2 "${untimed[@]}"
equal "$(distinct "$tuning" scenario)" "bullet_hell network pathfinding roguelike survival tower_defense ui_list"
shown 0 tune play.pbt "${timed[@]}"
wrote "$out" tuning.html tuning.md tuning.csv pool_tuning.h warm_hints.json
frozen_columns "$tuning"
equal "$(value "$tuning" type fire_gun size) $(value "$tuning" type fire_gun spawns)" "48 3000"
shown 0 tune "${recording_options[@]}" "${untimed[@]}"
equal "$(distinct "$tuning" type)" "emit_sparks update"

event_log 10 >level1.csv
event_log 20 >level2.csv
event_log 30 >level3.csv
shown 0 tune level1.csv level2.csv --validate level3.csv --out tuning "${timed[@]}"
sizes=$(for name in peak_live initial max validation_peak validation_misses; do bullet $name tuning/tuning.csv; done | xargs)
equal "$sizes" "20 24 40 30 1"
for macro in 'NAME "bullet"' 'SIZE 48' 'INITIAL 24' 'MAX 40' 'GROWTH_STEP 8' 'APPLY(desc)'; do
    contains tuning/pool_tuning.h "#define POOL_BULLET_$macro"
done
contains tuning/warm_hints.json '"count": 24'

# The game has pooled its bullets, so that a new recording lacks them.
cp play.pbt new.pbt
shown 0 tune new.pbt --keep tuning/tuning.csv --out tuning "${untimed[@]}"
contains tuning/pool_tuning.h "#define POOL_BULLET_INITIAL 24"
cp level3.csv pools.csv
shown 0 tune new.pbt pools.csv --out tuning "${untimed[@]}"
contains tuning/pool_tuning.h "#define POOL_BULLET_INITIAL 36"

shown 0 tune level1.csv level2.csv --separate --headroom bullet=1.5 --max-headroom 3 "${untimed[@]}"
equal "$(distinct "$tuning" scenario) $(bullet initial) $(bullet max)" "level1 level2 15 30"
shown 0 tune level3.csv --memory-budget 1KiB "${untimed[@]}"
(($(bullet bytes) <= 1024)) || fail "the budget is exceeded"
shown 0 tune level3.csv --stable 'bul*' --crosses-threads spark "${timed[@]}"
equal "$(bullet dense_strategy)/$(value "$tuning" type spark strategy)" /concurrent
shown 0 tune level3.csv --entity bullet --engine spark --cost spark=40us "${timed[@]}"
[[ $(bullet strategy) == ecs_* ]] || fail "an entity is given $(bullet strategy)"
equal "$(value "$tuning" type spark verdict)" pool

shown 0 tune "${log_options[@]}" "${untimed[@]}"
equal "$(distinct "$tuning" type) $(bullet size) $(bullet spawns_per_second)" "bullet 80 300.000"
shown 0 tune "${design_options[@]}" --seeds 2 --validate-seeds 1 "${untimed[@]}"
(($(bullet validation_peak) > 0)) || fail "no further seed was replayed"

all_were_run tune
