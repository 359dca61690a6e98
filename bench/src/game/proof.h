/* The proof that a copy ran on the malloc and the settings that it was given. Each call reports
 * what it finds against them, and gives false. */
#ifndef BENCH_GAME_PROOF_H
#define BENCH_GAME_PROOF_H

#include "game/census.h"
#include "game/launch.h"
#include "game/scratch.h"

/* Every program that counts must have answered, and there must be one. */
bool pb_prove_programs(const pb_census *census, const pb_launch *launch, const char *only_program);

/* jemalloc complains of a mistyped option in the error output, and carries on with its defaults. */
bool pb_prove_settings_accepted(const pb_allocator *allocator, const pb_scratch *errors);

#endif
