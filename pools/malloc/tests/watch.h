/* What the tests see of the heap, and the clock that it sees. */
#ifndef GAMEPOOL_MALLOC_TESTS_WATCH_H
#define GAMEPOOL_MALLOC_TESTS_WATCH_H

#include <stdbool.h>
#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* The heap's clock stands still but for this. */
void watch_pass_time(size_t milliseconds);

/* All that the heap has given back so far. */
size_t watch_discarded_bytes(void);

/* Makes giving back fail, as it does for locked memory. */
void watch_refuse_discards(bool refuse);

/* In spans and large blocks. */
size_t watch_used_bytes(void);

/* Of the range, as the system tells. Only while no other thread allocates. */
size_t watch_resident_bytes(void);

#endif
