#!/usr/bin/env bash
# Usage: fuzz.sh BUILD_DIR [TARGET...]
# Builds the libFuzzer targets of bench/fuzz and runs each for FUZZ_SECONDS (300). The corpus grows
# under BUILD_DIR/corpus, and an input that fails is kept under BUILD_DIR/findings. For a short
# run, FUZZ_OPTIMISATION=-O0 saves more in building than it loses in fuzzing.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

build=$1
shift
all=(event_log counts scenario pbt heaptrack results tuning)
(($#)) || set -- "${all[@]}"
for target in "$@"; do
    if [[ " ${all[*]} " != *" $target "* ]]; then
        echo "fuzz: unknown target '$target'; the targets are ${all[*]}" >&2
        exit 2
    fi
done

read -r -a cmake_flags <<<"${CMAKE_FLAGS:-}"
cmake -S . -B "$build" --log-level=WARNING "${cmake_flags[@]}" \
    -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DPOOLBENCH_SANITIZE=address,undefined,fuzzer-no-link -DPOOLBENCH_SANITIZE_OPTIMISATION="${FUZZ_OPTIMISATION:--O1}" \
    -DCMAKE_C_FLAGS=-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
cmake --build "$build" -j "${JOBS:-$(nproc)}" --target "${@/#/fuzz_}"

# Every target gets every sample, and keeps those that reach its own reader.
seeds=$build/seeds
mkdir -p "$seeds" "$build/findings"
find bench/fuzz/seeds bench/tests/data/formats scenarios/examples scenarios/tests/data reports/tests/data/formats -type f \
    -exec cp -f {} "$seeds" \;
gzip -c "$seeds/events.csv" >"$seeds/events.gz"
zstd -qc "$seeds/events.csv" >"$seeds/events.zst"
iconv -f UTF-8 -t UTF-16 "$seeds/events.csv" >"$seeds/events.utf16"

status=0
for target in "$@"; do
    log=$build/$target.log
    mkdir -p "$build/corpus/$target"
    if "$build/bench/fuzz/fuzz_$target" "$build/corpus/$target" "$seeds" -timeout=30 \
        -max_total_time="${FUZZ_SECONDS:-300}" -artifact_prefix="$build/findings/$target-" 2>"$log"; then
        echo "fuzz: $target: nothing found. $(tail -n 1 "$log")"
    else
        grep -v '^#[0-9]' "$log" | tail -n 60 >&2
        echo "fuzz: $target FAILED; see $log" >&2
        status=1
    fi
done
exit "$status"
