# shellcheck shell=bash
# Sourced after lib.sh by the tests that preload a malloc themselves. The loader passes over a
# library that is missing, and names differ between releases, so none is written out in a test.

# malloc_library NAME: prints the path of the library that was proven to supply that malloc.
malloc_library() {
    "$(plain_poolbench)" list 2>/dev/null | awk -v name="$1" '$1 == name && $2 ~ /^\// { print $2 }' | grep . ||
        need "the library of $1"
}
