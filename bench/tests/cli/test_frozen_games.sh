#!/usr/bin/env bash
# The released command lines of race, allocators and diagnose.
# shellcheck source=frozen_lib.sh
source "$(dirname "$0")/frozen_lib.sh"
need_hyperfine
make_workloads
race=$out/race.csv
timings=$out/allocators.csv

expect 0 tune play.pbt --quick --rounds 3 --allocator system --cost fire_gun=1us
shown 0 race --quick --pools poolbench-out/tuning.csv --frames 20 --rounds 2 -- ./lua_host entities.lua 1000
wrote "$out" race.html race.md race.csv
frozen_columns "$race"
contains "$race" "pools over system,pools,"
contains "$race" jemalloc
equal "$(cell "$race" system, role) $(cell "$race" system, frames)" "baseline 20"
shown 0 race --vs './game-new level3' --rounds 2 -- ./game-old level3
equal "$(column "$race" role | xargs)" "baseline command control"
shown 0 race --allocator system:SETTING=1 --seconds 0.1 --rounds 2 --one-at-a-time --program shooter \
    --out alone -- ./shooter 100000000
contains alone/race.csv system:SETTING=1,

shown 0 allocators --rounds 2 -- ./game --replay "boss fight.demo" --frames 3000
wrote "$out" allocators.csv allocators.md
frozen_columns "$timings"
equal "$(column "$timings" allocator | head -n 1) $(column "$timings" rounds | head -n 1)" "system 2"
contains "$timings" ,tcmalloc,
echo 'void *__libc_malloc(unsigned long); void *malloc(unsigned long size) { return __libc_malloc(size); }' |
    "${CC:-cc}" -shared -fPIC -x c - -o libmine.so
shown 0 allocators --allocator mimalloc,./libmine.so --rounds 2 -- ./game --benchmark
contains "$timings" ,mimalloc,
contains "$timings" libmine.so,
shown 0 allocators --allocator jemalloc,jemalloc:MALLOC_CONF=narenas:1,tcache:false --rounds 2 \
    --program shooter --out settings -- ./game
contains settings/allocators.csv '"jemalloc:MALLOC_CONF=narenas:1,tcache:false"'
shown 0 allocators --allocator system --rounds 2 --frames 10 -- ./shooter 100000000
equal "$(distinct "$timings" verdict)" "baseline control"

shown 0 allocators --allocator gamepool --rounds 2 -- ./game --benchmark
contains "$timings" ,gamepool,

# Without a command, workloads are replayed.
replays() {
    shown 0 allocators --allocator system --rounds 2 --workload "${@:2}"
    equal "$(distinct "$timings" command)" "$1"
}
replays odd.csv "${log_options[@]}"
replays design.ini "${design_options[@]}"
replays play.pbt "${recording_options[@]}"

copies=(--status 0 --network --real-files)
shown 0 race --vs ./game-new --rounds 2 "${copies[@]}" -- ./game
shown 0 allocators --allocator system --rounds 2 "${copies[@]}" -- ./game
shown 0 diagnose --quick --frames 20 --seconds 60 --loading 1 --allocator system --program shooter \
    --one-at-a-time "${copies[@]}" --out diagnosis -- ./game
wrote diagnosis diagnosis.html diagnosis.md recording.pbt profile.html tuning.csv race.csv

all_were_run race allocators diagnose
