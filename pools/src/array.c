#include <gamepool/array.h>

#include "backing.h"
#include "dense_store.h"
#include "misuse.h"

static gp_dense_store array_store(gp_array *array) {
    return (gp_dense_store){&array->allocator, &array->counts, &array->objects, 1};
}

gp_status gp_array_init(gp_array *array, const gp_array_desc *desc) {
    if (array == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *array = (gp_array){0};
    if (desc == NULL || !gp_allocator_is_valid(&desc->allocator) ||
        (desc->max_live != 0 && desc->capacity > desc->max_live)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_array made = {.counts = gp_dense_counts_make(desc->max_live, desc->growth_step),
                     .allocator = desc->allocator,
                     .on_leak = desc->on_leak,
                     .user = desc->user,
                     .on_misuse = desc->on_misuse};
    gp_status status = gp_dense_column_init(&made.objects, desc->object_size, desc->alignment);
    if (status == GP_OK) {
        status = gp_array_prewarm(&made, desc->capacity);
    }
    if (status == GP_OK) {
        *array = made;
    }
    return status;
}

size_t gp_array_destroy(gp_array *array) {
    if (array == NULL) {
        return 0;
    }
    size_t leaked = array->counts.live;
    for (size_t i = 0; array->on_leak != NULL && i < array->counts.live; i++) {
        array->on_leak(gp_array_at(array, i), array->user);
    }
    gp_dense_resize(array_store(array), 0, 0);
    *array = (gp_array){0};
    return leaked;
}

void *gp_array_get_many(gp_array *array, size_t count) {
    size_t first = array->counts.live;
    return gp_dense_get(array_store(array), count) == GP_OK ? gp_array_at(array, first) : NULL;
}

gp_status gp_private_array_return(gp_array *array, size_t index) {
    gp_status status = gp_dense_return(array_store(array), index);
    return gp_misuse_report(array->on_misuse, array->user, (gp_misuse){.status = status});
}

gp_status gp_array_return_all(gp_array *array) {
    gp_dense_return_all(array_store(array));
    return GP_OK;
}

gp_status gp_array_set_hooks(gp_array *array, const gp_array_desc *desc) {
    if (desc == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    array->on_leak = desc->on_leak;
    array->on_misuse = desc->on_misuse;
    array->user = desc->user;
    return GP_OK;
}

gp_status gp_array_prewarm(gp_array *array, size_t capacity) {
    return gp_dense_prewarm(array_store(array), capacity);
}

gp_status gp_array_trim(gp_array *array, size_t keep_idle) {
    return gp_dense_trim(array_store(array), keep_idle);
}

gp_stats gp_array_stats(const gp_array *array) {
    return gp_dense_stats(&array->counts, array->counts.capacity * array->objects.stride);
}

static gp_stats array_ref_stats(void *array) {
    return gp_array_stats(array);
}

static gp_status array_ref_prewarm(void *array, size_t capacity) {
    return gp_array_prewarm(array, capacity);
}

static gp_status array_ref_observe(void *array, const gp_observer *observer) {
    return gp_dense_observe(&((gp_array *)array)->counts, observer);
}

gp_pool_ref gp_array_ref(gp_array *array) {
    return (gp_pool_ref){
        array,      array_ref_stats, array_ref_prewarm, array_ref_observe, array->objects.stride,
        GP_POOL_ANY};
}
