/* The life of a pool, and the world's list of them. Get and return are in entity.c. */
#include "ecs/ecs_rows.h"

#include "observer.h"

static size_t ecs_pool_header_bytes(const char *name) {
    return sizeof(gp_ecs_pool) + strlen(name) + 1;
}

static size_t ecs_pool_live(const gp_ecs_pool *pool) {
    return pool->home == NULL ? 0 : pool->home->counts.live + pool->away;
}

static gp_status ecs_pool_set_up(gp_ecs_pool *pool, const gp_ecs_pool_desc *desc) {
    gp_status status =
        gp_ecs_template_make(pool->world, pool, desc->values, desc->value_count, &pool->from);
    if (status != GP_OK) {
        return status;
    }
    pool->home->counts = gp_dense_counts_make(desc->max_live, desc->growth_step);
    pool->home->has_bits = desc->mode == GP_ECS_POOL_BIT;
    return gp_ecs_pool_prewarm(pool, desc->capacity);
}

gp_status gp_ecs_pool_create(gp_ecs *world, const gp_ecs_pool_desc *desc, gp_ecs_pool **pool) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = NULL;
    if (world == NULL || desc == NULL || (desc->max_live != 0 && desc->capacity > desc->max_live) ||
        (desc->mode != GP_ECS_POOL_TAG && desc->mode != GP_ECS_POOL_BIT)) {
        return GP_ERROR_ARGUMENT;
    }
    if (gp_ecs_pool_find(world, desc->name) != NULL) {
        return GP_ERROR_EXISTS;
    }
    const char *name = desc->name == NULL ? "" : desc->name;
    gp_ecs_pool *made = gp_ecs_allocate(world, ecs_pool_header_bytes(name));
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    made->world = world;
    gp_ecs_pool_set_hooks(made, desc);
    memcpy(made->name, name, strlen(name) + 1);
    gp_status status = ecs_pool_set_up(made, desc);
    if (status != GP_OK) {
        gp_ecs_pool_release(made);
        return status;
    }
    made->next = world->pools;
    world->pools = made;
    world->pool_count++;
    *pool = made;
    return GP_OK;
}

static void ecs_pool_report_leaks(gp_ecs_pool *pool) {
    gp_ecs_query query;
    gp_ecs_query_begin(pool->world, &(gp_ecs_query_desc){.pool = pool}, &query);
    while (gp_ecs_query_next(&query)) {
        for (size_t row = 0; row < query.count; row++) {
            pool->on_leak(gp_ecs_query_entity(&query, row), pool->user);
        }
    }
}

static void ecs_table_return_all(gp_ecs *world, gp_ecs_table *table, const gp_observer *observer) {
    size_t extent = gp_ecs_table_extent(table);
    /* Last to first, so that the next gets take the records in the order they had. */
    for (size_t row = extent; row-- > 0;) {
        if (gp_ecs_row_is_active(table, row)) {
            gp_observe_return(observer, table->entities[row]);
            gp_ecs_record_give(world, table->entities[row]);
        }
    }
    if (!table->is_home) {
        world->spare_records += (int64_t)table->counts.live;
    }
    if (table->bits != NULL) {
        memset(table->bits, 0, gp_ecs_word_count(extent) * sizeof *table->bits);
    }
    gp_dense_hide(gp_ecs_watched_store(world, table), 0, extent);
    table->counts.live = 0;
    table->used_rows = 0;
    table->first_hole = GP_ECS_NONE;
}

size_t gp_ecs_pool_release(gp_ecs_pool *pool) {
    gp_ecs *world = pool->world;
    size_t leaked = ecs_pool_live(pool);
    if (leaked > 0 && pool->on_leak != NULL) {
        ecs_pool_report_leaks(pool);
    }
    while (pool->home != NULL) {
        gp_ecs_table *table = pool->home;
        pool->home = table->next;
        ecs_table_return_all(world, table, NULL);
        gp_ecs_table_destroy(world, table);
    }
    if (pool->from != NULL) {
        gp_ecs_commands_forget(world, pool->from);
        gp_ecs_release(world, pool->from, pool->from->bytes);
    }
    gp_ecs_release(world, pool, ecs_pool_header_bytes(pool->name));
    return leaked;
}

gp_status gp_ecs_pool_destroy(gp_ecs_pool *pool) {
    if (pool == NULL) {
        return GP_OK;
    }
    gp_ecs *world = pool->world;
    if (world->queries != 0) {
        return GP_ERROR_BUSY;
    }
    gp_ecs_pool **link = &world->pools;
    while (*link != pool) {
        link = &(*link)->next;
    }
    *link = pool->next;
    world->pool_count--;
    gp_ecs_pool_release(pool);
    return GP_OK;
}

