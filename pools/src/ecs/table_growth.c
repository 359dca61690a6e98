/* Changing a table's capacity. */
#include "ecs/ecs_rows.h"

#include "backing.h"

void gp_ecs_table_expose_idle(const gp_ecs *world, gp_ecs_table *table, bool exposed) {
    if (table->counts.watch_mask == 0) {
        return;
    }
    gp_dense_store store = gp_ecs_watched_store(world, table);
    for (size_t row = 0; row < table->counts.capacity; row++) {
        if (!gp_ecs_row_is_active(table, row)) {
            (exposed ? gp_dense_show : gp_dense_hide)(store, row, 1);
        }
    }
}

static gp_status ecs_resize_block(gp_ecs *world, gp_ecs_table *table, size_t capacity) {
    size_t kept = gp_ecs_table_extent(table);
    gp_ecs_table_expose_idle(world, table, true);
    gp_dense_store store = gp_ecs_store(world, table);
    size_t old_bytes = gp_dense_bytes(store, table->counts.capacity);
    gp_status status = gp_dense_resize(store, capacity, kept);
    if (status == GP_OK) {
        world->reserved_bytes += gp_dense_bytes(store, capacity) - old_bytes;
        gp_dense_column *indices = &table->columns[table->column_count];
        table->entities = (uint32_t *)indices->data;
        gp_dense_show((gp_dense_store){NULL, &table->counts, indices, 1}, kept, capacity - kept);
    }
    return status;
}

static gp_status ecs_resize_block_and_bits(gp_ecs *world, gp_ecs_table *table, size_t capacity) {
    size_t old_bytes = gp_ecs_word_count(table->counts.capacity) * sizeof *table->bits;
    size_t bytes = gp_ecs_word_count(capacity) * sizeof *table->bits;
    uint64_t *bits = gp_ecs_allocate(world, bytes);
    if (bits == NULL && capacity > 0) {
        return GP_ERROR_MEMORY;
    }
    gp_status status = ecs_resize_block(world, table, capacity);
    if (status != GP_OK) {
        gp_ecs_release(world, bits, bytes);
        return status;
    }
    if (bits != NULL && table->bits != NULL) {
        memcpy(bits, table->bits, gp_size_min(bytes, old_bytes));
    }
    gp_ecs_release(world, table->bits, old_bytes);
    table->bits = bits;
    return GP_OK;
}

gp_status gp_ecs_table_resize(gp_ecs *world, gp_ecs_table *table, size_t capacity) {
    size_t old_capacity = table->counts.capacity;
    if (capacity >= GP_ECS_NONE) {
        return GP_ERROR_SIZE;
    }
    gp_status status = GP_OK;
    gp_ecs_record_block records = {0};
    if (table->is_home && capacity > old_capacity) {
        status = gp_ecs_records_prepare(world, capacity - old_capacity, true, &records);
    }
    if (status == GP_OK) {
        status = table->has_bits ? ecs_resize_block_and_bits(world, table, capacity)
                                 : ecs_resize_block(world, table, capacity);
    }
    gp_ecs_records_finish(world, records, status == GP_OK);
    if (status == GP_OK && table->is_home) {
        world->spare_records -= (int64_t)capacity - (int64_t)old_capacity;
    }
    gp_ecs_table_expose_idle(world, table, false);
    return status;
}

gp_status gp_ecs_table_reserve(gp_ecs *world, gp_ecs_table *table, size_t count) {
    size_t needed = gp_size_add(table->counts.live, count);
    if (needed <= table->counts.capacity) {
        return GP_OK;
    }
    return gp_ecs_table_resize(world, table, gp_dense_grown_capacity(&table->counts, needed));
}

/* Fills the holes of a bit-mode table from its top rows, so that the top can be cut off. */
static void ecs_close_holes(gp_ecs *world, gp_ecs_table *table) {
    uint32_t live = (uint32_t)table->counts.live;
    uint32_t top = table->used_rows;
    gp_ecs_table_expose_idle(world, table, true);
    for (uint32_t row = 0; row < live; row++) {
        if (!gp_ecs_row_is_active(table, row)) {
            do {
                top--;
            } while (!gp_ecs_row_is_active(table, top));
            gp_ecs_row_move(world, table, row, top);
        }
    }
    memset(table->bits, 0, gp_ecs_word_count(table->used_rows) * sizeof *table->bits);
    table->counts.live = 0;
    table->used_rows = 0;
    table->first_hole = GP_ECS_NONE;
    while (table->counts.live < live) {
        gp_ecs_row_take(table, true);
    }
}

gp_status gp_ecs_table_trim(gp_ecs *world, gp_ecs_table *table, size_t keep_idle) {
    if (keep_idle >= table->counts.capacity - table->counts.live) {
        return GP_OK;
    }
    if (table->has_bits) {
        ecs_close_holes(world, table);
    }
    return gp_ecs_table_resize(world, table, table->counts.live + keep_idle);
}
