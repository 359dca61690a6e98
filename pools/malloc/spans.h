/* The blocks of each class that no thread keeps. They wait in their spans, and a span whose blocks
 * have all come back returns its units, for any size to use. Any thread may call these. */
#ifndef GAMEPOOL_MALLOC_SPANS_H
#define GAMEPOOL_MALLOC_SPANS_H

#include "range.h"

#pragma GCC visibility push(hidden)

/* Sets `list` to some free blocks, and gives their number: at most `most`, and 0 only if the range
 * cannot grow. */
size_t gpm_spans_take(size_t size_class, size_t most, gpm_block **list);

/* Returns up to `most` blocks from the front of the list, and gives their number. */
size_t gpm_spans_return(size_t size_class, size_t most, gpm_block **list);

/* Aborts if this block was the last to be returned to its span. */
void gpm_spans_check_live(size_t size_class, const gpm_block *block);

/* Adds spans for so many blocks, with their memory in place. It stops if the range cannot grow. */
void gpm_spans_warm(size_t size_class, size_t block_count);

#pragma GCC visibility pop

#endif
