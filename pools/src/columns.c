#include <gamepool/columns.h>

#include "backing.h"
#include "dense_store.h"
#include "misuse.h"
#include "platform.h"
#include "vector/vector_kernels.h"

/* Removal by mask takes this many rows at a time, to keep its lists on the stack. */
#define COLUMNS_BATCH_ROWS ((size_t)2048)

static gp_dense_store columns_store(gp_columns *columns) {
    return (gp_dense_store){&columns->allocator, &columns->counts, columns->fields,
                            columns->field_count};
}

static size_t columns_header_bytes(size_t field_count) {
    return gp_size_multiply(field_count, sizeof(gp_dense_column));
}

static gp_status columns_check(const gp_columns_desc *desc) {
    if (desc == NULL || desc->fields == NULL || desc->field_count == 0 ||
        !gp_allocator_is_valid(&desc->allocator) ||
        (desc->max_live != 0 && desc->capacity > desc->max_live)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_status status = GP_OK;
    for (size_t i = 0; status == GP_OK && i < desc->field_count; i++) {
        gp_dense_column trial;
        status = gp_dense_column_init(&trial, desc->fields[i].size, desc->fields[i].alignment);
    }
    return status;
}

gp_status gp_columns_init(gp_columns *columns, const gp_columns_desc *desc) {
    if (columns == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *columns = (gp_columns){0};
    gp_status status = columns_check(desc);
    if (status != GP_OK) {
        return status;
    }
    gp_dense_column *fields =
        gp_allocate(&desc->allocator, columns_header_bytes(desc->field_count), GP_MAX_ALIGN);
    if (fields == NULL) {
        return GP_ERROR_MEMORY;
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        gp_dense_column_init(&fields[i], desc->fields[i].size, desc->fields[i].alignment);
    }
    *columns = (gp_columns){.fields = fields,
                            .field_count = desc->field_count,
                            .counts = gp_dense_counts_make(desc->max_live, desc->growth_step),
                            .allocator = desc->allocator,
                            .on_leak = desc->on_leak,
                            .user = desc->user,
                            .on_misuse = desc->on_misuse};
    status = gp_columns_prewarm(columns, desc->capacity);
    if (status != GP_OK) {
        gp_columns_destroy(columns);
    }
    return status;
}

size_t gp_columns_destroy(gp_columns *columns) {
    if (columns == NULL || columns->fields == NULL) {
        return 0;
    }
    size_t leaked = columns->counts.live;
    for (size_t row = 0; columns->on_leak != NULL && row < columns->counts.live; row++) {
        columns->on_leak(row, columns->user);
    }
    gp_dense_resize(columns_store(columns), 0, 0);
    gp_release(&columns->allocator, columns->fields, columns_header_bytes(columns->field_count),
               GP_MAX_ALIGN);
    *columns = (gp_columns){0};
    return leaked;
}

size_t gp_columns_get_many(gp_columns *columns, size_t count) {
    size_t first = columns->counts.live;
    return count > 0 && gp_dense_get(columns_store(columns), count) == GP_OK ? first : GP_NO_ROW;
}

static gp_status columns_report(const gp_columns *columns, gp_status status) {
    return gp_misuse_report(columns->on_misuse, columns->user, (gp_misuse){.status = status});
}

/* Apart, because building the store and passing it by value costs several returns' time. */
static GP_PRIVATE_NOINLINE gp_status columns_return_watched(gp_columns *columns, size_t row) {
    return columns_report(columns, gp_dense_return(columns_store(columns), row));
}

gp_status gp_columns_return(gp_columns *columns, size_t row) {
    if ((row | columns->counts.watch_mask) >= columns->counts.live) {
        return columns_return_watched(columns, row);
    }
    size_t last = --columns->counts.live;
    for (size_t i = 0, count = row != last ? columns->field_count : 0; i < count; i++) {
        unsigned char *data = columns->fields[i].data;
        size_t stride = columns->fields[i].stride;
        gp_private_copy(data + row * stride, data + last * stride, stride);
    }
    return GP_OK;
}

/* Lists the offsets of the mask's non-zero bytes in rising order, and gives their number. */
static size_t columns_list_marked(const gp_vector_kernels *kernels, const uint8_t *mask,
                                  size_t count, uint16_t *marked) {
    const uint64_t last_bit = (uint64_t)1 << 63;
    uint64_t words[COLUMNS_BATCH_ROWS / 64];
    kernels->pack(mask, count, words);
    size_t found = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t word = words[first / 64];
        /* Three at a time without a branch: a loop that ended after each word's few marks would
         * be mispredicted once a word. The list has room for one entry that is not counted. */
        do {
            for (int i = 0; i < 3; i++) {
                marked[found] = (uint16_t)(first + gp_private_lowest_bit(word | last_bit));
                found += word != 0;
                word &= word - 1;
            }
        } while (word != 0);
    }
    return found;
}

/* Fills the holes, highest first, each from the last live row. A hole may be that row itself. */
static GP_ALWAYS_INLINE void columns_fill_holes(unsigned char *batch, const unsigned char *end,
                                                size_t stride, const uint16_t *marked,
                                                size_t count) {
    while (count-- > 0) {
        end -= stride;
        unsigned char *hole = batch + marked[count] * stride;
        if (stride <= 8) {
            memmove(hole, end, stride);
        } else if (hole != end) {
            gp_private_copy(hole, end, stride);
        }
    }
}

static void columns_fill_field(const gp_dense_column *field, size_t first, size_t live,
                               const uint16_t *marked, size_t count) {
    unsigned char *batch = field->data + first * field->stride;
    const unsigned char *end = field->data + live * field->stride;
    switch (field->stride) { /* a constant size turns the memmove into one load and one store */
    case 1:
        columns_fill_holes(batch, end, 1, marked, count);
        break;
    case 2:
        columns_fill_holes(batch, end, 2, marked, count);
        break;
    case 4:
        columns_fill_holes(batch, end, 4, marked, count);
        break;
    case 8:
        columns_fill_holes(batch, end, 8, marked, count);
        break;
    default:
        columns_fill_holes(batch, end, field->stride, marked, count);
        break;
    }
}

gp_status gp_columns_return_masked(gp_columns *columns, const uint8_t *mask, size_t count) {
    size_t live = columns->counts.live;
    if (count > live) {
        return columns_report(columns, GP_ERROR_RANGE);
    }
    if (mask == NULL && count > 0) {
        return columns_report(columns, GP_ERROR_ARGUMENT);
    }
    const gp_vector_kernels *kernels = gp_vector_best();
    /* From the top down, so that every row that moves is one that stays. */
    for (size_t end = count; end > 0;) {
        size_t first = (end - 1) / COLUMNS_BATCH_ROWS * COLUMNS_BATCH_ROWS;
        uint16_t marked[COLUMNS_BATCH_ROWS + 1];
        size_t found = columns_list_marked(kernels, mask + first, end - first, marked);
        for (size_t i = 0; found > 0 && i < columns->field_count; i++) {
            columns_fill_field(&columns->fields[i], first, live, marked, found);
        }
        for (size_t i = 1; columns->counts.observer != NULL && i <= found; i++) {
            gp_dense_observe_return(&columns->counts, first + marked[found - i], live - i);
        }
        live -= found;
        end = first;
    }
    gp_dense_truncate(columns_store(columns), live);
    return GP_OK;
}

gp_status gp_columns_return_all(gp_columns *columns) {
    gp_dense_return_all(columns_store(columns));
    return GP_OK;
}

gp_status gp_columns_set_hooks(gp_columns *columns, const gp_columns_desc *desc) {
    if (desc == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    columns->on_leak = desc->on_leak;
    columns->on_misuse = desc->on_misuse;
    columns->user = desc->user;
    return GP_OK;
}

gp_status gp_columns_prewarm(gp_columns *columns, size_t capacity) {
    return gp_dense_prewarm(columns_store(columns), capacity);
}

gp_status gp_columns_trim(gp_columns *columns, size_t keep_idle) {
    return gp_dense_trim(columns_store(columns), keep_idle);
}

gp_stats gp_columns_stats(const gp_columns *columns) {
    gp_dense_store layout = {.columns = columns->fields, .column_count = columns->field_count};
    return gp_dense_stats(&columns->counts, columns_header_bytes(columns->field_count) +
                                                gp_dense_bytes(layout, columns->counts.capacity));
}

static gp_stats columns_ref_stats(void *columns) {
    return gp_columns_stats(columns);
}

static gp_status columns_ref_prewarm(void *columns, size_t capacity) {
    return gp_columns_prewarm(columns, capacity);
}

static gp_status columns_ref_observe(void *columns, const gp_observer *observer) {
    return gp_dense_observe(&((gp_columns *)columns)->counts, observer);
}

gp_pool_ref gp_columns_ref(gp_columns *columns) {
    size_t row_bytes = 0;
    for (size_t i = 0; i < columns->field_count; i++) {
        row_bytes += columns->fields[i].stride;
    }
    return (gp_pool_ref){columns,   columns_ref_stats, columns_ref_prewarm, columns_ref_observe,
                         row_bytes, GP_POOL_ANY};
}
