/* The blocks that size classes pass on to their allocator. They are listed outside themselves, so
 * that the allocator sees the sizes that were asked for, and a return can be checked without
 * reading through the pointer. */
#ifndef GAMEPOOL_LARGE_BLOCKS_H
#define GAMEPOOL_LARGE_BLOCKS_H

#include <gamepool/size_classes.h>

typedef gp_private_large_blocks gp_large_blocks;

/* NULL when memory runs out. */
void *gp_large_blocks_get(gp_large_blocks *blocks, const gp_allocator *allocator, size_t size,
                          size_t alignment);

/* False, with nothing changed, unless the block is live with this size and alignment. */
bool gp_large_blocks_return(gp_large_blocks *blocks, const gp_allocator *allocator, void *block,
                            size_t size, size_t alignment);

void gp_large_blocks_destroy(gp_large_blocks *blocks, const gp_allocator *allocator);

#endif
