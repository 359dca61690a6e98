#!/usr/bin/env bash
# Usage: bench-dotnet.sh POOLBENCH [PART...]
# Holds recordings of .NET programs against what the programs and the runtime say themselves, on
# each installed version. The parts are cost, compiler, pauses, peaks and example.
set -euo pipefail

poolbench=$(realpath "${1:?usage: bench-dotnet.sh POOLBENCH [PART...]}")
parts=("${@:2}")
((${#parts[@]})) || parts=(cost compiler pauses peaks example)
root=$(realpath "$(dirname "$0")/..")
command -v dotnet >/dev/null || { echo "bench-dotnet: put .NET on the PATH; scripts/setup-dotnet.sh installs it" >&2 && exit 1; }
# shellcheck source=../bench/tests/data/csharp/tools.sh
source "$root/bench/tests/data/csharp/tools.sh"
sources=$root/bench/tests/data/csharp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compile Known "$sources/Known.cs"

record() { "$poolbench" record -o run.pbt "$@" 2>/dev/null; }
median() { sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
peak_of() { awk -F, -v type="$1" '$2 == type { print $4 }' out/tuning.csv; }

cost() {
    local version kind plain recorded
    for version in $(dotnet_versions); do
        run_on Known "$version"
        for kind in objects boxes; do
            plain=$(for _ in 1 2 3; do dotnet Known.dll time 1000000 $kind; done | cut -d' ' -f2 | median)
            recorded=$(for _ in 1 2 3; do record -- dotnet Known.dll time 1000000 $kind; done | cut -d' ' -f2 | median)
            echo ".NET $version, $kind: $plain ns each, and $recorded ns when recorded."
        done
    done
}

# The runtime's total is printed by a start-up hook, as the compiler exits.
compiler_run() {
    local options
    mapfile -t options < <(compiler_options)
    compile Hook -target:library "$sources/Hook.cs"
    local command=(dotnet "$(compiler)" "${options[@]}" -out:game.dll "$root"/bench/examples/csharp/*.cs)
    "${command[@]}"
    mv game.dll unrecorded.dll
    local total
    total=$(DOTNET_STARTUP_HOOKS=$PWD/Hook.dll record -- "${command[@]}")
    cmp game.dll unrecorded.dll
    "$poolbench" profile run.pbt --loading 0 --out out >/dev/null 2>&1
    sed -n 's/^"*\[managed: .*"*,[^,]*\.dll,\([0-9]*\),\([0-9]*\),.*/\1 \2/p' out/sites.csv |
        awk -v total="$total" '{ objects += $1; bytes += $2 } END {
            printf "The C# compiler: %d objects of %d bytes, %.4f of the total of the runtime; the same output.\n",
                objects, bytes, bytes / total }'
}

pauses() {
    local version run
    for version in $(dotnet_versions); do
        run_on Known "$version"
        for run in {1..20}; do
            DOTNET_GCgen0size=400000 record -- dotnet Known.dll play 1500 collect >own
            "$poolbench" profile run.pbt --loading 1 --out out >/dev/null 2>&1
            awk -F, -v run="$run" 'NR == FNR { split($0, words, " "); own[words[2]] = words[3]; next }
                { sub(/\r/, "") }
                FNR > 1 && ($14 > 0 || $1 in own) { print run, $14, own[$1] + 0, $15 }' own out/frames.csv
        done | awk -v version="$version" '
            $2 == 0 || $3 == 0 { misplaced[$1] = 1; next }
            $4 != "collection" { unnamed[$1] = 1 }
            { ratio = $2 / $3; count++; if (count == 1 || ratio < low) low = ratio; if (ratio > high) high = ratio }
            END { printf ".NET %s: %d pauses, at %.3f to %.3f of the figures of the runtime. All were in their frames in %d runs of 20, and named as hitches in %d.\n",
                      version, count, low, high, 20 - length(misplaced), 20 - length(unnamed) }'
    done
}

peaks() {
    local version
    for version in $(dotnet_versions); do
        run_on Known "$version"
        record --lifetimes -- dotnet Known.dll play 600 >/dev/null
        "$poolbench" tune run.pbt --out out >/dev/null 2>&1
        echo ".NET $version: peaks of 20000, 600 and 500 were sized as" \
            "$(peak_of Known.Bullet), $(peak_of Known.Spark) and $(peak_of Known.Enemy)."
    done
}

example() {
    cp -R "$root/bench/examples/csharp" game
    dotnet build game -c Release -o plain --disable-build-servers >/dev/null
    record --lifetimes -- dotnet plain/BulletHell.dll 2000
    "$poolbench" tune run.pbt --out out >/dev/null 2>&1
    echo "These were sized as $(peak_of BulletHell.Bullet) and $(peak_of BulletHell.Spark)."
    mv out/PoolTuning.cs game
    dotnet build game -c Release -p:Pooled=true -o pooled --disable-build-servers >/dev/null
    dotnet pooled/BulletHell.dll 2000
    "$poolbench" race --fps 120 --vs 'dotnet pooled/BulletHell.dll 2000' --out out -- dotnet plain/BulletHell.dll 2000
}

for part in "${parts[@]}"; do
    case $part in
    cost) cost ;;
    compiler) compiler_run ;;
    pauses) pauses ;;
    peaks) peaks ;;
    example) example ;;
    *) echo "bench-dotnet: there is no part '$part'" >&2 && exit 2 ;;
    esac
done
