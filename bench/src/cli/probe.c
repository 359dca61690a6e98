/* `poolbench probe`: the trial process that proves an allocator can be preloaded, or a view be
 * made. */
#include "cli/commands.h"
#include "game/isolation.h"
#include "game/settings.h"

static pb_exit run(const pb_args *args) {
    if (pb_arg_given(args, "view")) {
        pb_isolation isolation = {0};
        const bool opened = pb_isolation_open(&isolation, (const char *[]){NULL});
        pb_isolation_free(&isolation);
        return pb_exit_of(opened);
    }
    if (pb_arg_given(args, "settings")) {
        pb_answer_settings();
    } else {
        pb_allocator_answer_probe();
    }
    return PB_EXIT_OK;
}

static const pb_option options[] = {{"settings", NULL, "print the malloc's settings", 0},
                                    {"view", NULL, "try a throw-away view of the files", 0},
                                    {0}};

const pb_command pb_probe_command = {.name = "probe", .options = {options}, .run = run};
