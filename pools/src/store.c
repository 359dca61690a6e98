#include "store.h"

#include <string.h>

#include "chunk_map.h"
#include "misuse.h"
#include "observer.h"
#include "sanitizer.h"

#define STORE_PAGE_BYTES ((size_t)4096)
#define STORE_TABLE_ALIGNMENT sizeof(void *)

static bool store_desc_contradicts(const gp_pool_desc *desc) {
    if (desc->buffer != NULL &&
        (desc->allocator.allocate != NULL || desc->max_idle != 0 || desc->plain_malloc)) {
        return true;
    }
    return !gp_allocator_is_valid(&desc->allocator) ||
           (desc->buffer == NULL && desc->buffer_size != 0) ||
           (desc->max_live != 0 && desc->capacity > desc->max_live) ||
           (desc->max_idle != 0 && desc->capacity > desc->max_idle) ||
           (desc->reset_template != NULL && desc->hooks.construct != NULL);
}

/* Turns a buffer into a capacity and a limit, by the inverse of GP_BUFFER_SIZE. */
static gp_status store_fit_buffer(gp_pool_desc *desc) {
    size_t empty = GP_BUFFER_SIZE(desc->object_size, desc->alignment, 0);
    size_t each = GP_BUFFER_SIZE(desc->object_size, desc->alignment, 1) - empty;
    size_t count = desc->buffer_size > empty ? (desc->buffer_size - empty) / each : 0;
    if (count == 0 || count < desc->capacity) {
        return GP_ERROR_MEMORY;
    }
    desc->max_live = desc->max_live != 0 ? gp_size_min(desc->max_live, count) : count;
    desc->capacity = desc->max_live;
    desc->growth_step = 0;
    return GP_OK;
}

static gp_status store_resolve_desc(gp_pool_desc *desc) {
    if (gp_alignment_resolve(&desc->alignment) != GP_OK) {
        return GP_ERROR_ALIGNMENT;
    }
    size_t stride = gp_size_align(desc->object_size, desc->alignment);
    size_t most = gp_size_max(2, gp_size_max(desc->capacity, desc->growth_step));
    if (stride == 0 || !gp_size_fits(gp_size_multiply(gp_size_add(stride, 16), most))) {
        return GP_ERROR_SIZE;
    }
    if (store_desc_contradicts(desc)) {
        return GP_ERROR_ARGUMENT;
    }
    return desc->buffer != NULL ? store_fit_buffer(desc) : GP_OK;
}

static bool store_intercepts(const gp_store *store) {
    const gp_pool_desc *desc = &store->desc;
    return store->watched || store->observer != NULL || desc->reset_template != NULL ||
           desc->hooks.on_get != NULL || desc->hooks.on_return != NULL;
}

gp_status gp_store_observe(gp_store *store, const gp_observer *observer) {
    gp_status status = gp_observer_set(&store->observer, observer);
    store->intercepts = store_intercepts(store);
    return status;
}

gp_status gp_store_set_hooks(gp_store *store, const gp_hooks *hooks) {
    if (store->closing) {
        return GP_ERROR_BUSY;
    }
    if (hooks != NULL && hooks->construct != NULL && store->desc.reset_template != NULL) {
        return GP_ERROR_ARGUMENT;
    }
    store->desc.hooks = hooks != NULL ? *hooks : (gp_hooks){0};
    store->intercepts = store_intercepts(store);
    return GP_OK;
}

/* Newton's method for the inverse modulo the word size: each step doubles the correct bits. */
static void store_invert_stride(gp_store *store) {
    uintptr_t odd = store->stride;
    for (; odd % 2 == 0; odd /= 2) {
        store->stride_shift++;
    }
    store->stride_inverse = odd;
    while (store->stride_inverse * odd != 1) {
        store->stride_inverse *= 2 - odd * store->stride_inverse;
    }
}

