/* `poolbench probe`: the trial process that proves an allocator can be preloaded. */
#include "cli/commands.h"
#include "game/settings.h"

static pb_exit run(const pb_args *args) {
    if (pb_arg_given(args, "settings")) {
        pb_answer_settings();
    } else {
        pb_allocator_answer_probe();
    }
    return PB_EXIT_OK;
}

static const pb_option options[] = {{"settings", NULL, "print the malloc's settings", 0}, {0}};

const pb_command pb_probe_command = {.name = "probe", .options = {options}, .run = run};
