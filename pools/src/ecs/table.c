/* Finding, making and destroying the table for a set of components. */
#include "ecs/ecs_storage.h"

bool gp_ecs_component_precedes(const gp_ecs *world, gp_component a, gp_component b) {
    bool a_is_tag = gp_ecs_type_of(world, a)->size == 0;
    bool b_is_tag = gp_ecs_type_of(world, b)->size == 0;
    return a_is_tag == b_is_tag ? a < b : b_is_tag;
}

static size_t ecs_table_header_bytes(size_t column_count, size_t component_count) {
    return sizeof(gp_ecs_table) + (column_count + 1) * sizeof(gp_dense_column) +
           component_count * sizeof(gp_component);
}

static gp_ecs_table *ecs_table_create(gp_ecs *world, const gp_component *components, size_t count) {
    size_t sized = 0;
    while (sized < count && gp_ecs_type_of(world, components[sized])->size != 0) {
        sized++;
    }
    gp_ecs_table *table = gp_ecs_allocate(world, ecs_table_header_bytes(sized, count));
    if (table == NULL) {
        return NULL;
    }
    table->counts = gp_dense_counts_make(0, 0);
    table->first_hole = GP_ECS_NONE;
    table->column_count = (uint32_t)sized;
    table->component_count = (uint32_t)count;
    table->components = (gp_component *)(table->columns + sized + 1);
    for (size_t i = 0; i < count; i++) {
        table->components[i] = components[i];
        table->hints[components[i] % GP_ECS_HINTS] = (uint8_t)i;
    }
    for (size_t i = 0; i < sized; i++) {
        const gp_ecs_type *type = gp_ecs_type_of(world, components[i]);
        gp_dense_column_init(&table->columns[i], type->size, type->alignment);
    }
    gp_dense_column_init(&table->columns[sized], sizeof *table->entities, 0);
    return table;
}

/* The list must have room for one more. */
static void ecs_table_enlist(gp_ecs *world, gp_ecs_table *table) {
    gp_ecs_table **tables = world->tables.items;
    size_t index = 0;
    if (world->vacant_tables == 0) {
        index = world->tables.count++;
    } else {
        world->vacant_tables--;
        while (tables[index] != NULL) {
            index++;
        }
    }
    tables[index] = table;
    table->index = (uint32_t)index;
}

static bool ecs_table_holds_exactly(const gp_ecs_table *table, const gp_component *components,
                                    size_t count) {
    return table->component_count == count &&
           (count == 0 || memcmp(table->components, components, count * sizeof *components) == 0);
}

/* Makes a table, and puts it at `link` in its pool's list, or in that of no pool. */
static gp_status ecs_table_add(gp_ecs *world, gp_ecs_pool *pool, const gp_component *components,
                               size_t count, gp_ecs_table **link) {
    gp_status status =
        gp_ecs_list_reserve(world, &world->tables, world->tables.count + 1, sizeof(gp_ecs_table *));
    if (status != GP_OK) {
        return status;
    }
    gp_ecs_table *made = ecs_table_create(world, components, count);
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    made->pool = pool;
    made->is_home = pool != NULL && pool->home == NULL;
    ecs_table_enlist(world, made);
    made->next = *link;
    *link = made;
    return GP_OK;
}

gp_status gp_ecs_table_for(gp_ecs *world, gp_ecs_pool *pool, const gp_component *components,
                           size_t count, gp_ecs_table **table) {
    gp_ecs_table **link = pool == NULL ? &world->plain_tables : &pool->home;
    while (*link != NULL && !ecs_table_holds_exactly(*link, components, count)) {
        link = &(*link)->next;
    }
    gp_status status = *link == NULL ? ecs_table_add(world, pool, components, count, link) : GP_OK;
    *table = *link;
    return status;
}

/* They come after the home table, whose components they have, so gp_ecs_table_for finds none. */
gp_status gp_ecs_table_open_lobby(gp_ecs_pool *pool, gp_ecs_table **lobby) {
    gp_ecs_table *home = pool->home;
    for (*lobby = home->next; *lobby != NULL; *lobby = (*lobby)->next) {
        if ((*lobby)->is_lobby && (*lobby)->readers == 0) {
            return GP_OK;
        }
    }
    gp_status status =
        ecs_table_add(pool->world, pool, home->components, home->component_count, &home->next);
    if (status == GP_OK) {
        *lobby = home->next;
        (*lobby)->is_lobby = true;
    }
    return status;
}

void gp_ecs_table_destroy(gp_ecs *world, gp_ecs_table *table) {
    table->counts.live = 0;
    table->used_rows = 0;
    gp_ecs_table_resize(world, table, 0);
    ((gp_ecs_table **)world->tables.items)[table->index] = NULL;
    world->vacant_tables++;
    gp_ecs_release(world, table->edges.items, table->edges.capacity * sizeof(gp_ecs_edge));
    gp_ecs_release(world, table,
                   ecs_table_header_bytes(table->column_count, table->component_count));
}

size_t gp_ecs_table_bytes(const gp_ecs *world, gp_ecs_table *table) {
    size_t capacity = table->counts.capacity;
    return ecs_table_header_bytes(table->column_count, table->component_count) +
           table->edges.capacity * sizeof(gp_ecs_edge) +
           gp_dense_bytes(gp_ecs_store(world, table), capacity) +
           (table->has_bits ? gp_ecs_word_count(capacity) * sizeof *table->bits : 0);
}
