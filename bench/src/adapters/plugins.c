#include "adapters/plugins.h"

#include "adapters/plugin_exports.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Followed by a number, from 0. */
#define VARIABLE "POOLBENCH_PLUGIN_"

enum {
    MOST_NAME_BYTES = 31
};

static pb_user_update *user_update;
static unsigned loaded;

pb_user_update *pb_plugins_update(void) {
    return user_update;
}

static bool add_pool(const char *path, const pb_pool_export *pool) {
    if (pool->name[0] == '\0' || strlen(pool->name) > MOST_NAME_BYTES ||
        pb_strategy_find(pool->name) != NULL) {
        return pb_error(
            "%s: its pool needs a name of 1 to %d bytes that no other strategy has, not '%s'", path,
            MOST_NAME_BYTES, pool->name);
    }
    pb_strategy *strategy = sc_alloc(1, sizeof *strategy);
    *strategy = (pb_strategy){.name = pool->name,
                              .summary = "a plug-in's pool",
                              .traits = PB_STRATEGY_PLUGIN | PB_STRATEGY_POOLED |
                                        PB_STRATEGY_STABLE | PB_STRATEGY_NO_MISSES,
                              .replay = pool->replay,
                              .open = pool->open,
                              .close = pool->close};
    return pb_strategy_add(strategy) || (free(strategy), pb_error("there are too many plug-ins"));
}

bool pb_plugin_load(const char *path) {
    char *real = realpath(path, NULL);
    void *library = real != NULL ? dlopen(real, RTLD_NOW) : NULL;
    if (library == NULL) {
        pb_error("cannot load the plug-in %s: %s", path,
                 real != NULL ? dlerror() : strerror(errno));
        free(real);
        return false;
    }
    char *name = sc_format(VARIABLE "%u", loaded++);
    setenv(name, real, true);
    free(name);
    free(real);
    const pb_pool_export *pool = dlsym(library, "poolbench_pool");
    const pb_update_export *update = dlsym(library, "poolbench_update");
    if (pool == NULL && update == NULL) {
        return pb_error("%s has neither POOLBENCH_POOL nor POOLBENCH_UPDATE", path);
    }
    if ((pool != NULL ? pool->version : update->version) != PB_PLUGIN_VERSION) {
        return pb_error(
            "%s was built for another release; build it again with this poolbench_plugin.h", path);
    }
    if (update != NULL && user_update != NULL) {
        return pb_error("%s has an update, and so has an earlier plug-in", path);
    }
    user_update = update != NULL ? update->update : user_update;
    return pool == NULL || add_pool(path, pool);
}

bool pb_plugins_inherit(void) {
    for (;;) {
        char name[sizeof VARIABLE + 10];
        snprintf(name, sizeof name, VARIABLE "%u", loaded);
        const char *path = getenv(name);
        if (path == NULL || !pb_plugin_load(path)) {
            return path == NULL;
        }
    }
}
