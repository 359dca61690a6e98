#!/usr/bin/env bash
# Usage: lint.sh BUILD_DIR [FILE...]
# Runs clang-format, clang-tidy and shellcheck on the files, or on all code when none is named.
# BUILD_DIR is a build configured with the tests, for its compile_commands.json.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1
shift
files=("$@")
if ((${#files[@]} == 0)); then
    mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard)
fi

code=() units=() shell=()
for file in "${files[@]}"; do
    [[ -f $file ]] || continue
    case $file in
    *.c | *.cpp) code+=("$file") units+=("$file") ;;
    *.h | *.hpp) code+=("$file") ;;
    *.sh | *.bash | .ci/run) shell+=("$file") ;;
    esac
done

status=0
((${#code[@]} == 0)) || clang-format --dry-run --Werror "${code[@]}" || status=1
((${#shell[@]} == 0)) || shellcheck --external-sources --source-path=SCRIPTDIR "${shell[@]}" || status=1
if ((${#units[@]})); then
    # clang refuses the one flag of gcc's that it does not know.
    mkdir -p "$build/tidy"
    sed 's/ -fno-gnu-unique//' "$build/compile_commands.json" >"$build/tidy/compile_commands.json"
    # The consumer tests are projects of their own, and find our headers by the extra include paths.
    printf '%s\0' "${units[@]}" |
        xargs -0 -n 1 -P "${JOBS:-$(nproc)}" clang-tidy -p "$build/tidy" --quiet \
            --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument \
            --extra-arg=-Wno-error --extra-arg=-fsized-deallocation --extra-arg=-Wno-unused-command-line-argument \
            --extra-arg="-I$PWD/pools/include" \
            --extra-arg="-I$PWD/bench/preload/include" \
            --extra-arg="-isystem$(realpath "$build")/include" --extra-arg=-isystem/usr/include/bullet 2>&1 |
        { grep -Ev '^[0-9]+ warnings? generated\.$' || true; } || status=1
fi
((status != 0)) || echo "lint: ${#code[@]} C and C++ files and ${#shell[@]} scripts are clean"
exit "$status"
