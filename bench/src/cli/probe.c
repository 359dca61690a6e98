/* `poolbench probe`: the trial process that proves an allocator can be preloaded. */
#include "cli/commands.h"
#include "system/allocator.h"

static pb_exit run(const pb_args *args) {
    (void)args;
    pb_allocator_answer_probe();
    return PB_EXIT_OK;
}

const pb_command pb_probe_command = {.name = "probe", .run = run};
