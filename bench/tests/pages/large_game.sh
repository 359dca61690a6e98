#!/usr/bin/env bash
# Usage: large_game.sh PROGRAM
# Builds a game with 5,000 sites whose names begin alike, in 50 systems of 20 functions. It is run as
# PROGRAM FRAMES [HITCHES], and the first HITCHES tenth frames sleep.
set -euo pipefail
include=$(dirname "$0")/../../preload/include

write_systems() {
    awk 'BEGIN {
        for (s = 0; s < 50; s++) {
            for (f = 0; f < 20; f++) {
                printf "static void engine_world_simulation_component_storage_%02d_%02d(int n) {\n", s, f
                for (site = 0; site < 5; site++) printf "    replace(n, malloc(%d));\n", 16 + 8 * site + 40 * f
                print "}"
            }
            printf "static void update_system_%02d(int depth, int f) {\n", s
            printf "    if (depth > 0) { update_system_%02d(depth - 1, f); return; }\n", s
            for (f = 0; f < 20; f++)
                printf "    if (f == %d) engine_world_simulation_component_storage_%02d_%02d(%d);\n", f, s, f, f
            print "}"
        }
        print "static void (*const systems[])(int, int) = {"
        for (s = 0; s < 50; s++) printf "update_system_%02d,\n", s
        print "};"
    }'
}

cat >"$1.c" <<C
#include <poolbench_frame.h>
#include <stdlib.h>
#include <unistd.h>
static void *blocks[20], *leaked;
static void replace(int n, void *block) { free(blocks[n]); blocks[n] = block; }
$(write_systems)
static void load_level(void) { replace(0, malloc(4096)); }
static void remember_score(void) { leaked = malloc(488); }
static void spawn_wave(void) {
    static void *wave[4282];
    for (int i = 0; i < 4282; i++) wave[i] = malloc(i % 2 ? 328 : 128);
    for (int i = 0; i < 4282; i++) free(wave[i]);
}
int main(int count, char **words) {
    const long frames = atol(words[1]), hitches = count > 2 ? atol(words[2]) : 0;
    poolbench_loading(1);
    load_level();
    poolbench_frame();
    poolbench_loading(0);
    for (long frame = 1; frame < frames; frame++) {
        for (long turn = 2 * frame; turn < 2 * frame + 2; turn++) systems[turn % 50](25, turn / 50 % 20);
        remember_score();
        if (frame % 200 == 0) spawn_wave();
        if (frame % 10 == 0 && frame / 10 <= hitches) usleep(40000);
        poolbench_frame();
    }
}
C
"${CC:-cc}" -O0 -g1 -I "$include" "$1.c" -o "$1"
