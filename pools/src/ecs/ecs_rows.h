/* Taking and giving back one row or one record: the inline pieces of every hot path. */
#ifndef GAMEPOOL_ECS_ROWS_H
#define GAMEPOOL_ECS_ROWS_H

#include "ecs/ecs_storage.h"

#include "platform.h"

static inline unsigned char *gp_ecs_cell(const gp_dense_column *column, size_t row) {
    return column->data + row * column->stride;
}

/* Activates a row, of which the table must have one to spare. The caller fills it. `has_bits` is
 * the table's, passed so that a hot path can make it a constant. */
static GP_ALWAYS_INLINE uint32_t gp_ecs_row_take(gp_ecs_table *table, bool has_bits) {
    uint32_t row = (uint32_t)table->counts.live++;
    if (has_bits) {
        row = table->first_hole;
        if (row == GP_ECS_NONE) {
            row = table->used_rows++;
        } else {
            table->first_hole = table->entities[row];
        }
        table->bits[row / GP_ECS_WORD_ROWS] |= (uint64_t)1 << (row % GP_ECS_WORD_ROWS);
    }
    return row;
}

/* Copies an active row over an inactive one, and tells its entity. */
static GP_ALWAYS_INLINE void gp_ecs_row_move(gp_ecs *world, gp_ecs_table *table, uint32_t to,
                                             uint32_t from) {
    const gp_dense_column *end = table->columns + table->column_count;
    uint32_t index = table->entities[from];
    gp_ecs_record *record = &world->records[index];
    GP_PRIVATE_PREFETCH(&table->entities[to]);
    GP_PRIVATE_PREFETCH(record);
    table->entities[to] = index;
    record->row = to;
    for (const gp_dense_column *column = table->columns; column != end; column++) {
        unsigned char *cell = gp_ecs_cell(column, to);
        GP_PRIVATE_PREFETCH(cell);
        gp_private_copy(cell, gp_ecs_cell(column, from), column->stride);
    }
}

/* The part of a table that a memory checker watches: not the entity indices, which hold the list
 * of holes. */
static inline gp_dense_store gp_ecs_watched_store(const gp_ecs *world, gp_ecs_table *table) {
    return (gp_dense_store){&world->backing, &table->counts, table->columns, table->column_count};
}

/* Deactivates a row, and gives the one that is idle now: the last, if that filled the hole. */
static GP_ALWAYS_INLINE uint32_t gp_ecs_row_give(gp_ecs *world, gp_ecs_table *table, uint32_t row,
                                                 bool has_bits) {
    uint32_t last = (uint32_t)--table->counts.live;
    if (has_bits) {
        table->bits[row / GP_ECS_WORD_ROWS] &= ~((uint64_t)1 << (row % GP_ECS_WORD_ROWS));
        table->entities[row] = table->first_hole;
        table->first_hole = row;
        return row;
    }
    if (row != last) {
        gp_ecs_row_move(world, table, row, last);
    }
    return last;
}

/* The same two for any table, keeping a memory checker informed. */
static GP_ALWAYS_INLINE uint32_t gp_ecs_row_take_watched(const gp_ecs *world, gp_ecs_table *table) {
    uint32_t row = gp_ecs_row_take(table, table->has_bits);
    if (table->counts.watch_mask != 0) {
        gp_dense_show(gp_ecs_watched_store(world, table), row, 1);
    }
    return row;
}

static GP_ALWAYS_INLINE void gp_ecs_row_give_watched(gp_ecs *world, gp_ecs_table *table,
                                                     uint32_t row) {
    uint32_t idle = gp_ecs_row_give(world, table, row, table->has_bits);
    if (table->counts.watch_mask != 0) {
        gp_dense_hide(gp_ecs_watched_store(world, table), idle, 1);
    }
}

/* Makes the record's entity stale. A record whose generation has run out is never used again. */
static inline void gp_ecs_record_give(gp_ecs *world, uint32_t index) {
    gp_ecs_record *record = &world->records[index];
    if (++record->generation == 0) {
        world->spare_records--;
        return;
    }
    record->row = world->free_record;
    world->free_record = index;
}

/* As integers, since a tag's column is NULL. */
static inline void *gp_ecs_part_cell(const gp_ecs_part *part, size_t row) {
    return (void *)((uintptr_t)*part->data + row * part->stride);
}

/* Writes the template's values to a row, and their addresses to `components` unless it is NULL. */
static GP_ALWAYS_INLINE void gp_ecs_row_reset(const gp_ecs_template *from, size_t row,
                                              void **components) {
    for (size_t i = 0, count = from->part_count; i < count; i++) {
        gp_ecs_part part = from->parts[i];
        void *cell = gp_ecs_part_cell(&part, row);
        if (components != NULL) {
            components[i] = cell;
        }
        gp_private_copy(cell, part.value, part.stride);
    }
}

/* Gives the addresses alone. */
static GP_ALWAYS_INLINE void gp_ecs_row_locate(const gp_ecs_template *from, size_t row,
                                               void **components) {
    for (size_t i = 0, count = from->part_count; i < count; i++) {
        components[i] = gp_ecs_part_cell(&from->parts[i], row);
    }
}

#endif
