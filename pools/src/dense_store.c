#include "dense_store.h"

#include "backing.h"
#include "observer.h"
#include "platform.h"
#include "sanitizer.h"

enum {
    DENSE_FIRST_GROWTH_ROWS = 4,
    DENSE_CACHE_SET_BYTES = 512
};

gp_status gp_dense_column_init(gp_dense_column *column, size_t size, size_t alignment) {
    if ((alignment & (alignment - 1)) != 0) {
        return GP_ERROR_ALIGNMENT;
    }
    column->data = NULL;
    column->stride = alignment == 0 ? size : gp_size_align(size, alignment);
    column->alignment = gp_size_max(alignment, GP_CACHE_LINE);
    return size != 0 && gp_size_fits(column->stride) ? GP_OK : GP_ERROR_SIZE;
}

gp_dense_counts gp_dense_counts_make(size_t max_live, size_t growth_step) {
    gp_dense_counts counts = {0};
    counts.max_live = max_live;
    counts.growth_step = growth_step;
    counts.watch_mask = gp_sanitizer_is_watching() ? SIZE_MAX : 0;
    return counts;
}

gp_status gp_dense_observe(gp_dense_counts *counts, const gp_observer *observer) {
    gp_status status = gp_observer_set(&counts->observer, observer);
    counts->watch_mask = counts->observer != NULL || gp_sanitizer_is_watching() ? SIZE_MAX : 0;
    counts->fast_limit = 0;
    return status;
}

void gp_dense_observe_return(const gp_dense_counts *counts, size_t row, size_t last) {
    gp_observe_return(counts->observer, row);
    if (counts->observer != NULL && row != last) {
        counts->observer->on_move(last, row, counts->observer->user);
    }
}

void gp_dense_settle(gp_dense_counts *counts, size_t elsewhere) {
    counts->peak_live = gp_size_max(counts->peak_live, counts->live + elsewhere);
    counts->fast_limit =
        gp_size_min(counts->capacity, counts->peak_live - elsewhere) & ~counts->watch_mask;
}

bool gp_dense_refuses(gp_dense_counts *counts, size_t elsewhere, size_t count) {
    if (counts->max_live == 0 || count <= counts->max_live - counts->live - elsewhere) {
        return false;
    }
    counts->refusals++;
    return true;
}

static size_t dense_clamp(size_t capacity, size_t max_live) {
    return max_live == 0 ? capacity : gp_size_min(capacity, max_live);
}

size_t gp_dense_grown_capacity(const gp_dense_counts *counts, size_t needed) {
    size_t capacity = counts->capacity;
    if (counts->growth_step == 0) {
        size_t step = gp_size_max(capacity, DENSE_FIRST_GROWTH_ROWS);
        return dense_clamp(gp_size_max(capacity + step, needed), counts->max_live);
    }
    size_t steps = (needed - capacity - 1) / counts->growth_step + 1;
    return dense_clamp(gp_size_add(capacity, gp_size_multiply(steps, counts->growth_step)),
                       counts->max_live);
}

/* Where the column after this one may start. Columns a power of two apart would put all fields of
 * a row in one cache set, so those get a line of padding. */
static size_t dense_column_end(gp_dense_store store, size_t column, size_t start, size_t capacity) {
    size_t bytes = gp_size_multiply(store.columns[column].stride, capacity);
    size_t end = gp_size_add(start, bytes);
    if (column + 1 == store.column_count || bytes == 0) {
        return end;
    }
    if (bytes % DENSE_CACHE_SET_BYTES == 0) {
        end = gp_size_add(end, GP_CACHE_LINE);
    }
    return gp_size_align(end, store.columns[column + 1].alignment);
}

size_t gp_dense_bytes(gp_dense_store store, size_t capacity) {
    size_t end = 0;
    for (size_t i = 0; i < store.column_count; i++) {
        end = dense_column_end(store, i, end, capacity);
    }
    return end;
}

static size_t dense_block_alignment(gp_dense_store store) {
    size_t alignment = 1;
    for (size_t i = 0; i < store.column_count; i++) {
        alignment = gp_size_max(alignment, store.columns[i].alignment);
    }
    return alignment;
}

/* Points the columns from `index` on into the new block, which is NULL for a capacity of zero.
 * `from` is the old block, or the new one if that was enlarged, so the last column moves first. */
static void dense_move_columns(gp_dense_store store, size_t index, unsigned char *to, size_t start,
                               size_t capacity, const unsigned char *from, size_t kept_rows) {
    if (index == store.column_count) {
        return;
    }
    gp_dense_column *column = &store.columns[index];
    size_t old_start = (uintptr_t)column->data - (uintptr_t)store.columns[0].data;
    dense_move_columns(store, index + 1, to, dense_column_end(store, index, start, capacity),
                       capacity, from, kept_rows);
    column->data = to != NULL ? to + start : NULL;
    if (to != NULL && kept_rows > 0 && column->data != from + old_start) {
        memmove(column->data, from + old_start, kept_rows * column->stride);
    }
}

