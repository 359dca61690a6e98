#!/usr/bin/env bash
# The released command lines of run, compare, report and micro.
# shellcheck source=frozen_lib.sh
source "$(dirname "$0")/frozen_lib.sh"
make_workloads
results=$out/results.csv
brief=(--rounds 2 --allocator system)
stack_only=("${brief[@]}" --strategy stack --no-warming)

shown 0 run --quick --seconds 0.5 --scale 0.1 "${stack_only[@]}"
for genre in bullet_hell network pathfinding roguelike survival tower_defense ui_list; do
    equal "$(value "$results" scenario $genre role)" baseline
done
wrote "$out" results.json results.csv warming.csv report.md report.html
frozen_columns "$results"
frozen_columns "$out/warming.csv"
equal "$(distinct "$out/warming.csv" warming)" ""

shown 0 run bullet_hell --scale 0.1 --seconds 0.5 --seed 7 "${brief[@]}"
for strategy in malloc stack concurrent array ecs_tag; do
    equal "$(value "$results" strategy $strategy rounds)" 2
done
equal "$(value "$out/warming.csv" warming startup strategy)" stack

# Each strategy's name. The scoped pool, the arena and the ring need workloads that suit them.
strategies=stack,stack_checked,handle,keyed,adaptive,concurrent,thread_local,size_classes,array,columns
strategies+=,ecs_tag,ecs_bit,ecs_plain,ecs_move,ecs_flag
shown 0 run tower_defense --scale 0.2 --seconds 0.5 "${brief[@]}" --strategy $strategies --no-warming
equal "$(distinct "$results" strategy)" "$(tr , '\n' <<<$strategies,malloc,control,noop | LC_ALL=C sort | xargs)"
shown 0 run pathfinding --seconds 0.5 "${brief[@]}" --strategy scoped,arena --no-warming
equal "$(distinct "$results" strategy)" "arena control malloc noop scoped"
shown 0 run play.csv --all --aged-heap --evict-cache 64 "${brief[@]}" --no-warming
contains "$results" ,ring,
contains "$results" ,keyed,

shown 0 run play.csv --rounds 2 --strategy stack --no-warming --allocator jemalloc --cross
contains "$results" play,stack,jemalloc,
"${CXX:-c++}" -O1 -shared -fPIC -I "${poolbench%/*}/include" -I "$root/pools/include" \
    "$root/bench/examples/plugins/boost_pool.cpp" -o boost_pool.so
shown 0 run bullet_hell --plugin ./boost_pool.so --scale 0.1 --seconds 0.5 "${stack_only[@]}"
contains "$results" ,boost,

shown 0 run "${log_options[@]}" "${stack_only[@]}"
equal "$(distinct "$results" peak_live_bytes)" 800
shown 0 run "${design_options[@]}" "${stack_only[@]}"
equal "$(distinct "$results" scenario)" design
shown 0 run "${recording_options[@]}" "${stack_only[@]}"
equal "$(distinct "$results" scenario)" play
expect 0 tune play.csv --quick --top 0 --allocator system --out tuning
cp play.csv level3.csv
shown 0 run level3.csv --tuning tuning/tuning.csv "${stack_only[@]}"
equal "$(value "$results" strategy stack tuned) $(value "$results" strategy stack misses)" "yes 0"
shown 0 run play.csv --plant-slowdown stack:10 "${stack_only[@]}" --out planted
contains planted/report.md "on purpose"

# A run compared with itself has no regression, however noisy the machine is.
shown 0 run ui_list --seconds 1 "${stack_only[@]}" --rounds 4 --out old
cp -r old new
shown 0 compare old new
shown 0 compare old new --threshold 10
contains stdout "## "
contains stdout "10%"
shown 0 compare old/results.json new --format text
lacks stdout "## "

cp -r old out
rm out/report.md
shown 0 report out
cmp old/report.md out/report.md || fail "report.md was not rebuilt byte for byte"
shown 0 report out --out elsewhere
cmp old/results.csv elsewhere/results.csv || fail "results.csv was not rebuilt byte for byte"
shown 0 report out --frames
frozen_columns stdout report
equal "$(grep -c '^ui_list,stack,' stdout)" 60

shown 0 micro --strategy stack,handle --case lifo,churn --size 64 --threads 1 --quick --rounds 1 --allocator system
wrote "$out" micro.csv micro.md micro.json
frozen_columns "$out/micro.csv"
equal "$(distinct "$out/micro.csv" strategy) / $(distinct "$out/micro.csv" case)" "handle malloc stack / churn lifo"
cases=get,return,iterate,pair,lifo,fifo,random,churn,handoff
shown 0 micro --quick --rounds 1 --strategy concurrent --case $cases --size 16 --threads 1,2 --allocator system --out all
equal "$(distinct all/micro.csv case)" "$(tr , '\n' <<<$cases | sort | xargs)"

all_were_run run compare report micro
