/* Who waits for whom. Threads meet at an object such as a semaphore: one waits there, and another
 * wakes it. Only threads that the recording already knows take part, so those of a driver that
 * never allocate cost nothing. Nothing here changes errno, and all may run in a signal handler. */
#ifndef BENCH_PRELOAD_RECORDER_WAITS_H
#define BENCH_PRELOAD_RECORDER_WAITS_H

#include <stdint.h>

/* Goes before the real wait. If that ends by being woken, give the result to pb_wait_ended. */
uint64_t pb_wait_begins(uintptr_t object);
void pb_wait_ended(uintptr_t object, uint64_t start_ticks);

/* Goes before the real call, so that the thread's work so far falls in the frame that awaited it.
 */
void pb_will_wake(uintptr_t object);

/* Makes this thread the one for which a join of it waits. */
void pb_be_joinable(void);

#endif
