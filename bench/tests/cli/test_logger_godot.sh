#!/usr/bin/env bash
# The Godot 3 logger, in a small game.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
need godot3-server

cp "$root/scenarios/loggers/godot3/pool_log.gd" "$root/scenarios/tests/data/loggers/game.gd" .
printf '[physics]\ncommon/physics_fps=30\n' >project.godot
printf '[gd_scene format=2]\n[node name="Bullet" type="Node2D"]\n[node name="Part" type="Node" parent="."]\n' >bullet.tscn
HOME=$PWD timeout 30 godot3-server --path . --fixed-fps 30 -s game.gd >stdout 2>stderr || fail "Godot failed"
lacks stderr "SCRIPT ERROR"
expect 0 info godot.csv --csv
equal "$(tail -n +2 stdout)" 'bullet,64,300,270,30
"path, ""long""",200,100,100,1'
expect 0 info godot.csv
contains stdout "3.33 s at 30.0 a second"
contains stdout "engine, size_assumed"
