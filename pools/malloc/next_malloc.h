/* The malloc that the program would have had without this one: usually the C library's. It serves
 * giant blocks, and all blocks once the range cannot grow. Every block from outside the range is
 * taken to be its own, so those from before this heap started find their way back. */
#ifndef GAMEPOOL_MALLOC_NEXT_MALLOC_H
#define GAMEPOOL_MALLOC_NEXT_MALLOC_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Looks its functions up now. A later look-up would clear the program's dlerror. */
void gpm_next_prepare(void);

/* Only a block with the usual alignment can be zeroed. */
void *gpm_next_allocate(size_t bytes, size_t alignment, bool zeroed);
void *gpm_next_resize(void *block, size_t bytes);
void gpm_next_free(void *block);
size_t gpm_next_usable_size(void *block);

/* True if any memory went back to the system. */
bool gpm_next_trim(void);

#pragma GCC visibility pop

#endif
