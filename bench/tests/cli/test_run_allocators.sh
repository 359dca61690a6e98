#!/usr/bin/env bash
# `poolbench run` on preloaded allocators: it never passes glibc's figures off as another's.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=mallocs.sh
source "$root/bench/tests/cli/mallocs.sh"
use_plain_workers
small=(ui_list --rounds 2 --seconds 2 --strategy stack --no-warming)

# A malloc that passes on to glibc's, and misbehaves on request for 256-byte objects.
cat >allocator.c <<'C'
#include <stdlib.h>
void *__libc_malloc(size_t);
void __libc_free(void *);
static _Alignas(16) char overlap[256];
void *malloc(size_t size) {
    const char *fault = size == 256 ? getenv("FAULT") : NULL;
    if (fault && *fault == 'c') abort();
    if (fault && *fault == 'n') return NULL;
    return fault && *fault == 'o' ? overlap : __libc_malloc(size);
}
void free(void *block) { if (block != overlap) __libc_free(block); }
size_t malloc_usable_size(void *block) { return block ? 256 : 0; }
C
"${CC:-cc}" -shared -fPIC -fno-builtin -o "my malloc.so" allocator.c
echo 'int unrelated;' >unrelated.c
"${CC:-cc}" -shared -fPIC -o unrelated.so unrelated.c

expect 0 run "${small[@]}" --allocator "./my malloc.so:FAULT=a,b:1,system" --cross --out good
contains good/results.csv 'my malloc.so:FAULT=a,b:1"'
equal "$(grep -c '^ui_list,stack,' good/results.csv)" 2
contains good/results.json '"my malloc.so"'

expect 1 run "${small[@]}" --allocator "./my malloc.so:FAULT=crash" --out bad
contains stderr "with malloc on ./my malloc.so:FAULT=crash was killed by signal 6"
expect 1 run "${small[@]}" --allocator "./my malloc.so:FAULT=null" --out bad
contains stderr "out of memory"
expect 1 run "${small[@]}" --allocator "./my malloc.so:FAULT=overlap" --out bad
contains stderr "the checksums differ"
expect 1 run "${small[@]}" --allocator ./unrelated.so --out bad
contains stderr "not a loadable library that supplies malloc"
expect 1 run "${small[@]}" --allocator ./absent.so --out bad
contains stderr "cannot use the allocator ./absent.so"
equal "$(ls -A bad)" ""

# A malloc that loads only under its second name: the loader's complaint of the first is not shown,
# with settings or without. An empty file stands for an absent one.
mkdir newer
for names in mimalloc:libmimalloc.so.2:libmimalloc.so.3 tcmalloc:libtcmalloc_minimal.so.4:libtcmalloc.so.4; do
    IFS=: read -r name absent present <<<"$names"
    : >"newer/$absent"
    cp "my malloc.so" "newer/$present"
    LD_LIBRARY_PATH=newer expect 0 run "${small[@]}" --allocator "$name,$name:SETTING=1" --out renamed
    contains renamed/results.json "$present"
    lacks stderr "ld.so"
done

# The user's own LD_PRELOAD must not become the baseline.
jemalloc=$(malloc_library jemalloc)
expect_preloaded "$jemalloc" 0 run "${small[@]}" --allocator jemalloc --out preloaded
contains preloaded/results.csv "ui_list,malloc,jemalloc,"
contains preloaded/results.json '"libc.so.6"'

# Our own heap has its row in the opening table, and is never the best malloc.
expect 0 run "${small[@]}" --allocator gamepool --out own
grep -q '^ui_list  *malloc (gamepool) ' stdout || fail "the opening table lacks our heap"
equal "$(column own/results.csv best_malloc | sort -u)" system
expect 0 micro --quick --rounds 2 --allocator gamepool --strategy stack --case lifo --size 64 --threads 1 --out own
contains own/micro.csv ,gamepool,
equal "$(column own/micro.csv best_malloc | sort -u)" system
