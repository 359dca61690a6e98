#include "cli/shared_options.h"

#include "system/message.h"
#include "system/output.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pb_exit pb_arg_allocators(const pb_args *args, pb_allocators *allocators) {
    const pb_allocator_status status =
        pb_allocators_find(pb_arg_joined(args, "allocator"), allocators);
    return status == PB_ALLOCATOR_UNKNOWN ? PB_EXIT_USAGE : pb_exit_of(status == PB_ALLOCATOR_OK);
}

const pb_option pb_copy_option_table[] = {
    {"status", "N",
     "the exit status of COMMAND when all is well (default: 0, or its own after play)", 0},
    {"network", NULL, "give COMMAND this machine's network, in place of ports of its own", 0},
    {"real-files", NULL,
     "let COMMAND write your real files and use the network, with no throw-away view", 0},
    {0}};

bool pb_arg_game(const pb_args *args, pb_game *game) {
    *game = (pb_game){.only_program = pb_arg_text(args, "program", NULL)};
    const char *real_files = getenv(PB_REAL_FILES_VARIABLE);
    game->isolation.real_files =
        pb_arg_given(args, "real-files") || (real_files != NULL && strcmp(real_files, "1") == 0);
    game->isolation.shares_network = pb_arg_given(args, "network");
    uint64_t status = 0;
    if (!pb_arg_integer(args, "status", 0, 255, &status)) {
        return false;
    }
    game->status = (int)status;
    if (!pb_arg_integer(args, "frames", 2, 1000000, &game->frames)) {
        return false;
    }
    return pb_arg_number(args, "seconds", 0.001, 1e6, &game->seconds);
}

bool pb_arg_race(const pb_args *args, pb_race_request *request) {
    *request = (pb_race_request){.named = pb_arg_joined(args, "allocator"),
                                 .command = (const char *const *)args->program,
                                 .tuning_path = pb_arg_text(args, "pools", NULL),
                                 .has_loading = pb_arg_given(args, "loading"),
                                 .no_settings = pb_arg_given(args, "no-settings"),
                                 .no_collector_settings = pb_arg_given(args, "no-settings"),
                                 .quick = pb_arg_given(args, "quick"),
                                 .one_at_a_time = pb_arg_given(args, "one-at-a-time"),
                                 .folder = pb_arg_text(args, "out", PB_DEFAULT_OUT)};
    if (!pb_arg_integer(args, "rounds", 2, 1000, &request->rounds)) {
        return false;
    }
    if (!pb_arg_game(args, &request->game)) {
        return false;
    }
    if (!pb_arg_integer(args, "loading", 0, 1000000, &request->loading_frames)) {
        return false;
    }
    double fps = 60;
    if (!pb_arg_number(args, "fps", 0.001, 1e6, &fps)) {
        return false;
    }
    request->game.budget_us = 1e6 / fps;
    return true;
}

static const char *format_name(size_t index) {
    return index == 0 ? "text" : index == 1 ? "markdown" : NULL;
}

bool pb_arg_format(const pb_args *args, rp_format *format) {
    const char *name = pb_arg_text(args, "format", isatty(STDOUT_FILENO) ? "text" : "markdown");
    if (strcmp(name, "text") == 0) {
        *format = RP_FORMAT_TERMINAL;
    } else if (strcmp(name, "markdown") == 0) {
        *format = RP_FORMAT_MARKDOWN;
    } else {
        return pb_error_unknown("--format", name, format_name);
    }
    return true;
}

// clang-format off
const sc_quantity pb_bytes_quantity = {
    "a size such as 65536, 512KiB or 4MiB", 0, 0x1p50, false,
    {{"", 1}, {"B", 1}, {"K", 0x1p10}, {"KiB", 0x1p10}, {"KB", 1e3}, {"M", 0x1p20}, {"MiB", 0x1p20},
     {"MB", 1e6}, {"G", 0x1p30}, {"GiB", 0x1p30}, {"GB", 1e9}}};
// clang-format on

bool pb_parse_option(const char *option, const char *text, const sc_quantity *kind, double *value) {
    if (text != NULL && !sc_parse_quantity(text, kind, value)) {
        return pb_error("--%s needs %s, not '%s'", option, kind->wanted, text);
    }
    return true;
}
