#!/usr/bin/env bash
# The commands on stored recordings of data/csharp/Known.cs, and on games that only look like .NET.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
cp "$root/scenarios/tests/data/formats/recording-v3-dotnet.pbt" play.pbt
cp "$root/scenarios/tests/data/formats/recording-v3-dotnet-sizing.pbt" sizes.pbt

expect 0 profile play.pbt --out out
contains out/profile.md "Garbage by the game's own methods"
contains out/profile.md "| Known.Bullet | 200 | 6.25 KiB |"
contains out/profile.md "garbage collection (generation 0, 1.74 ms), after 1.24 MiB from Known.Program.Play (60%)"
contains out/profile.md "garbage collection (generation 2, 1.01 ms), which the game asked for"
equal "$(cell out/sites.csv '.managed: Known.Bullet. ' growth_bytes)" ""
expect 0 profile sizes.pbt --out out
lacks stdout "- Frames:"
equal "$(column out/frames.csv frame_us | sort -u)" ""

# An ordinary recording gives no sizes to any command.
expect 0 tune play.pbt --out unsized
contains stdout "No sizes"
lacks unsized/tuning.csv "[managed"
[[ ! -e unsized/PoolTuning.cs ]] || fail "an ordinary recording gave sizes"
load play.pbt
equal "$(cell rows.csv Known.Bullet, peak_live)" ""
expect 1 convert play.pbt -o play.csv
contains stderr "record with --lifetimes"
expect 1 check play.pbt --max-growth 1G
contains stdout "--lifetimes"
expect 1 check play.pbt --baseline sizes.pbt
contains stdout "only sizes.pbt is a sizing run"
expect 1 tune sizes.pbt --validate play.pbt --out out

expect 0 tune play.pbt sizes.pbt --out out
equal "$(awk '$3 == "class" && $1 == "public" { print $4 } $4 == "Peak" { print $6 }' out/PoolTuning.cs | xargs)" \
    "Bullet 20200; Spark 650; Enemy 500;"
contains out/tuning.md "| Known.Bullet | pool 24,240 | 20,200 |"
contains out/tuning.md "| string | remove |"
expect 1 check play.pbt --tuning out/tuning.csv
expect 0 check sizes.pbt --tuning out/tuning.csv
expect 3 check sizes.pbt --max-growth 100K
expect 3 check play.pbt --max-allocations-per-frame 289
expect 0 check play.pbt --max-allocations-per-frame 291

# unsupported DECLARATION REASON
unsupported() {
    printf '#include <stdlib.h>\n%s\nint main(void) { return malloc(1) == NULL; }\n' "$1" >game.c
    "${CC:-cc}" -rdynamic -o game game.c
    expect 0 record --lifetimes -o game.pbt -- ./game
    contains stderr "The managed objects of 'game' are not recorded: $2"
    contains stderr "--lifetimes had no effect"
}
unsupported 'int DotNetRuntimeDebugHeader = 1;' "NativeAOT takes no profiler"
unsupported 'void mono_jit_init(void) {}' "it runs on Mono"
