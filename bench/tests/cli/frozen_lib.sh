# shellcheck shell=bash
# Sourced by test_frozen_*.sh, in place of lib.sh. Those tests run each command line and option that a
# release's manual shows, on tiny inputs. Later releases must still pass them: only add to them.
# shellcheck source=record_lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/record_lib.sh"
use_plain_workers
export out=poolbench-out

# shown STATUS COMMAND ARGUMENT...: as `expect`, and notes the options that the command was given.
shown() {
    local word
    expect "$@"
    for word in "${@:3}"; do
        [[ $word != -- ]] || break
        echo "$2 $word"
    done >>"$scratch/options_run"
}

# all_were_run COMMAND...: fails unless each of their frozen options has been run.
all_were_run() {
    local command options option
    for command; do
        for option in -h --help; do
            expect 0 "$command" $option
            contains stdout "Usage: poolbench $command"
        done
    done
    while read -r _ command options; do
        [[ " $* " == *" $command "* ]] || continue
        for option in $options; do
            grep -qxF -- "$command $option" "$scratch/options_run" || fail "$command $option was never run"
        done
    done < <(grep -v '^#' "$root/bench/tests/data/frozen/options.txt")
}

# frozen_columns FILE [NAME]: the file starts with the columns that its name was released with.
frozen_columns() {
    local released header
    released=$(awk -v name="${2:-${1##*/}}" '$1 == name { print $2 }' "$root/bench/tests/data/frozen/columns.txt")
    header=$(head -n 1 "$1" | tr -d '\r')
    [[ -n $released && $header, == "$released",* ]] || fail "the columns of $1 are now $header"
}

# wrote FOLDER FILE...
wrote() {
    local file
    for file in "${@:2}"; do
        [[ -s $1/$file ]] || fail "$1/$file was not written"
    done
}

# distinct FILE COLUMN: the column's values, sorted, on one line.
distinct() { column "$@" | LC_ALL=C sort -u | xargs; }

# value FILE KEY_COLUMN KEY COLUMN: a column's value in the first row that has the key.
value() {
    paste <(column "$1" "$2") <(column "$1" "$4") | awk -F '\t' -v key="$3" '$1 == key && !seen++ { print $2 }'
}

# event_log BULLETS: 40 frames, each with that many bullets and two sparks that live for one frame.
event_log() {
    awk -v bullets="$1" 'BEGIN {
        print "frame,op,type,id,size"
        for (frame = 0; frame <= 40; frame++) {
            for (i = 0; i < bullets + 2; i++) {
                object = i < bullets ? "bullet," i ",48" : "spark," i ",16"
                if (frame > 0) print frame ",despawn," object
                if (frame < 40) print frame ",spawn," object
            }
        }
    }'
}

# The manual's games: each takes any arguments, and plays 30 frames of data/profiled_game.c.
make_games() {
    build_game shooter
    for game in game game-old game-new lua_host; do
        printf '#!/bin/sh\nexec ./shooter 30\n' >$game
        chmod +x $game
    done
}

# Inputs for the options that read a workload. odd.csv has a heading of its own and no sizes.
make_workloads() {
    event_log 10 >play.csv
    cut -d, -f1-4 play.csv | sed '1s/op/what/' >odd.csv
    printf '[scenario]\nseconds = 9\n[type bullet]\nsize = 48\nrate = 600\nlifetime = 0.1-0.3\n' >design.ini
    make_games
    expect 0 record -o play.pbt -- ./game
}
# shellcheck disable=SC2034
log_options=(odd.csv --column op=what --default-size 80 --type bullet --frames 10:29 --loading 2 --fps 30)
# shellcheck disable=SC2034
design_options=(design.ini --scale 2 --seconds 1 --seed 7)
# shellcheck disable=SC2034
recording_options=(play.pbt --wrapper fire_gun --own 'liblua*')
