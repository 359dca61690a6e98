#include "adapters/loops/shelf.h"

#include "system/message.h"

#include <unistd.h>

void pb_loop_fail(const pb_shelf *shelf, gp_status status) {
    pb_error("the replay stopped at an object of %u bytes: %s", shelf->pool.size,
             gp_status_text(status));
    _exit(1);
}
