#!/usr/bin/env bash
# What a recording holds of a .NET program whose allocations are known, on each installed version.
# shellcheck source=dotnet_lib.sh
source "$(dirname "$0")/dotnet_lib.sh"
compile_known

# made TYPE METHOD COUNT BYTES
made() {
    equal "$1 in $2: $(grep -F "[managed: $1] $2 (Known.dll+" out/sites.csv | sed 's/.*)"*,Known.dll,//' |
        cut -d, -f1,2)" "$1 in $2: $3,$4"
}

# within LOW VALUE HIGH
within() { (($1 <= $2 && $2 <= $3)) || fail "$2 is not from $1 to $3"; }

check_counts() {
    expect 0 record -o count.pbt -- dotnet Known.dll count
    local bytes each=Known.Program.MakeEachForm
    bytes=$(awk '$1 == "bytes" { print $2 }' stdout)
    lacks stderr warning
    expect 0 profile count.pbt --loading 0 --out out
    lacks stdout "There are no lines"
    made Known.Bullet Known.Program.Fire 400000 12800000
    contains out/stacks.folded "Shoot;Known.Program.Player;Known.Program.Fire [managed: Known.Bullet] 100000"
    contains out/stacks.folded "Shoot;Known.Program.Turret;Known.Program.Fire [managed: Known.Bullet] 300000"
    made "boxed Known.Vector" $each 100 2400
    made "boxed long" $each 100 2400
    made Action $each 100 6400
    made "Known.Bullet[]" $each 100 4800
    made "int[][,]" $each 100 4000
    made "List<Known.Spark>" $each 100 3200
    made "Func<object>" $each 100 6400
    made "closure in Known.Program" $each 100 2400
    made Known.Enemy "$each.{lambda}" 100 2400
    made "Known.Crate<int>.Lid<string>" "Known.Crate<T>.Open<U>" 100 2400
    made "state of Known.Program.Waves" Known.Program.Waves 100 3200
    contains out/sites.csv "[managed: state of Known.Script.Wait] Known.Script.Wait ("
    made Known.Größe Known.Program.Waves 100 2400
    within $((bytes * 99 / 100)) "$(sed -n 's/^"*\[managed: .*)"*,[^,]*,[0-9]*,\([0-9]*\),.*/\1/p' out/sites.csv |
        awk '{ sum += $1 } END { print sum }')" $((bytes * 101 / 100))
}

check_pauses() {
    DOTNET_GCgen0size=80000 expect 0 record -o play.pbt -- dotnet Known.dll play 1200 collect
    local frames
    frames=$(awk '$1 == "pause" { print $2 }' stdout | xargs)
    (($(wc -w <<<"$frames") >= 3)) || fail "the game collected only in frames $frames"
    expect 0 profile play.pbt --loading 1 --out out
    equal "$(paste <(column out/frames.csv frame) <(column out/frames.csv gc_pause_us) |
        awk '$2 > 0 { print $1 }' | xargs)" "$frames"
    equal "$(grep '^150,' out/frames.csv | tr -d '\r' | sed 's/.*,//')" 2
    contains out/profile.md "The game asked for 1 of those"
}

# The game's own collections of the younger generations come between the forced ones.
check_peaks() {
    expect 0 record --lifetimes -o sizes.pbt -- dotnet Known.dll play 300 young
    expect 0 tune sizes.pbt --out out
    within 20000 "$(cell out/tuning.csv sizes,Known.Bullet, peak_live)" 23000
    within 600 "$(cell out/tuning.csv sizes,Known.Spark, peak_live)" 690
    equal "$(cell out/tuning.csv sizes,Known.Enemy, peak_live)" 500
}

# After a collection, .NET makes objects to trim its array pools and to learn an enum's names again.
# Its compiler's thread makes some too, once the game has run for a while.
check_forced_garbage() {
    expect 0 record --lifetimes -o forced.pbt -- dotnet Known.dll load 700 0
    expect 0 check forced.pbt --max-allocations-per-frame 0
}

for version in $(dotnet_versions); do
    run_on Known "$version"
    check_counts
    check_pauses
    check_peaks
    check_forced_garbage
done

printf '#!/bin/sh\ncd "%s"\ndotnet Known.dll play 30\ntrue\n' "$PWD" >launcher
chmod +x launcher
expect 0 record -o launched.pbt -- ./launcher
expect 0 info launched.pbt
contains stdout "Heap: managed"

# not_attached REASON COMMAND...
not_attached() {
    expect 0 record -o none.pbt -- "${@:2}" dotnet Known.dll play 30
    contains stderr "The managed objects of 'dotnet' are not recorded: $1"
    expect 1 check none.pbt --max-allocations-per-frame 1000
}
not_attached "diagnostics are off" env DOTNET_EnableDiagnostics=0
not_attached "its launcher changed" env -u CORECLR_ENABLE_PROFILING
CORECLR_ENABLE_PROFILING=1 CORECLR_PROFILER='{11111111-2222-3333-4444-555555555555}' \
    not_attached "another profiler is set" env
expect 1 check launched.pbt --baseline none.pbt
contains stdout "none.pbt lacks the managed objects"

# A baseline holds whenever a method is inlined, and a small new site of a busy type breaks it.
DOTNET_TieredCompilation=0 expect 0 record -o inlined.pbt -- dotnet Known.dll play 300
DOTNET_JITMinOpts=1 expect 0 record -o called.pbt -- dotnet Known.dll play 300
expect 0 check inlined.pbt --baseline called.pbt
expect 0 check called.pbt --baseline inlined.pbt
expect 0 record -o debug.pbt -- dotnet Known.dll play 300 debug
expect 3 check debug.pbt --baseline inlined.pbt
contains stdout 'string\] Known.Program.Debug'
lacks stdout Known.Bullet
expect 0 record -o nothing.pbt -- dotnet Known.dll play 100 nothing
expect 0 check nothing.pbt --max-allocations-per-frame 0

# Garbage that waits for the next collection as the run ends is no growth.
expect 0 record --lifetimes -o strings.pbt -- dotnet Known.dll play 230 strings
expect 0 check strings.pbt --max-growth 10K
expect 0 record --lifetimes -o brief.pbt -- dotnet Known.dll play 50 strings
expect 0 tune brief.pbt --out out
lacks stdout "Still growing"

# The runtime's own mallocs are no pools.
expect 0 tune forced.pbt --validate sizes.pbt --out out
lacks stdout libcoreclr

# A loading screen is found without lifetimes, but no budget passes by that guess alone.
expect 0 record -o small.pbt -- dotnet Known.dll load 200 1000
expect 0 profile small.pbt --out out
contains out/profile.md "Play is frames 20 to 199."
contains out/profile.md "That leaves out 19,000 in the opening frames"
expect 1 check small.pbt --max-allocations-per-frame 2
expect 0 check small.pbt --max-allocations-per-frame 2 --loading 21

# As many objects of twice the size are twice the garbage.
expect 0 record -o large.pbt -- dotnet Known.dll load 200 2000
expect 3 check large.pbt --baseline small.pbt
contains stdout "in larger blocks"
expect 0 check small.pbt --baseline large.pbt
contains stdout "Managed leaks are not judged"
