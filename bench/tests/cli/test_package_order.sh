#!/usr/bin/env bash
# A package that arrives after a build reaches the next one.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build

# The compiler's own include path, with everything in it but Valgrind's folder.
flags=-nostdinc
count=0
while read -r folder; do
    mkdir "include$((++count))"
    find "$folder/" -mindepth 1 -maxdepth 1 ! -name valgrind -exec ln -s -t "include$count" {} +
    flags+=" -isystem \"$PWD/include$count\""
    [[ ! -d $folder/valgrind ]] || valgrind_headers=$folder/valgrind
done < <("${CC:-cc}" -E -v -x c /dev/null 2>&1 | sed -n '/^#include </,/^End/s/^ //p')
[[ -n ${valgrind_headers:-} ]] || need "Valgrind's header"

build() {
    cmake -S "$root" -B library -G "Unix Makefiles" -DPOOLBENCH_HARNESS=OFF -DCMAKE_C_FLAGS="$flags" >stdout
    make -C library/pools src/sanitizer.c.o >stdout
    cp library/pools/CMakeFiles/gamepool.dir/src/sanitizer.c.o "$1"
}
build before.o
ln -s "$valgrind_headers" include1/
build after.o
! cmp -s before.o after.o || fail "the library was not compiled again when Valgrind's header arrived"

# Every other source that looks for an optional header needs the same care from its CMakeLists.txt.
cd "$root"
while read -r file; do
    grep -rqE --include=CMakeLists.txt "poolbench_uses_valgrind_header\(.*${file##*/}" pools ||
        fail "$file looks for a header that may arrive later"
done < <(grep -rlE '__has_include\(<[a-z_]+(/|\.h)' pools scenarios reports bench --include='*.[ch]' --include='*.[ch]pp')
