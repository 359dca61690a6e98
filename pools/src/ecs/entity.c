/* Starting, ending and looking at entities, pooled or not. */
#include "ecs/ecs_rows.h"

#include "observer.h"
#include "platform.h"

static inline gp_entity ecs_enter_row(gp_ecs *world, gp_ecs_table *table, uint32_t row) {
    uint32_t index = world->free_record;
    gp_ecs_record *record = &world->records[index];
    gp_entity entity = {index, record->generation + 1};
    world->free_record = record->row;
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

static GP_NOINLINE gp_status ecs_activate_many(gp_ecs_template *from, gp_entity *entities,
                                               size_t count, void **components) {
    gp_ecs *world = from->world;
    gp_ecs_table *table = from->table;
    gp_status status = ecs_admit(world, table, count);
    if (status != GP_OK) {
        return status;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t row = gp_ecs_row_take(table);
        if (table->counts.watch_mask != 0) {
            gp_dense_show(gp_ecs_watched_store(world, table), row, 1);
        }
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

gp_status gp_ecs_spawn(gp_ecs_template *from, gp_entity *entity, void **components) {
    gp_ecs *world = from->world;
    gp_ecs_table *table = from->table;
    /* A pool's row already has a record promised to it. */
    int64_t records = table->is_home ? 0 : 1;
    if (table->counts.live >= table->counts.fast_limit || world->spare_records < records) {
        *entity = (gp_entity){0, 0};
        return ecs_activate_many(from, entity, 1, components);
    }
    world->spare_records -= records;
    uint32_t row = gp_ecs_row_take(table);
    *entity = ecs_enter_row(world, table, row);
    gp_ecs_row_reset(from, row, components);
    return GP_OK;
}

gp_status gp_ecs_pool_get(gp_ecs_pool *pool, gp_entity *entity, void **components) {
    return gp_ecs_spawn(pool->from, entity, components);
}

gp_status gp_ecs_pool_get_many(gp_ecs_pool *pool, gp_entity *entities, size_t count) {
    return ecs_activate_many(pool->from, entities, count, NULL);
}

gp_status gp_ecs_despawn(gp_ecs *world, gp_entity entity) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return GP_ERROR_STALE;
    }
    if (world->queries != 0) {
        return GP_ERROR_BUSY;
    }
    gp_ecs_table *table = gp_ecs_table_at(world, record->table);
    uint32_t row = record->row;
    if (table->pool != NULL) {
        gp_observe_return(table->pool->home->counts.observer, entity.index);
    }
    if (!table->is_home) {
        world->spare_records++;
        if (table->pool != NULL) {
            table->pool->away--;
        }
    }
    gp_ecs_record_give(world, entity.index);
    gp_ecs_row_give(world, table, row);
    return GP_OK;
}

gp_status gp_ecs_pool_return(gp_ecs_pool *pool, gp_entity entity) {
    gp_ecs *world = pool->world;
    gp_ecs_table *home = pool->home;
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return GP_ERROR_STALE;
    }
    if (record->table != home->index || (world->queries | home->counts.watch_mask) != 0) {
        bool is_member = gp_ecs_table_at(world, record->table)->pool == pool;
        return is_member ? gp_ecs_despawn(world, entity) : GP_ERROR_FOREIGN;
    }
    uint32_t row = record->row;
    gp_ecs_record_give(world, entity.index);
    gp_ecs_row_give(world, home, row);
    return GP_OK;
}

gp_status gp_ecs_pool_return_many(gp_ecs_pool *pool, const gp_entity *entities, size_t count) {
    gp_status first_error = GP_OK;
    for (size_t i = 0; i < count; i++) {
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
