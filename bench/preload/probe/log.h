/* The probe's end of the log that game/probe_log.h describes. Nothing here changes errno. */
#ifndef BENCH_PRELOAD_PROBE_LOG_H
#define BENCH_PRELOAD_PROBE_LOG_H

#include "game/probe_log.h"

#include <sys/types.h>

/* Also runs between vfork and exec, so it touches nothing but its stack. */
void pb_log_event(pb_probe_event event, pid_t id, const char *program);

#endif
