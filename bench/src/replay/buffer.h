/* The harness's own memory inside a worker. It is shared memory, so it is neither on the measured
 * heap nor counted as anonymous resident memory, and it is touched before anything is timed. */
#ifndef BENCH_REPLAY_BUFFER_H
#define BENCH_REPLAY_BUFFER_H

#include <stddef.h>

/* Zeroed and on cache lines of its own. It lasts until the process ends. Main thread only. */
void *pb_buffer(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
