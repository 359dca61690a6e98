#include <gamepool/size_classes.h>

#include <string.h>

#include "backing.h"
#include "large_blocks.h"
#include "misuse.h"
#include "observer.h"
#include "platform.h"
#include "stack_internal.h"

#define CLASSES_STEP ((size_t)GP_PRIVATE_CLASS_STEP)
/* Up to this size the classes are one step apart, and the inline paths find them by a shift. */
#define CLASSES_EVEN_SIZE ((size_t)1024)
#define CLASSES_EVEN_COUNT (CLASSES_EVEN_SIZE / CLASSES_STEP)
#define CLASSES_PER_DOUBLING ((size_t)4)
#define CLASSES_MOST_SIZE ((size_t)1 << 30)

/* The size is from 1 to CLASSES_MOST_SIZE. */
static size_t classes_index(size_t size) {
    if (size <= CLASSES_EVEN_SIZE) {
        return (size - 1) / CLASSES_STEP;
    }
    size_t doublings = 0;
    size_t scaled = size - 1;
    for (; scaled >= 2 * CLASSES_EVEN_SIZE; scaled /= 2) {
        doublings++;
    }
    return CLASSES_EVEN_COUNT + doublings * CLASSES_PER_DOUBLING +
           (scaled - CLASSES_EVEN_SIZE) / (CLASSES_EVEN_SIZE / CLASSES_PER_DOUBLING);
}

static size_t classes_size(size_t index) {
    if (index < CLASSES_EVEN_COUNT) {
        return (index + 1) * CLASSES_STEP;
    }
    size_t beyond = index - CLASSES_EVEN_COUNT;
    size_t base = CLASSES_EVEN_SIZE << (beyond / CLASSES_PER_DOUBLING);
    return base + (beyond % CLASSES_PER_DOUBLING + 1) * (base / CLASSES_PER_DOUBLING);
}

/* NULL for a block that is passed on. A class is aligned to the largest power of two that divides
 * its size, up to a cache line, so rounding the size up is all that an alignment needs. */
static gp_stack *classes_find(const gp_size_classes *pool, size_t size, size_t alignment) {
    size = gp_size_align(gp_size_max(size, 1), alignment);
    return size <= pool->desc.max_size && alignment <= GP_CACHE_LINE
               ? &pool->classes[classes_index(size)]
               : NULL;
}

void *gp_private_size_classes_get(gp_size_classes *pool, size_t size, size_t alignment) {
    if (pool->classes == NULL || gp_alignment_resolve(&alignment) != GP_OK) {
        return NULL;
    }
    gp_stack *stack = classes_find(pool, size, alignment);
    if (stack != NULL) {
        return gp_stack_get(stack);
    }
    void *block =
        gp_large_blocks_get(&pool->large, &pool->desc.allocator, gp_size_max(size, 1), alignment);
    if (block != NULL) {
        gp_observe_get(pool->observer, (uintptr_t)block);
    }
    return block;
}

static gp_status classes_refuse(const gp_size_classes *pool, void *block, gp_status status) {
    return gp_misuse_report(pool->desc.on_misuse, pool->desc.user,
                            (gp_misuse){.status = status, .object = block});
}

gp_status gp_private_size_classes_return(gp_size_classes *pool, void *block, size_t size,
                                         size_t alignment) {
    if (gp_alignment_resolve(&alignment) != GP_OK) {
        return classes_refuse(pool, block, GP_ERROR_ALIGNMENT);
    }
    gp_stack *stack = classes_find(pool, size, alignment);
    if (stack != NULL) {
        return gp_stack_return(stack, block);
    }
    if (block == NULL) {
        return classes_refuse(pool, block, GP_ERROR_ARGUMENT);
    }
    uintptr_t key = (uintptr_t)block;
    if (!gp_large_blocks_return(&pool->large, &pool->desc.allocator, block, gp_size_max(size, 1),
                                alignment)) {
        return classes_refuse(pool, block, GP_ERROR_FOREIGN);
    }
    gp_observe_return(pool->observer, key);
    return GP_OK;
}