gp_ecs_pool *gp_ecs_pool_find(gp_ecs *world, const char *name) {
    gp_ecs_pool *pool = name == NULL || name[0] == '\0' ? NULL : world->pools;
    while (pool != NULL && strcmp(pool->name, name) != 0) {
        pool = pool->next;
    }
    return pool;
}

gp_status gp_ecs_pool_refuse(const gp_ecs_pool *pool, gp_entity entity, gp_status status) {
    return gp_misuse_report(pool->on_misuse, pool->user, (gp_misuse){status, NULL, entity});
}

gp_status gp_ecs_pool_return_all(gp_ecs_pool *pool) {
    if (pool->world->queries != 0) {
        return pool->world->changes_wait
                   ? gp_ecs_wait_return_all(pool)
                   : gp_ecs_pool_refuse(pool, (gp_entity){0, 0}, GP_ERROR_BUSY);
    }
    gp_ecs_commands_drop(pool);
    for (gp_ecs_table *table = pool->home; table != NULL; table = table->next) {
        ecs_table_return_all(pool->world, table, pool->home->counts.observer);
    }
    pool->away = 0;
    return GP_OK;
}

gp_status gp_ecs_return_all(gp_ecs *world) {
    gp_status status = GP_OK;
    for (gp_ecs_pool *pool = world->pools; status == GP_OK && pool != NULL; pool = pool->next) {
        status = gp_ecs_pool_return_all(pool);
    }
    return status;
}

gp_ecs_pool *gp_ecs_pool_of(const gp_ecs *world, gp_entity entity) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    return record == NULL ? NULL : gp_ecs_table_at(world, record->table)->pool;
}

bool gp_ecs_pool_contains(const gp_ecs_pool *pool, gp_entity entity) {
    return gp_ecs_pool_of(pool->world, entity) == pool;
}

gp_status gp_ecs_pool_set_hooks(gp_ecs_pool *pool, const gp_ecs_pool_desc *desc) {
    if (desc == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    pool->on_leak = desc->on_leak;
    pool->on_misuse = desc->on_misuse;
    pool->user = desc->user;
    return GP_OK;
}

gp_status gp_ecs_pool_prewarm(gp_ecs_pool *pool, size_t capacity) {
    gp_ecs_table *home = pool->home;
    const gp_dense_counts *counts = &home->counts;
    if (counts->max_live != 0 && capacity > counts->max_live) {
        return GP_ERROR_LIMIT;
    }
    if (capacity <= counts->capacity + pool->away) {
        return GP_OK;
    }
    if (home->readers != 0) {
        return GP_ERROR_BUSY;
    }
    gp_status status = gp_ecs_table_resize(pool->world, home, capacity - pool->away);
    if (status == GP_OK) {
        gp_dense_touch(gp_ecs_store(pool->world, home), gp_ecs_table_extent(home));
    }
    return status;
}

gp_status gp_ecs_pool_trim(gp_ecs_pool *pool, size_t keep_idle) {
    if (pool->world->queries != 0 && pool->world->changes_wait) {
        pool->trim_waits = true;
        pool->trim_keep_idle = keep_idle;
        pool->world->has_waiting = true;
        return GP_OK;
    }
    gp_status status = pool->world->queries == 0 ? GP_OK : GP_ERROR_BUSY;
    for (gp_ecs_table *table = pool->home; status == GP_OK && table != NULL; table = table->next) {
        status = gp_ecs_table_trim(pool->world, table, table->is_home ? keep_idle : 0);
    }
    return status;
}

gp_stats gp_ecs_pool_stats(const gp_ecs_pool *pool) {
    const gp_dense_counts *counts = &pool->home->counts;
    size_t bytes = ecs_pool_header_bytes(pool->name) + pool->from->bytes +
                   gp_ecs_records_bytes(counts->capacity + pool->away);
    for (gp_ecs_table *table = pool->home; table != NULL; table = table->next) {
        bytes += gp_ecs_table_bytes(pool->world, table);
    }
    gp_stats stats = gp_dense_stats(counts, bytes);
    stats.live += pool->away;
    return stats;
}

static gp_stats ecs_pool_ref_stats(void *pool) {
    return gp_ecs_pool_stats(pool);
}

static gp_status ecs_pool_ref_prewarm(void *pool, size_t capacity) {
    return gp_ecs_pool_prewarm(pool, capacity);
}

static gp_status ecs_pool_ref_observe(void *pool, const gp_observer *observer) {
    return gp_dense_observe(&((gp_ecs_pool *)pool)->home->counts, observer);
}

gp_pool_ref gp_ecs_pool_ref(gp_ecs_pool *pool) {
    size_t row_bytes = 0;
    for (size_t i = 0; i < pool->home->column_count; i++) {
        row_bytes += pool->home->columns[i].stride;
    }
    return (gp_pool_ref){pool,      ecs_pool_ref_stats, ecs_pool_ref_prewarm, ecs_pool_ref_observe,
                         row_bytes, GP_POOL_ENTITIES};
}
