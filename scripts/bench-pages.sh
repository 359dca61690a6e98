#!/usr/bin/env bash
# Usage: bench-pages.sh POOLBENCH
# Records as many frames as an hour has at 60 a second, of a game with 5,000 sites, and times its
# profile.html in Chromium.
set -euo pipefail

poolbench=$(realpath "$1")
pages=$(realpath "$(dirname "$0")/../bench/tests/pages")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$pages/large_game.sh" game
"$poolbench" record -o hour.pbt -- ./game 216000 >&2
"$poolbench" profile hour.pbt --out . >/dev/null
du --apparent-size --human-readable profile.html timeline.json
echo
node "$pages/benchmark.js" profile.html
