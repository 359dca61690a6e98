#!/usr/bin/env bash
# Usage: test-cross.sh FOLDER [windows|aarch64]...
# Builds gamepool, its recipes and the two-file drop-in for other platforms, and runs their tests
# under Wine and qemu-user.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
work=$(cd "$1" && pwd)
shift
(($#)) || set -- windows aarch64

# Debian has no CMocka for Windows, so it is built from Debian's source package. The lists are
# private to this folder: the system's apt settings stay as they are.
fetch_cmocka() {
    [[ ! -f $work/cmocka/src/cmocka.c ]] || return 0
    mkdir -p "$work/apt/lists/partial" "$work/cmocka"
    cd "$work/apt"
    # shellcheck disable=SC2016 # apt expands these itself
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' | sort -u >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=none
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update || echo "test-cross: some package sources have no source lists" >&2
    "${apt[@]}" source --download-only cmocka
    tar -xf cmocka_*.orig.tar.?z -C "$work/cmocka" --strip-components=1
}

test_platform() {
    local name=$1 system=$2 processor=$3 compiler=$4 emulator=$5 folder=$work/$1
    local toolchain=(-DCMAKE_SYSTEM_NAME="$system" -DCMAKE_SYSTEM_PROCESSOR="$processor"
        -DCMAKE_C_COMPILER="$compiler" -DCMAKE_CROSSCOMPILING_EMULATOR="$emulator"
        -DCMAKE_EXE_LINKER_FLAGS=-static-libgcc -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc
        -DCMAKE_BUILD_TYPE=Release --log-level=WARNING -Wno-dev --no-warn-unused-cli)
    echo "test-cross: $name"
    cmake -S "$work/cmocka" -B "$folder/cmocka-build" "${toolchain[@]}" -DWITH_EXAMPLES=OFF \
        -DCMAKE_INSTALL_PREFIX="$folder/cmocka" -DCMAKE_INSTALL_LIBDIR=lib
    cmake --build "$folder/cmocka-build" --target install >/dev/null

    PKG_CONFIG_LIBDIR=$folder/cmocka/lib/pkgconfig cmake -S "$root" -B "$folder/gamepool" \
        "${toolchain[@]}" -DPOOLBENCH_HARNESS=OFF -DPOOLBENCH_TESTS=ON -DPOOLBENCH_STRICT=ON
    cmake --build "$folder/gamepool" -j "${JOBS:-$(nproc)}"
    ctest --test-dir "$folder/gamepool" -j "${JOBS:-$(nproc)}" --output-on-failure --no-tests=error

    "$compiler" -O2 -Wall -Wextra -Werror -static -pthread -DTWO_FILES -I "$work/two-files" \
        "$root/pools/tests/consumers/game.c" "$work/two-files/gamepool.c" -o "$folder/game.exe"
    "$emulator" "$folder/game.exe"
}

fetch_cmocka
"$root/scripts/amalgamate.sh" "$work/two-files"
for platform; do
    case $platform in
    windows)
        # No Mono or Gecko: Wine would offer to download them.
        export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
        export WINEPATH=$work/windows/cmocka/bin
        # Left alone, Wine's server ends after each test, and resets a test that is just starting.
        mkdir -p "$WINEPREFIX"
        wineserver --wait
        wineserver --persistent
        trap 'wineserver --kill' EXIT
        wine wineboot --init
        test_platform windows Windows AMD64 x86_64-w64-mingw32-gcc wine
        ;;
    aarch64)
        export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
        test_platform aarch64 Linux aarch64 aarch64-linux-gnu-gcc qemu-aarch64
        ;;
    *) echo "test-cross: unknown platform '$platform'; the valid ones are: windows, aarch64" >&2 && exit 2 ;;
    esac
done
