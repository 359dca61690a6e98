/* The process that replays one entrant, and what the parent may ask of it. */
#ifndef BENCH_MEASURE_WORKER_H
#define BENCH_MEASURE_WORKER_H

#include "replay/plan.h"

typedef enum pb_order_kind {
    PB_ORDER_READY,  /* nothing: the reply shows that the worker has finished starting */
    PB_ORDER_OPEN,   /* create the pools; replies with the ns that it took */
    PB_ORDER_TURN,   /* replay `steps` of `script` onto the board; replies with a checksum */
    PB_ORDER_DRAIN,  /* end the pass; replies with a checksum of what was still live */
    PB_ORDER_MEMORY, /* the whole memory pass onto the board, in place of all the above */
} pb_order_kind;

/* The reply to each is a uint64_t. */
typedef struct pb_order {
    pb_order_kind kind;
    pb_script_kind script;
    pb_span steps;
} pb_order;

/* Serves orders until the parent hangs up. The plan and the board are the crew's shared files. */
bool pb_worker_serve(void);

#endif