bool gp_private_size_classes_confirm(gp_size_classes *pool, void *block, size_t size,
                                     size_t alignment) {
    if (gp_stack_owns(classes_find(pool, size, alignment), block)) {
        return true;
    }
    classes_refuse(pool, block, GP_ERROR_DOUBLE_RETURN);
    return false;
}

bool gp_private_size_classes_check(gp_size_classes *pool) {
    for (size_t i = 0; i < pool->class_count; i++) {
        if (!gp_stack_start_checking(&pool->classes[i])) {
            return false;
        }
    }
    return true;
}

void *gp_private_size_classes_move(gp_size_classes *pool, void *block, size_t size,
                                   size_t new_size) {
    const gp_stack *stack = classes_find(pool, size, CLASSES_STEP);
    if (size == new_size ||
        (stack != NULL && stack == classes_find(pool, new_size, CLASSES_STEP))) {
        return block;
    }
    void *moved = gp_size_classes_get(pool, new_size);
    if (moved != NULL) {
        memcpy(moved, block, gp_size_min(size, new_size));
        gp_size_classes_return(pool, block, size);
    }
    return moved;
}

gp_status gp_size_classes_set_hooks(gp_size_classes *pool, const gp_size_classes_desc *desc) {
    const gp_hooks hooks = {.user = desc != NULL ? desc->user : NULL,
                            .on_misuse = desc != NULL ? desc->on_misuse : NULL};
    pool->desc.on_misuse = hooks.on_misuse;
    pool->desc.user = hooks.user;
    for (size_t i = 0; i < pool->class_count; i++) {
        gp_stack_set_hooks(&pool->classes[i], &hooks);
    }
    return GP_OK;
}

size_t gp_size_classes_class_size(const gp_size_classes *pool, size_t size) {
    const gp_stack *stack = classes_find(pool, size, CLASSES_STEP);
    return stack != NULL ? classes_size((size_t)(stack - pool->classes)) : 0;
}

gp_status gp_size_classes_prewarm(gp_size_classes *pool, size_t size, size_t capacity) {
    gp_stack *stack = classes_find(pool, size, CLASSES_STEP);
    return stack != NULL ? gp_stack_prewarm(stack, capacity) : GP_ERROR_NOT_FOUND;
}

size_t gp_size_classes_trim(gp_size_classes *pool, size_t keep_idle) {
    size_t released = 0;
    for (size_t i = 0; i < pool->class_count; i++) {
        released += gp_stack_trim(&pool->classes[i], keep_idle);
    }
    return released;
}

gp_status gp_size_classes_init(gp_size_classes *pool, const gp_size_classes_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_size_classes){0};
    gp_size_classes_desc given = desc != NULL ? *desc : (gp_size_classes_desc){0};
    if (!gp_allocator_is_valid(&given.allocator)) {
        return GP_ERROR_ARGUMENT;
    }
    if (given.max_size > CLASSES_MOST_SIZE) {
        return GP_ERROR_SIZE;
    }
    size_t count = classes_index(given.max_size != 0 ? given.max_size : CLASSES_EVEN_SIZE) + 1;
    given.max_size = classes_size(count - 1);
    gp_stack *classes = gp_allocate(&given.allocator, count * sizeof *classes, GP_CACHE_LINE);
    if (classes == NULL) {
        return GP_ERROR_MEMORY;
    }
    *pool = (gp_size_classes){.classes = memset(classes, 0, count * sizeof *classes),
                              .inline_size = gp_size_min(given.max_size, CLASSES_EVEN_SIZE),
                              .class_count = count,
                              .desc = given};
    gp_status status = GP_OK;
    for (size_t i = 0; i < count && status == GP_OK; i++) {
        size_t size = classes_size(i);
        const gp_pool_desc stack = {.object_size = size,
                                    .alignment = gp_size_min(size & (0 - size), GP_CACHE_LINE),
                                    .checked = given.checked,
                                    .plain_malloc = given.plain_malloc,
                                    .hooks = {.user = given.user, .on_misuse = given.on_misuse},
                                    .allocator = given.allocator};
        status = gp_stack_init(&classes[i], &stack);
    }
    if (status != GP_OK) {
        gp_size_classes_destroy(pool);
    }
    return status;
}

