#!/usr/bin/env bash
# The user's own pool and update, built from the one header.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

flags=(-O2 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -I "${poolbench%/*}/include" -I "$root/pools/include")
"${CXX:-c++}" "${flags[@]}" "$root/bench/examples/plugins/boost_pool.cpp" -o "my pool.so"
"${CC:-cc}" "${flags[@]}" "$root/bench/examples/plugins/whole_update.c" -o update.so
brief=(run roguelike --seconds 2 --rounds 2 --allocator system --strategy "stack,array,handle,ecs_tag,columns")
# How many entrants have the commonest checksum, and which it is.
checksums() { grep -oE '"checksum":"[0-9a-f]+"' "$1/results.json" | sort | uniq -c | sort -n | tail -n 1; }

expect 0 "${brief[@]}" --out plain --no-warming --plugin "my pool.so"
contains plain/results.csv ",boost,"
equal "$(column <(grep -e ^scenario -e ,boost, plain/results.csv) peak_reserved_bytes)" ""
expect 0 "${brief[@]}" --out updated --no-warming --plugin "my pool.so" --plugin update.so
contains updated/report.md "takes whole ones"
# All entrants share one checksum, which the update changes.
read -r count plain < <(checksums plain)
equal "$count" 9
read -r count updated < <(checksums updated)
equal "$count" 8
[[ $plain != "$updated" ]] || fail "the plug-in's update did not run"

# A pool that gives one object twice is caught.
cat >wrong.c <<'C'
#include <poolbench_plugin.h>
static void *make(size_t size, size_t alignment, size_t capacity) { return calloc(1, size + 0 * alignment * capacity); }
static void *get(void *pool) { return pool; }
static void put(void *pool, void *object) { (void)pool, (void)object; }
POOLBENCH_POOL("wrong", make, get, put, free)
C
"${CC:-cc}" "${flags[@]}" wrong.c -o wrong.so
expect 1 "${brief[@]}" --plugin wrong.so
contains stderr "checksums differ"
expect 1 "${brief[@]}" --plugin wrong.so --plugin wrong.so
echo 'int nothing;' | "${CC:-cc}" -shared -x c - -o empty.so
expect 1 "${brief[@]}" --plugin empty.so
contains stderr "has neither"
expect 1 "${brief[@]}" --plugin missing.so
