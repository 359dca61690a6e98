#!/usr/bin/env bash
# Usage: lint.sh BUILD_DIR [FILE...]
# Runs clang-format, clang-tidy, shellcheck, eslint and stylelint on the files, or on all code when
# none is named.
# BUILD_DIR is a build configured with the tests, for its compile_commands.json.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1
shift
files=("$@")
if ((${#files[@]} == 0)); then
    mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard)
fi

code=() units=() shell=() javascript=() css=()
for file in "${files[@]}"; do
    [[ -f $file ]] || continue
    case $file in
    *.c | *.cpp) code+=("$file") units+=("$file") ;;
    *.h | *.hpp) code+=("$file") ;;
    *.sh | *.bash | .ci/run) shell+=("$file") ;;
    *.js) javascript+=("$file") ;;
    *.css) css+=("$file") ;;
    esac
done

# Debian has no stylelint, and only an eslint from 2019, so npm installs pinned ones.
web=$(realpath "$build")/web-lint
install_web_linters() {
    mkdir -p "$web"
    cp scripts/web-lint/* "$web"
    if ! cmp -s "$web/package-lock.json" "$web/installed.json"; then
        npm ci --prefix "$web" --ignore-scripts --no-audit --no-fund --loglevel=error
        cp "$web/package-lock.json" "$web/installed.json"
    fi
}
((${#javascript[@]} + ${#css[@]} == 0)) || install_web_linters

status=0
((${#code[@]} == 0)) || clang-format --dry-run --Werror "${code[@]}" || status=1
((${#shell[@]} == 0)) || shellcheck --external-sources --source-path=SCRIPTDIR "${shell[@]}" || status=1
if ((${#javascript[@]})); then
    "$web/node_modules/.bin/eslint" --config "$web/eslint.config.mjs" --max-warnings 0 "${javascript[@]}" || status=1
fi
if ((${#css[@]})); then
    "$web/node_modules/.bin/stylelint" --config "$web/stylelint.config.mjs" "${css[@]}" || status=1
fi
if ((${#units[@]})); then
    # clang refuses the one flag of gcc's that it does not know.
    mkdir -p "$build/tidy"
    sed 's/ -fno-gnu-unique//' "$build/compile_commands.json" >"$build/tidy/compile_commands.json"
    # The analyser chases pointers through some hundreds of megabytes, so huge pages speed it up.
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864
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
((status != 0)) || echo "lint: ${#code[@]} C and C++ files, $((${#shell[@]} + ${#javascript[@]})) scripts and ${#css[@]} style sheets are clean"
exit "$status"
