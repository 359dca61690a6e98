/* The loader's list of modules, and its lock. fork does not free that lock in the child, so a child
 * that takes it waits for ever if another thread held it at the fork. */
#ifndef BENCH_PRELOAD_HOOKING_MODULE_LIST_H
#define BENCH_PRELOAD_HOOKING_MODULE_LIST_H

#include <link.h>
#include <stdbool.h>

/* Call once, at the start. */
void pb_guard_module_visits(void);

/* dl_iterate_phdr, during which other threads do not fork. Hooks must use this one. */
int pb_visit_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context);

/* True in the child of a threaded program, whose own threads may have held the lock, until it has
 * loaded or unloaded a module and so shown that they did not. */
bool pb_modules_may_be_locked(void);

#endif
