#!/usr/bin/env bash
# The released command lines of list, info, convert, record, profile and check.
# shellcheck source=frozen_lib.sh
source "$(dirname "$0")/frozen_lib.sh"
make_workloads
rows() { tail -n +2 stdout | tr -d '\r' | xargs; }

shown 0 --version
grep -qE '^poolbench [0-9]+\.[0-9]+' stdout || fail "no version"
shown 0 generate markdown -o commands.md
contains commands.md "## run"
shown 0 list
for name in bullet_hell survival roguelike tower_defense pathfinding network ui_list system jemalloc mimalloc tcmalloc; do
    grep -qE "^ +$name " stdout || fail "list has lost $name"
done

# info and convert, which must read a workload alike.
shown 0 info survival
contains stdout "peak live"
shown 0 info play.csv
contains stdout bullet
shown 0 info play.csv --csv
frozen_columns stdout info
equal "$(rows)" "bullet,48,400,400,10 spark,16,80,80,2"
shown 0 convert play.csv -o converted.pbt
shown 0 info - --csv <converted.pbt
equal "$(rows)" "bullet,48,400,400,10 spark,16,80,80,2"
shown 0 convert roguelike -o roguelike.csv
frozen_columns roguelike.csv convert
shown 0 convert play.csv --output -
equal "$(grep -c ,spawn,bullet, stdout)" 400

read_alike() {
    shown 0 convert "$@" -o alike.pbt
    expect 0 info alike.pbt --csv
    mv stdout converted
    shown 0 info "$@" --csv
    cmp stdout converted || fail "convert and info differ on $*"
}
read_alike "${log_options[@]}"
equal "$(rows)" "bullet,80,210,200,10"
expect 0 info alike.pbt
contains stdout "at 30.0 a second"
read_alike "${design_options[@]}"
spawns=$(column stdout spawns)
((spawns > 1000 && spawns < 1400)) || fail "a second at twice 600 a second has $spawns spawns"
expect 0 convert "${design_options[@]}" --seed 8 -o other.pbt
! cmp -s alike.pbt other.pbt || fail "--seed changes nothing"
read_alike "${recording_options[@]}"
equal "$(distinct stdout type)" "emit_sparks update"

# record
bullets_in() { expect 0 info "$1" --csv && value stdout size 48 spawns; }
shown 0 record -o level.pbt -- ./game --level 3
equal "$(bullets_in level.pbt)" 3000
shown 0 record --lifetimes -o lifetimes.pbt -- ./game
shown 0 record -o lua.pbt -- ./lua_host entities.lua 1000
shown 0 record -o new.pbt --frames 600 -- ./game --demo
equal "$(bullets_in new.pbt)" 3000
shown 0 record --output short.pbt --frames 10 --keep-running -- sh -c './shooter 30 && echo played on'
contains stdout "played on"
equal "$(bullets_in short.pbt)" 1000
shown 0 record -o timed.pbt --seconds 0.2 -- ./shooter 100000000
wrote . timed.pbt
shown 0 record -o deep.pbt --depth 20 --wrapper fire_gun --process 'shoot*' -- ./game
expect 0 info deep.pbt --csv
equal "$(distinct stdout type)" "emit_sparks update"

# profile
shown 0 profile play.pbt
wrote "$out" profile.html profile.md frames.csv sites.csv stacks.folded timeline.json
frozen_columns "$out/frames.csv"
frozen_columns "$out/sites.csv"
equal "$(cell "$out/sites.csv" fire_gun allocations) $(cell "$out/frames.csv" 12, allocations)" "3000 120"
shown 0 profile play.pbt --frame 12
contains stdout fire_gun
shown 0 profile "${recording_options[@]}" --frames 10:14 --loading 12 --out part
equal "$(column part/frames.csv frame | xargs) / $(column part/frames.csv loading | xargs)" "10 11 12 13 14 / 1 1 0 0 0"
equal "$(cell part/sites.csv update allocations)" 500

# check
cp play.pbt main.pbt
shown 0 check new.pbt --baseline main.pbt
contains stdout "## "
shown 0 check new.pbt --baseline lua.pbt --format text
lacks stdout "## "
event_log 20 >busier.csv
shown 3 check busier.csv --baseline play.csv --format markdown
contains stdout "| bullet "
shown 0 check busier.csv --baseline play.csv --tolerance 150
shown 0 check play.csv --baseline play.csv --tolerance 0
shown 0 check play.pbt --max-allocations-per-frame 120 --max-burst 120 --max-growth 64KiB --frames 5:25
shown 3 check play.pbt --max-allocations-per-frame 119
shown 3 check play.pbt --max-burst 119 --wrapper fire_gun
contains stdout update
shown 0 check odd.csv --column op=what --default-size 80 --fps 30 --loading 2 --max-burst 12
expect 0 tune play.csv --quick --top 0 --allocator system
for file in tuning.csv warm_hints.json; do
    shown 0 check play.csv --tuning "$out/$file"
    shown 3 check busier.csv --tuning "$out/$file"
done
shown 2 check play.csv

all_were_run list info convert record profile check