size_t gp_size_classes_destroy(gp_size_classes *pool) {
    if (pool == NULL) {
        return 0;
    }
    size_t leaks = pool->large.count;
    gp_large_blocks_destroy(&pool->large, &pool->desc.allocator);
    for (size_t i = 0; i < pool->class_count; i++) {
        leaks += gp_stack_destroy(&pool->classes[i]);
    }
    gp_release(&pool->desc.allocator, pool->classes, pool->class_count * sizeof(gp_stack),
               GP_CACHE_LINE);
    *pool = (gp_size_classes){0};
    return leaks;
}

gp_stats gp_size_classes_stats(const gp_size_classes *pool) {
    const gp_large_blocks *large = &pool->large;
    gp_stats sum = {.live = large->count,
                    .peak_live = large->peak_count,
                    .created = large->created,
                    .misses = large->created,
                    .reserved_bytes = large->bytes + pool->class_count * sizeof(gp_stack)};
    for (size_t i = 0; i < pool->class_count; i++) {
        gp_stats stats = gp_stack_stats(&pool->classes[i]);
        sum.live += stats.live;
        sum.idle += stats.idle;
        sum.peak_live += stats.peak_live;
        sum.created += stats.created;
        sum.misses += stats.misses;
        sum.reserved_bytes += stats.reserved_bytes;
    }
    return sum;
}

gp_status gp_size_classes_class_stats(const gp_size_classes *pool, size_t size, gp_stats *stats) {
    const gp_stack *stack = classes_find(pool, size, CLASSES_STEP);
    *stats = stack != NULL ? gp_stack_stats(stack) : (gp_stats){0};
    return stack != NULL ? GP_OK : GP_ERROR_NOT_FOUND;
}

gp_status gp_size_classes_class_ref(gp_size_classes *pool, size_t size, gp_pool_ref *ref) {
    gp_stack *stack = classes_find(pool, size, CLASSES_STEP);
    *ref = stack != NULL ? gp_stack_ref(stack) : (gp_pool_ref){0};
    return stack != NULL ? GP_OK : GP_ERROR_NOT_FOUND;
}

static gp_stats classes_ref_stats(void *pool) {
    return gp_size_classes_stats(pool);
}

static gp_status classes_observe_one(gp_size_classes *pool, size_t index,
                                     const gp_observer *observer) {
    gp_pool_ref ref = gp_stack_ref(&pool->classes[index]);
    return ref.observe(ref.pool, observer);
}

static gp_status classes_ref_observe(void *user, const gp_observer *observer) {
    gp_size_classes *pool = user;
    for (size_t i = 0; i < pool->class_count; i++) {
        gp_status status = classes_observe_one(pool, i, observer);
        if (status != GP_OK) {
            while (i-- > 0) {
                classes_observe_one(pool, i, NULL);
            }
            return status;
        }
    }
    return gp_observer_set(&pool->observer, observer);
}

gp_pool_ref gp_size_classes_ref(gp_size_classes *pool) {
    return (gp_pool_ref){.pool = pool, .stats = classes_ref_stats, .observe = classes_ref_observe};
}

static void *classes_allocate(void *pool, size_t size, size_t alignment) {
    return gp_size_classes_get_aligned(pool, size, alignment);
}

static void classes_release(void *pool, void *block, size_t size, size_t alignment) {
    gp_size_classes_return_aligned(pool, block, size, alignment);
}

gp_allocator gp_size_classes_allocator(gp_size_classes *pool) {
    return (gp_allocator){classes_allocate, classes_release, pool};
}
