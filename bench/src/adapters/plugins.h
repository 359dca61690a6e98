/* The user's own pools and update, from libraries that are built with poolbench_plugin.h. */
#ifndef BENCH_ADAPTERS_PLUGINS_H
#define BENCH_ADAPTERS_PLUGINS_H

#include "adapters/loops/calls.h"

/* Lists the library's pool among the strategies, takes its update, and has our workers do the same.
 * These give false after reporting. */
bool pb_plugin_load(const char *path);
bool pb_plugins_inherit(void);

/* NULL unless a plug-in has one. */
pb_user_update *pb_plugins_update(void);

#endif