gp_status gp_dense_resize(gp_dense_store store, size_t capacity, size_t kept_rows) {
    gp_dense_counts *counts = store.counts;
    size_t alignment = dense_block_alignment(store);
    size_t bytes = gp_dense_bytes(store, capacity);
    if (!gp_size_fits(bytes)) {
        return GP_ERROR_SIZE;
    }
    if (bytes == 0 && capacity > 0) {
        return GP_ERROR_MEMORY; /* the pool was never made, or is destroyed */
    }
    unsigned char *old_block = store.columns[0].data;
    size_t old_bytes = gp_dense_bytes(store, counts->capacity);
    bool on_heap = store.allocator->allocate == NULL;
    bool enlarges = on_heap && capacity > counts->capacity && counts->watch_mask == 0;
    unsigned char *block =
        on_heap ? gp_heap_resize(enlarges ? old_block : NULL, old_bytes, bytes, alignment)
                : gp_allocate(store.allocator, bytes, alignment);
    if (block == NULL && capacity > 0) {
        return GP_ERROR_MEMORY;
    }

    dense_move_columns(store, 0, block, 0, capacity, enlarges ? block : old_block, kept_rows);
    if (counts->watch_mask != 0 && old_block != NULL) {
        gp_sanitizer_allow(old_block, old_bytes); /* a custom allocator will use it again */
    }
    if (!on_heap) {
        gp_release(store.allocator, old_block, old_bytes, alignment);
    } else if (!enlarges) {
        gp_heap_resize(old_block, old_bytes, 0, alignment);
    }

    counts->created += capacity - gp_size_min(capacity, counts->capacity);
    counts->capacity = capacity;
    counts->fast_limit = 0;
    gp_dense_hide(store, kept_rows, capacity - kept_rows);
    return GP_OK;
}

void gp_dense_touch(gp_dense_store store, size_t first) {
    if (store.counts->watch_mask != 0) {
        return;
    }
    for (size_t i = 0; i < store.column_count; i++) {
        const gp_dense_column *column = &store.columns[i];
        memset(column->data + first * column->stride, 0,
               (store.counts->capacity - first) * column->stride);
    }
}

static void dense_mark(gp_dense_store store, size_t first, size_t count,
                       void (*mark)(const void *start, size_t bytes)) {
    if (store.counts->watch_mask == 0 || count == 0) {
        return;
    }
    for (size_t i = 0; i < store.column_count; i++) {
        const gp_dense_column *column = &store.columns[i];
        mark(column->data + first * column->stride, count * column->stride);
    }
}

void gp_dense_hide(gp_dense_store store, size_t first, size_t count) {
    dense_mark(store, first, count, gp_sanitizer_forbid);
}

void gp_dense_show(gp_dense_store store, size_t first, size_t count) {
    dense_mark(store, first, count, gp_sanitizer_allow);
}

gp_status gp_dense_get(gp_dense_store store, size_t count) {
    gp_dense_counts *counts = store.counts;
    if (gp_dense_refuses(counts, 0, count)) {
        return GP_ERROR_LIMIT;
    }
    size_t live = gp_size_add(counts->live, count);
    if (live > counts->capacity) {
        gp_status status =
            gp_dense_resize(store, gp_dense_grown_capacity(counts, live), counts->live);
        if (status != GP_OK) {
            return status;
        }
        counts->misses++;
    }
    gp_dense_show(store, counts->live, count);
    for (size_t row = counts->live; counts->observer != NULL && row < live; row++) {
        gp_observe_get(counts->observer, row);
    }
    counts->live = live;
    gp_dense_settle(counts, 0);
    return GP_OK;
}

gp_status gp_dense_return(gp_dense_store store, size_t index) {
    if (index >= store.counts->live) {
        return GP_ERROR_RANGE;
    }
    size_t last = store.counts->live - 1;
    gp_dense_observe_return(store.counts, index, last);
    for (size_t i = 0; index != last && i < store.column_count; i++) {
        const gp_dense_column *column = &store.columns[i];
        gp_private_copy(column->data + index * column->stride, column->data + last * column->stride,
                        column->stride);
    }
    gp_dense_truncate(store, last);
    return GP_OK;
}

void gp_dense_truncate(gp_dense_store store, size_t live) {
    gp_dense_hide(store, live, store.counts->live - live);
    store.counts->live = live;
}

void gp_dense_return_all(gp_dense_store store) {
    for (size_t row = 0; store.counts->observer != NULL && row < store.counts->live; row++) {
        gp_observe_return(store.counts->observer, row);
    }
    gp_dense_truncate(store, 0);
}

gp_status gp_dense_prewarm(gp_dense_store store, size_t capacity) {
    gp_dense_counts *counts = store.counts;
    if (counts->max_live != 0 && capacity > counts->max_live) {
        return GP_ERROR_LIMIT;
    }
    if (capacity <= counts->capacity) {
        return GP_OK;
    }
    gp_status status = gp_dense_resize(store, capacity, counts->live);
    if (status == GP_OK) {
        gp_dense_touch(store, counts->live);
    }
    return status;
}

gp_status gp_dense_trim(gp_dense_store store, size_t keep_idle) {
    size_t live = store.counts->live;
    if (keep_idle >= store.counts->capacity - live) {
        return GP_OK;
    }
    return gp_dense_resize(store, live + keep_idle, live);
}

gp_stats gp_dense_stats(const gp_dense_counts *counts, size_t reserved_bytes) {
    gp_stats stats = {0};
    stats.live = counts->live;
    stats.idle = counts->capacity - counts->live;
    stats.peak_live = counts->peak_live;
    stats.created = counts->created;
    stats.misses = counts->misses;
    stats.refusals = counts->refusals;
    stats.reserved_bytes = reserved_bytes;
    return stats;
}
