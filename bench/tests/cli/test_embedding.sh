#!/usr/bin/env bash
# A game that takes gamepool into its own build gets the library and nothing else.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build
consumers=$root/pools/tests/consumers

mkdir -p upstream/scripts
cp -r "$root"/{CMakeLists.txt,pools} upstream/
cp -r "$root/scripts/cmake" upstream/scripts/
git -C upstream init -q -b main
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@example.invalid commit -qm "The library"

for route in subdirectory fetch; do
    for language in C CXX; do
        from=$root
        [[ $route != fetch ]] || from="file://${PWD// /%20}/upstream"
        without=(-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
        [[ $language != C ]] || without+=(-DCMAKE_CXX_COMPILER=/no/such/compiler)
        game=$route-$language
        CFLAGS='' CXXFLAGS='' cmake -S "$consumers" -B "$game" -DROUTE=$route -DLANGUAGE=$language \
            -DFROM="$from" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --no-warn-unused-cli "${without[@]}" \
            >stdout 2>stderr || fail "$game does not configure"
        cmake --build "$game" -j 2 >stdout 2>stderr || fail "$game does not build"
        equal "$("$game/game")" "game: ok"
        equal "$("$game/on_the_heap")" libgamepool_malloc.so

        nm -D --defined-only "$game/libgameplay.so" >exported
        contains exported " main"
        lacks exported " gp_"

        grep '"command":.*/game\.dir/' "$game/compile_commands.json" >flags
        if grep -E ' -(W|O|f|D)' flags; then
            fail "a flag was forced on the game"
        fi
        lacks "$game/compile_commands.json" /bench/
        cmake --install "$game" --prefix "$PWD/$game/installed" >stdout
        equal "$("$game/installed/shipped/on_the_heap")" libgamepool_malloc.so
        rm -r "$game/installed/shipped"
        equal "$(cd "$game/installed" && find . -type f)" ./bin/game
    done
done

"$root/scripts/amalgamate.sh" "two files" >stdout
equal "$(cd "two files" && echo *)" "gamepool.c gamepool.h gamepool.hpp"
strict=(-O1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -DTWO_FILES -I "two files" -pthread)
"${CC:-cc}" -std=c11 "${strict[@]}" -c "two files/gamepool.c"
"${CC:-cc}" -std=c11 "${strict[@]}" "$consumers/game.c" gamepool.o -o game_c
"${CXX:-c++}" -std=c++17 "${strict[@]}" "$consumers/game.cpp" gamepool.o -o game_cpp
equal "$(./game_c && ./game_cpp)" $'game: ok\ngame: ok'
nm -g --defined-only gamepool.o >symbols
contains symbols " gp_stack_init"
equal "$(awk '$3 !~ /^gp_/' symbols)" ""

for header in "$root"/pools/include/gamepool/*.h; do
    echo "#include <gamepool/${header##*/}>" >alone.c
    "${CC:-cc}" -std=c11 "${strict[@]}" -I "$root/pools/include" -fsyntax-only alone.c
    "${CXX:-c++}" -std=c++17 "${strict[@]}" -I "$root/pools/include" -fsyntax-only -x c++ alone.c
done
for header in "$root"/pools/include/gamepool/cpp/*.hpp; do
    "${CXX:-c++}" -std=c++17 "${strict[@]}" -I "$root/pools/include" -fsyntax-only -x c++ - \
        <<<"#include <gamepool/cpp/${header##*/}>"
done

# After the macros of Qt, Unreal and <windows.h>, as games build, and in later standards.
cat >engine.cpp <<'END'
#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <memory_resource>
#include <optional>
#define slots
#define signals public
#define emit
#define foreach(a, b) for (a : b)
#define forever for (;;)
#define check(condition) (void)0
#define verify(condition) (void)0
#define near
#define far
#define small char
#define interface struct
#define min(a, b) no_min
#define max(a, b) no_max
#include <gamepool/gamepool.hpp>
END
for compiler in "${CXX:-c++}" clang++; do
    for standard in c++17 c++20; do
        "$compiler" -std=$standard "${strict[@]}" -fno-exceptions -fno-rtti -I "$root/pools/include" \
            -fsyntax-only engine.cpp
        "$compiler" -std=$standard "${strict[@]}" -fno-exceptions -fno-rtti -I "$root/pools/include" \
            -fsyntax-only "$root/pools/tests/frozen/v1_1_hpp.cpp"
    done
done

# clang-cl declares only the vector types of the processor that a whole file is built for. The C
# library's headers are not here, so the few declarations that the sources need stand in for them.
mkdir windows
echo 'typedef unsigned long DWORD; int IsProcessorFeaturePresent(DWORD);' >windows/windows.h
echo '#include <stddef.h>
void *memcpy(void *, const void *, size_t); void *memset(void *, int, size_t);' >windows/string.h
for source in "$root"/pools/src/vector/*.c; do
    clang --target=x86_64-pc-windows-msvc -ffreestanding -O2 -c -Werror -I windows \
        -I "$root/pools/include" -I "$root/pools/src" "$source" -o vector.obj
done
