#!/usr/bin/env bash
# The C# example as its manual page takes it, and the collector's settings in a race.
# shellcheck source=dotnet_lib.sh
source "$(dirname "$0")/dotnet_lib.sh"
[[ $(dotnet --version) == 1[0-9].* ]] || need "the SDK of .NET 10"
PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -F libSDL2-2.0.so.0 >/dev/null || need libSDL2

cp -R "$root/bench/examples/csharp" game
compile plain game/*.cs
expect 0 record --lifetimes -o sizes.pbt -- dotnet plain.dll 400
read -r bullets _ <stdout
contains stderr "400 frames"
expect 0 tune sizes.pbt --out out
peak=$(cell out/tuning.csv sizes,BulletHell.Bullet, peak_live)
((bullets <= peak && peak <= bullets * 115 / 100)) || fail "$bullets bullets were sized as $peak"

mv out/PoolTuning.cs game
DOTNET_CLI_HOME=$PWD dotnet build game -c Release -p:Pooled=true -o pooled --disable-build-servers >stdout ||
    fail "the pooled game does not build"
expect 0 record -o pooled.pbt -- pooled/BulletHell 400
contains stdout "$bullets bullets"
contains stdout " 0 misses, 0 collections in play"
expect 0 check pooled.pbt --max-allocations-per-frame 0
expect 3 check sizes.pbt --max-allocations-per-frame 0

# The game makes 17 MiB, and so never reaches a collection at 64. A wrong name is ignored.
compile_known
export DOTNET_GCgen0size=C00000
expect 0 race --rounds 2 --quick --loading 1 --allocator system:DOTNET_GCgenzero=1 --out out -- \
    dotnet Known.dll play 2000
grep -F DOTNET_GCgenzero out/race.csv | grep -qF "collected as it does without" || fail "a wrong name passed"
expect 0 diagnose --quick --allocator system --loading 1 --out out -- dotnet Known.dll play 2000
grep -F gen0size=100000, out/race.csv | grep -qF "Collections: " || fail "1 MiB was not proven"
grep -F gen0size=4000000, out/race.csv | grep -qF "too short" || fail "64 MiB was raced"
contains out/diagnosis.md "The collector paused it"
contains out/diagnosis.md "| Known.Bullet | pool 2"
contains out/PoolTuning.cs "class Enemy"
