#!/usr/bin/env bash
# From a recording to a header to a pooled build, which plays the same game without a miss.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

LDFLAGS=${POOLBENCH_SANITIZE:+-fsanitize=$POOLBENCH_SANITIZE} \
    "$root/scripts/record-example.sh" "$poolbench" 1 --quick --frames 0:200 >stdout 2>stderr ||
    fail "the script failed"
contains stdout "| Misses | 0 | 0 |"
lacks stdout "at most 0.0"
contains stderr fire_bullet
contains stderr throw_spark
