/* What a plug-in's library exports. */
#ifndef BENCH_ADAPTERS_PLUGIN_EXPORTS_H
#define BENCH_ADAPTERS_PLUGIN_EXPORTS_H

#include "adapters/loops/shelf.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PB_PLUGIN_VERSION = 2 /* raise it with any change to the loops or their structs */
};

typedef struct pb_pool_export {
    int version;
    const char *name;
    const pb_replay_loop *replay;
    gp_status (*open)(pb_pool *pool, pb_pool_setup setup);
    void (*close)(const pb_pool *pool);
} pb_pool_export;

typedef struct pb_update_export {
    int version;
    pb_user_update *update;
} pb_update_export;

extern __attribute__((visibility("default"))) const pb_pool_export poolbench_pool;
extern __attribute__((visibility("default"))) const pb_update_export poolbench_update;

#ifdef __cplusplus
}
#endif

#endif
