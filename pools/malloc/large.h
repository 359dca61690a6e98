/* Blocks that are too large for a class. Each is a row of units, on the same huge pages. */
#ifndef GAMEPOOL_MALLOC_LARGE_H
#define GAMEPOOL_MALLOC_LARGE_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Gives NULL for a giant block or alignment, and if the range cannot grow. */
void *gpm_large_allocate(size_t bytes, size_t alignment, bool zeroed);

/* These take an address in a unit of class 0, and abort unless a live block starts there. */
size_t gpm_large_bytes(const void *block);
bool gpm_large_resize_in_place(void *block, size_t bytes);
void gpm_large_free(void *block);

#pragma GCC visibility pop

#endif