gp_status gp_store_init(gp_store *store, const gp_pool_desc *desc) {
    *store = (gp_store){.closing = true};
    if (desc == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    gp_store ready = {.desc = *desc};
    gp_status status = store_resolve_desc(&ready.desc);
    if (status != GP_OK) {
        return status;
    }
    if (desc->reset_template != NULL) {
        void *copy = gp_store_allocate(&ready, desc->object_size, STORE_TABLE_ALIGNMENT);
        if (copy == NULL) {
            return GP_ERROR_MEMORY;
        }
        ready.desc.reset_template = memcpy(copy, desc->reset_template, desc->object_size);
    }
    ready.stride = gp_size_align(desc->object_size, ready.desc.alignment);
    store_invert_stride(&ready);
    gp_chunk_map_init(&ready);
    ready.watched = !desc->plain_malloc && gp_sanitizer_is_watching();
    ready.intercepts = store_intercepts(&ready);
    *store = ready;
    return GP_OK;
}

gp_status gp_store_init_untracked(gp_store *store, const gp_pool_desc *desc) {
    bool refused = desc != NULL && (desc->max_idle != 0 || desc->plain_malloc);
    gp_status status = gp_store_init(store, refused ? NULL : desc);
    store->desc.checked = false;
    return status;
}

void gp_store_destroy(gp_store *store) {
    gp_chunk *detached = NULL;
    while (store->last != NULL) {
        gp_store_detach(store, store->last, &detached);
    }
    gp_store_discard(store, detached);
    gp_slots_shrink(store);
    gp_store_release(store, (void *)store->desc.reset_template, store->desc.object_size,
                     STORE_TABLE_ALIGNMENT);
    *store = (gp_store){.closing = true};
}

/* A buffer is used from its start and never given back, so reserved_bytes is the cursor. */
static void *store_allocate_in_buffer(gp_store *store, size_t size, size_t alignment) {
    unsigned char *cursor = (unsigned char *)store->desc.buffer + store->reserved_bytes;
    size_t padding = (0 - (uintptr_t)cursor) & (alignment - 1);
    if (gp_size_add(padding, size) > store->desc.buffer_size - store->reserved_bytes) {
        return NULL;
    }
    store->reserved_bytes += padding + size;
    return cursor + padding;
}

void *gp_store_allocate(gp_store *store, size_t size, size_t alignment) {
    if (store->desc.buffer != NULL) {
        return store_allocate_in_buffer(store, size, alignment);
    }
    void *block = gp_allocate(&store->desc.allocator, size, alignment);
    store->reserved_bytes += block != NULL ? size : 0;
    return block;
}

void gp_store_release(gp_store *store, void *block, size_t size, size_t alignment) {
    if (block != NULL && store->desc.buffer == NULL) {
        /* Not where single objects come and go, which would cost a system call each. */
        if (!store->closing && !gp_store_may_have_singles(store)) {
            gp_advise(&store->desc.allocator, block, size, GP_PAGES_DONE);
        }
        gp_release(&store->desc.allocator, block, size, alignment);
        store->reserved_bytes -= size;
    }
}

void *gp_store_resize(gp_store *store, void *table, size_t size, size_t new_size,
                      size_t kept_size) {
    void *resized =
        new_size != 0 ? gp_store_allocate(store, new_size, STORE_TABLE_ALIGNMENT) : NULL;
    if (resized == NULL && new_size != 0) {
        return NULL;
    }
    if (resized != NULL && kept_size != 0) {
        memcpy(resized, table, kept_size);
    }
    gp_store_release(store, table, size, STORE_TABLE_ALIGNMENT);
    return resized;
}

void gp_store_touch(void *start, size_t size) {
    volatile unsigned char *bytes = start;
    for (size_t offset = 0; offset < size; offset += STORE_PAGE_BYTES) {
        bytes[offset] = 0;
    }
    if (size != 0) {
        bytes[size - 1] = 0;
    }
}

void gp_store_forbid(const gp_store *store, const void *object) {
    const gp_pool_desc *desc = &store->desc;
    bool has_members = desc->hooks.construct != NULL || desc->hooks.destruct != NULL;
    gp_sanitizer_forbid_idle(object, desc->object_size, store->stride, has_members);
}

void gp_store_begin_use(const gp_store *store, void *object) {
    const gp_pool_desc *desc = &store->desc;
    if (store->watched) {
        gp_sanitizer_allow(object, desc->object_size);
    }
    if (desc->reset_template != NULL) {
        memcpy(object, desc->reset_template, desc->object_size);
    }
    gp_observe_get(store->observer, (uintptr_t)object);
    if (desc->hooks.on_get != NULL) {
        desc->hooks.on_get(object, desc->hooks.user);
    }
}

void gp_store_end_use(const gp_store *store, void *object) {
    if (store->watched) {
        gp_sanitizer_probe(object); /* reports an unchecked pool's double return */
    }
    if (store->desc.hooks.on_return != NULL) {
        store->desc.hooks.on_return(object, store->desc.hooks.user);
    }
    gp_observe_return(store->observer, (uintptr_t)object);
    if (store->watched) {
        gp_store_forbid(store, object);
    }
}

void gp_store_report_leak(const gp_store *store, void *object) {
    if (store->desc.hooks.on_leak != NULL) {
        store->desc.hooks.on_leak(object, store->desc.hooks.user);
    }
}

gp_status gp_store_report_misuse(const gp_store *store, gp_misuse misuse) {
    const gp_hooks *hooks = &store->desc.hooks;
    return gp_misuse_report(store->closing ? NULL : hooks->on_misuse, hooks->user, misuse);
}

gp_stats gp_store_stats(const gp_store *store, size_t live) {
    return (gp_stats){.live = live,
                      .idle = store->capacity - gp_size_min(live, store->capacity),
                      .peak_live = gp_size_max(store->peak_live, live),
                      .created = store->created,
                      .misses = store->misses,
                      .refusals = store->refusals,
                      .reserved_bytes = store->reserved_bytes};
}
