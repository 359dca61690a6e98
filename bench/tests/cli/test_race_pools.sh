#!/usr/bin/env bash
# The library of `race --pools` is a correct malloc, over each allocator.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=mallocs.sh
source "$root/bench/tests/cli/mallocs.sh"
only_in_plain_build

"${CXX:-c++}" -std=c++17 -O1 -fno-builtin -fsized-deallocation -pthread \
    "$root/bench/tests/data/malloc_stress.cpp" -ldl -o stress
cp "${poolbench%/*}/libpoolbench_pools.so" .
# Some sizes are left out, so that blocks move between the pools and the malloc beneath.
export POOLBENCH_POOLS=16:0,32:5,48:1000,64:1,96:0,128:100,256:7
LD_PRELOAD=./libpoolbench_pools.so timeout 300 ./stress libc.so.6 2>stderr ||
    fail "the stress test fails over glibc"
for name in jemalloc mimalloc tcmalloc; do
    library=$(malloc_library $name)
    LD_PRELOAD="./libpoolbench_pools.so $library" timeout 300 ./stress "$library" 2>stderr ||
        fail "the stress test fails over $name"
done
if LD_PRELOAD="./libpoolbench_pools.so absent.so" ./stress "$library" 2>stderr; then
    fail "the stress test passes without its malloc"
fi
contains stderr "the malloc beneath is not loaded"

# shellcheck disable=SC2016
equal "$(LD_PRELOAD=./libpoolbench_pools.so bash -c 'for i in {1..2000}; do a[i]=$((i * i)); done; (echo "${a[2000]}") | cat')" 4000000
# Without room for their addresses, the pools pass every call on.
(ulimit -v 2000000 && LD_PRELOAD=./libpoolbench_pools.so ls >stdout) || fail "a limit on addresses"
