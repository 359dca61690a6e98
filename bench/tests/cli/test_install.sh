#!/usr/bin/env bash
# An installed tree works after it has been moved: the program, its preloaded libraries, the CMake
# package and the pkg-config file.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build
build=$(dirname "$poolbench")
consumers=$root/pools/tests/consumers

cmake --install "$build" --prefix "$PWD/first" >/dev/null
mv first "moved tree"
prefix="$PWD/moved tree"
poolbench=$prefix/bin/poolbench
if grep -rlF -e "$build" -e "$root" -e "$PWD" --include='*.cmake' --include='*.pc' "$prefix"; then
    fail "an installed file holds an absolute path"
fi

expect 0 record -o play.pbt -- bash -c 'for i in {1..200}; do :; done'
expect 0 info play.pbt --csv
(($(column stdout spawns | head -n 1) > 0)) || fail "the recording is empty"
expect 0 run "$prefix/share/poolbench/examples/shooter.ini" --seconds 2 --rounds 2 \
    --strategy stack --allocator gamepool
contains poolbench-out/results.csv ",malloc,gamepool,"
contains poolbench-out/results.csv ",stack,system,"

for language in C CXX; do
    cmake -S "$consumers" -B "$language" -DROUTE=package -DLANGUAGE=$language \
        -DCMAKE_PREFIX_PATH="$prefix" >stdout
    cmake --build "$language" >stdout
    equal "$("$language/game")" "game: ok"
    cmake --install "$language" --prefix "$PWD/$language/installed" >stdout
    equal "$("$language/installed/shipped/on_the_heap")" libgamepool_malloc.so
done

# pkg-config escapes the spaces in its answer, which `read` undoes.
# shellcheck disable=SC2162
read -a flags < <(PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/gamepool.pc) \
    pkg-config --cflags --libs gamepool)
"${CC:-cc}" -std=c11 "$consumers/game.c" "${flags[@]}" -o game_c
"${CXX:-c++}" -std=c++17 "$consumers/game.cpp" "${flags[@]}" -o game_cpp
equal "$(./game_c && ./game_cpp)" $'game: ok\ngame: ok'
# shellcheck disable=SC2162
read -a flags < <(PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/gamepool.pc) \
    pkg-config --libs gamepool_malloc)
"${CC:-cc}" -Wl,--as-needed "$consumers/on_the_heap.c" "${flags[@]}" -ldl -o on_the_heap
equal "$(LD_LIBRARY_PATH=$(dirname "$prefix"/lib*/libgamepool_malloc.so) ./on_the_heap)" libgamepool_malloc.so

contains "$prefix/share/man/man1/poolbench.1" ".SS poolbench record"
contains "$prefix/share/zsh/vendor-completions/_poolbench" "#compdef poolbench"
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/poolbench"
complete_line() {
    COMP_WORDS=(poolbench "$@") COMP_CWORD=$#
    set +e
    _poolbench
    echo "${COMPREPLY[*]}"
}
equal "$(complete_line tu)" tune
equal "$(complete_line run rog)" roguelike
equal "$(complete_line info play)" play.pbt
equal "$(complete_line run --stra)" --strategy
equal "$(complete_line run --strategy stack,conc)" stack,concurrent
