#!/usr/bin/env bash
# The library of `race --pools` is a correct malloc, over each allocator.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
skip_if_sanitized

"${CXX:-c++}" -std=c++17 -O1 -fno-builtin -fsized-deallocation -pthread \
    "$root/bench/tests/data/malloc_stress.cpp" -o stress
cp "${poolbench%/*}/libpoolbench_pools.so" .
# Some sizes are left out, so that blocks move between the pools and the malloc beneath.
export POOLBENCH_POOLS=16:0,32:5,48:1000,64:1,96:0,128:100,256:7
for beneath in "" libjemalloc.so.2 libmimalloc.so.2 libtcmalloc_minimal.so.4; do
    LD_PRELOAD="./libpoolbench_pools.so $beneath" timeout 300 ./stress pooled 2>stderr ||
        fail "the stress test fails over '$beneath'"
done

# shellcheck disable=SC2016
equal "$(LD_PRELOAD=./libpoolbench_pools.so bash -c 'for i in {1..2000}; do a[i]=$((i * i)); done; (echo "${a[2000]}") | cat')" 4000000
# Without room for their addresses, the pools pass every call on.
(ulimit -v 2000000 && LD_PRELOAD=./libpoolbench_pools.so ls >stdout) || fail "a limit on addresses"
