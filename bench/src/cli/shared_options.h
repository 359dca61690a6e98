/* Options that several commands have. Each call reports a bad value. */
#ifndef BENCH_CLI_SHARED_OPTIONS_H
#define BENCH_CLI_SHARED_OPTIONS_H

#include "cli/command.h"
#include "game/game.h"
#include "race/race.h"
#include "system/allocator.h"

#include <reports/text.h>
#include <scenarios/quantity.h>

/* Finds and proves those of --allocator, or all that are installed. Free them either way. */
pb_exit pb_arg_allocators(const pb_args *args, pb_allocators *allocators);

/* How the copies of a game run. */
extern const pb_option pb_copy_option_table[];

/* Those, --program, --frames N and --seconds. */
bool pb_arg_game(const pb_args *args, pb_game *game);

/* All of a race but its allocators and its rival. */
bool pb_arg_race(const pb_args *args, pb_race_request *request);

#define PB_FORMAT_OPTION                                                                           \
    { "format", "NAME", "text or markdown (default: text on a terminal, otherwise markdown)", 0 }
bool pb_arg_format(const pb_args *args, rp_format *format);

/* A value with a unit, as typed after the option. NULL text leaves `value` alone. */
bool pb_parse_option(const char *option, const char *text, const sc_quantity *kind, double *value);
extern const sc_quantity pb_bytes_quantity;

#endif
