/* `poolbench soak` */
#include "soak/soak.h"
#include "cli/commands.h"

static pb_exit run(const pb_args *args) {
    uint64_t minutes = 120;
    return pb_arg_integer(args, "minutes", PB_SOAK_EARLY_MINUTES + 1, PB_SOAK_MOST_MINUTES,
                          &minutes)
               ? pb_soak((uint32_t)minutes)
               : PB_EXIT_USAGE;
}

static const pb_option option_table[] = {
    {"minutes", "N", "of game time (default 120)", 0},
    {0},
};

const pb_command pb_soak_command = {
    .name = "soak",
    .details = "Compares each pool's peak memory over a long session with its peak in the first "
               "15 minutes. Exits with 3 if one grew.",
    .options = {option_table},
    .run = run,
};
