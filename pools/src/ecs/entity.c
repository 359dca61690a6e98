/* Starting, ending and looking at entities, pooled or not. */
#include "ecs/ecs_rows.h"

#include "observer.h"

/* How many entities ahead a bulk return asks for the record. */
#define ECS_PREFETCH_AHEAD 8u

/* Any index will do, since a prefetch cannot fault. */
static inline void ecs_prefetch_record(const gp_ecs *world, uint32_t index) {
    GP_PRIVATE_PREFETCH((const void *)((uintptr_t)world->records + index * sizeof(gp_ecs_record)));
}

static inline gp_entity ecs_enter_row(gp_ecs *world, gp_ecs_table *table, uint32_t row) {
    uint32_t index = world->free_record;
    gp_ecs_record *record = &world->records[index];
    gp_entity entity = {index, record->generation + 1};
    world->free_record = record->row;
    ecs_prefetch_record(world, record->row);
    *record = (gp_ecs_record){entity.generation, table->index, row};
    table->entities[row] = index;
    return entity;
}

/* Makes sure of a row and a record for `count` new entities. */
static gp_status ecs_admit(gp_ecs *world, gp_ecs_table *table, size_t count) {
    if (table->readers != 0) {
        return GP_ERROR_BUSY;
    }
    if (!table->is_home) {
        gp_status status = gp_ecs_records_reserve(world, count, false);
        return status == GP_OK ? gp_ecs_table_reserve(world, table, count) : status;
    }
    if (gp_dense_refuses(&table->counts, table->pool->away, count)) {
        return GP_ERROR_LIMIT;
    }
    size_t capacity = table->counts.capacity;
    gp_status status = gp_ecs_records_reserve(world, 0, true); /* replaces retired records */
    if (status == GP_OK) {
        status = gp_ecs_table_reserve(world, table, count);
    }
    if (table->counts.capacity != capacity) {
        table->counts.misses++;
        world->misses++;
    }
    return status;
}

/* Makes sure of a row in a lobby, and a record, for `count` new members. */
static gp_status ecs_admit_to_lobby(gp_ecs_pool *pool, size_t count, gp_ecs_table **lobby) {
    if (gp_dense_refuses(&pool->home->counts, pool->away, count)) {
        return GP_ERROR_LIMIT;
    }
    gp_status status = gp_ecs_table_open_lobby(pool, lobby);
    return status == GP_OK ? ecs_admit(pool->world, *lobby, count) : status;
}

/* As gp_ecs_row_reset, whose addresses are those of the home table. */
static void ecs_reset_lobby_row(const gp_ecs_table *lobby, size_t row, void **components) {
    const gp_ecs_pool *pool = lobby->pool;
    for (size_t i = 0; i < pool->from->part_count; i++) {
        const gp_ecs_part *part = &pool->from->parts[i];
        void *cell = NULL;
        for (size_t column = 0; column < pool->home->column_count; column++) {
            if (part->data == &pool->home->columns[column].data) {
                cell = memcpy(gp_ecs_cell(&lobby->columns[column], row), part->value, part->stride);
            }
        }
        if (components != NULL) {
            components[i] = cell;
        }
    }
}

/* A query stands on the home table, which must therefore neither grow nor move. */
static gp_status ecs_activate_in_lobby(gp_ecs_pool *pool, gp_entity *entities, size_t count,
                                       void **components) {
    gp_ecs *world = pool->world;
    gp_dense_counts *counts = &pool->home->counts;
    gp_ecs_table *lobby = NULL;
    gp_status status = ecs_admit_to_lobby(pool, count, &lobby);
    if (status != GP_OK) {
        return status;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t row = gp_ecs_row_take_watched(world, lobby);
        entities[i] = ecs_enter_row(world, lobby, row);
        ecs_reset_lobby_row(lobby, row, components);
        gp_observe_get(counts->observer, entities[i].index);
    }
    world->spare_records -= (int64_t)count;
    world->has_waiting = true;
    pool->away += count;
    gp_dense_settle(counts, pool->away);
    counts->fast_limit = 0; /* as the query left it */
    return GP_OK;
}

static GP_PRIVATE_NOINLINE gp_status ecs_activate_many(gp_ecs_template *from, gp_entity *entities,
                                                       size_t count, void **components) {
    gp_ecs *world = from->world;
    gp_ecs_table *table = from->table;
    if (table->readers != 0 && table->is_home && world->changes_wait) {
        return ecs_activate_in_lobby(table->pool, entities, count, components);
    }
    gp_status status = ecs_admit(world, table, count);
    if (status != GP_OK) {
        return status;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t row = gp_ecs_row_take_watched(world, table);
        entities[i] = ecs_enter_row(world, table, row);
        gp_ecs_row_reset(from, row, components);
        gp_observe_get(table->counts.observer, entities[i].index);
    }
    if (!table->is_home) {
        world->spare_records -= (int64_t)count;
    }
    gp_dense_settle(&table->counts, table->is_home ? table->pool->away : 0);
    return GP_OK;
}

static GP_PRIVATE_NOINLINE gp_status ecs_activate_slowly(gp_ecs_template *from, gp_entity *entity,
                                                         void **components) {
    *entity = (gp_entity){0, 0};
    return ecs_activate_many(from, entity, 1, components);
}

