#!/usr/bin/env bash
# The hooks fit on a fiber's stack and leave no lock behind in a forked child.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
game=$recorded/recorded_hazards
plugin=$recorded/librecorded_display.so

# The manual's limit holds for the whole call, with libc's own part.
expect 0 record -o stack.pbt -- "$game" stack "$plugin"
equal "$(wc -l <stdout)" 4
while read -r hook bytes; do
    ((bytes <= 3584)) || fail "$hook takes $bytes bytes of stack"
done <stdout
load stack.pbt
row allocate 64 1 1

expect 0 record -o fork.pbt -- "$game" fork "$plugin"
