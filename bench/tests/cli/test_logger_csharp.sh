#!/usr/bin/env bash
# The C# logger, in a small game.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
need mcs

mcs -langversion:4 -warnaserror -out:game.exe "$root/scenarios/loggers/PoolLog.cs" \
    "$root/scenarios/tests/data/loggers/Game.cs"
mono game.exe play.csv
expect 0 info play.csv --csv
equal "$(tail -n +2 stdout)$(cat stderr)" 'Bullet,48,300,270,30
"packet, ""big""",1200,100,100,1'
expect 0 info play.csv
contains stdout "at 12.5 a second"
contains stdout "engine, crosses_threads"

status=0
mono game.exe /dev/full || status=$?
equal "$status" 7