/* A pool's row already has a record promised to it; any other takes a spare one. */
static GP_ALWAYS_INLINE gp_status ecs_activate(gp_ecs *world, gp_ecs_table *table,
                                               gp_ecs_template *from, gp_entity *entity,
                                               void **components, bool is_home, bool resets) {
    if (table->counts.live >= table->counts.fast_limit || world->spare_records < !is_home) {
        return ecs_activate_slowly(from, entity, components);
    }
    world->spare_records -= !is_home;
    uint32_t row = gp_ecs_row_take(table, is_home && table->has_bits);
    *entity = ecs_enter_row(world, table, row);
    if (resets) {
        gp_ecs_row_reset(from, row, components);
    } else {
        gp_ecs_row_locate(from, row, components);
    }
    return GP_OK;
}

gp_status gp_ecs_spawn(gp_ecs_template *from, gp_entity *entity, void **components) {
    return ecs_activate(from->world, from->table, from, entity, components, false, true);
}

gp_status gp_ecs_pool_get(gp_ecs_pool *pool, gp_entity *entity, void **components) {
    return ecs_activate(pool->world, pool->home, pool->from, entity, components, true, true);
}

gp_status gp_ecs_pool_get_raw(gp_ecs_pool *pool, gp_entity *entity, void **components) {
    return ecs_activate(pool->world, pool->home, pool->from, entity, components, true, false);
}

gp_status gp_ecs_pool_get_many(gp_ecs_pool *pool, gp_entity *entities, size_t count) {
    return ecs_activate_many(pool->from, entities, count, NULL);
}

/* Ends a live entity of any table. It must belong to `pool`, unless that is NULL. */
static GP_PRIVATE_NOINLINE gp_status ecs_end_slowly(gp_ecs *world, const gp_ecs_pool *pool,
                                                    gp_entity entity) {
    uint32_t index = entity.index;
    gp_ecs_record record = world->records[index];
    gp_ecs_table *table = gp_ecs_table_at(world, record.table);
    if (pool != NULL && table->pool != pool) {
        return gp_ecs_pool_refuse(pool, entity, GP_ERROR_FOREIGN);
    }
    if (world->queries != 0 && world->changes_wait) {
        return gp_ecs_wait_change(world, GP_ECS_COMMAND_DESPAWN, entity, 0, NULL);
    }
    if (world->queries != 0) {
        return table->pool != NULL ? gp_ecs_pool_refuse(table->pool, entity, GP_ERROR_BUSY)
                                   : GP_ERROR_BUSY;
    }
    if (table->pool != NULL) {
        gp_observe_return(table->pool->home->counts.observer, index);
    }
    if (!table->is_home) {
        world->spare_records++;
        if (table->pool != NULL) {
            table->pool->away--;
        }
    }
    gp_ecs_record_give(world, index);
    gp_ecs_row_give_watched(world, table, record.row);
    return GP_OK;
}

gp_status gp_ecs_despawn(gp_ecs *world, gp_entity entity) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return GP_ERROR_STALE;
    }
    gp_ecs_table *table = gp_ecs_table_at(world, record->table);
    if (table->pool != NULL || (world->queries | table->counts.watch_mask) != 0) {
        return ecs_end_slowly(world, NULL, entity);
    }
    uint32_t row = record->row;
    world->spare_records++;
    gp_ecs_record_give(world, entity.index);
    gp_ecs_row_give(world, table, row, false);
    return GP_OK;
}

gp_status gp_ecs_pool_return(gp_ecs_pool *pool, gp_entity entity) {
    gp_ecs *world = pool->world;
    gp_ecs_table *home = pool->home;
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return gp_ecs_pool_refuse(pool, entity, GP_ERROR_STALE);
    }
    if (record->table != home->index || (world->queries | home->counts.watch_mask) != 0) {
        return ecs_end_slowly(world, pool, entity);
    }
    uint32_t row = record->row;
    gp_ecs_record_give(world, entity.index);
    gp_ecs_row_give(world, home, row, home->has_bits);
    return GP_OK;
}

gp_status gp_ecs_pool_return_many(gp_ecs_pool *pool, const gp_entity *entities, size_t count) {
    gp_status first_error = GP_OK;
    for (size_t i = 0; i < count; i++) {
        if (i + ECS_PREFETCH_AHEAD < count) {
            ecs_prefetch_record(pool->world, entities[i + ECS_PREFETCH_AHEAD].index);
        }
        gp_status status = gp_ecs_pool_return(pool, entities[i]);
        first_error = first_error == GP_OK ? status : first_error;
    }
    return first_error;
}

bool gp_ecs_is_live(const gp_ecs *world, gp_entity entity) {
    return gp_ecs_record_of(world, entity) != NULL;
}

bool gp_ecs_has(const gp_ecs *world, gp_entity entity, gp_component component) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    return record != NULL &&
           gp_ecs_table_find(gp_ecs_table_at(world, record->table), component) != GP_ECS_NONE;
}

void *gp_ecs_component(gp_ecs *world, gp_entity entity, gp_component component) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return NULL;
    }
    const gp_ecs_table *table = gp_ecs_table_at(world, record->table);
    uint32_t place = gp_ecs_table_find(table, component);
    return place < table->column_count ? gp_ecs_cell(&table->columns[place], record->row) : NULL;
}
