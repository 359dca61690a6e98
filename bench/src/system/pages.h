/* Memory straight from the kernel, for a worker's own tables: it leaves the heap under test alone.
 */
#ifndef BENCH_SYSTEM_PAGES_H
#define BENCH_SYSTEM_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

/* Zeroed and already resident. NULL on failure. */
static inline void *pb_pages_map(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return pages != MAP_FAILED ? pages : NULL;
}

/* Ignores NULL. */
static inline void pb_pages_unmap(void *pages, size_t bytes) {
    if (pages != NULL) {
        munmap(pages, bytes);
    }
}

#endif
