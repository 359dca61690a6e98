/* `poolbench worker`: one entrant of a measurement, started by `run` and `tune`. */
#include "measure/worker.h"
#include "cli/commands.h"

static pb_exit run(const pb_args *args) {
    (void)args;
    return pb_worker_serve() ? PB_EXIT_OK : PB_EXIT_FAILED;
}

const pb_command pb_worker_command = {.name = "worker", .run = run};
