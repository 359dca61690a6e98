/* Adding and removing a component, which moves the entity to another table. */
#include "ecs/ecs_rows.h"

/* Writes the table's components with this one added or left out, and gives their number. */
static size_t ecs_toggle_component(const gp_ecs *world, const gp_ecs_table *table,
                                   gp_component component, gp_component *toggled) {
    bool pending = gp_ecs_table_find(table, component) == GP_ECS_NONE;
    size_t count = 0;
    for (size_t i = 0; i < table->component_count; i++) {
        gp_component other = table->components[i];
        if (pending && gp_ecs_component_precedes(world, component, other)) {
            toggled[count++] = component;
            pending = false;
        }
        if (other != component) {
            toggled[count++] = other;
        }
    }
    if (pending) {
        toggled[count++] = component;
    }
    return count;
}

static GP_PRIVATE_NOINLINE gp_status ecs_add_edge(gp_ecs *world, gp_ecs_table *table,
                                                  gp_component component, gp_ecs_table **target) {
    if (gp_ecs_type_of(world, component) == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    gp_status status =
        gp_ecs_list_reserve(world, &table->edges, table->edges.count + 1, sizeof(gp_ecs_edge));
    if (status != GP_OK) {
        return status;
    }
    size_t bytes = ((size_t)table->component_count + 1) * sizeof(gp_component);
    gp_component *toggled = gp_ecs_allocate(world, bytes);
    if (toggled == NULL) {
        return GP_ERROR_MEMORY;
    }
    size_t count = ecs_toggle_component(world, table, component, toggled);
    status = gp_ecs_table_for(world, table->pool, toggled, count, target);
    gp_ecs_release(world, toggled, bytes);
    if (status == GP_OK) {
        ((gp_ecs_edge *)table->edges.items)[table->edges.count++] =
            (gp_ecs_edge){component, *target};
    }
    return status;
}

static gp_status ecs_find_target(gp_ecs *world, gp_ecs_table *table, gp_component component,
                                 bool adding, gp_ecs_table **target) {
    gp_status nothing_to_do = adding ? GP_ERROR_EXISTS : GP_ERROR_NOT_FOUND;
    const gp_ecs_edge *edges = table->edges.items;
    for (size_t i = 0; i < table->edges.count; i++) {
        if (edges[i].component == component) {
            *target = edges[i].target;
            bool adds = edges[i].target->component_count > table->component_count;
            return adds == adding ? GP_OK : nothing_to_do;
        }
    }
    if ((gp_ecs_table_find(table, component) == GP_ECS_NONE) != adding) {
        return nothing_to_do;
    }
    return ecs_add_edge(world, table, component, target);
}

/* Grows the target. If *data is a component in that very table, it follows the move. */
static GP_PRIVATE_NOINLINE gp_status ecs_grow_target(gp_ecs *world, gp_ecs_table *target,
                                                     const void **data) {
    const gp_dense_column *holder = NULL;
    size_t offset = 0;
    for (size_t i = 0; holder == NULL && i < target->column_count; i++) {
        const gp_dense_column *column = &target->columns[i];
        offset = (size_t)((uintptr_t)*data - (uintptr_t)column->data);
        holder = offset < column->stride * target->counts.capacity ? column : NULL;
    }
    gp_status status = gp_ecs_table_reserve(world, target, 1);
    if (holder != NULL && holder->data != NULL) {
        *data = holder->data + offset;
    }
    return status;
}

/* Keeps a pool's counts right when a member leaves its home table or comes back. */
static void ecs_count_trip(gp_ecs *world, gp_ecs_pool *pool, bool leaving) {
    pool->away = leaving ? pool->away + 1 : pool->away - 1;
    world->spare_records += leaving ? -1 : 1;
    gp_dense_settle(&pool->home->counts, pool->away);
}

static GP_ALWAYS_INLINE void ecs_copy_row(const gp_ecs *world, const gp_ecs_table *to,
                                          size_t to_row, const gp_ecs_table *from, size_t from_row,
                                          gp_component toggled, const void *data) {
    size_t source = 0;
    for (size_t i = 0, count = to->column_count; i < count; i++) {
        const gp_dense_column *column = &to->columns[i];
        unsigned char *cell = gp_ecs_cell(column, to_row);
        if (to->components[i] != toggled) {
            source += from->components[source] == toggled;
            gp_private_copy(cell, gp_ecs_cell(&from->columns[source++], from_row), column->stride);
        } else if (data == NULL) {
            memset(cell, 0, column->stride);
        } else {
            gp_private_copy(cell, data, gp_ecs_type_of(world, toggled)->size);
        }
    }
}

static GP_ALWAYS_INLINE void ecs_change_table(gp_ecs *world, uint32_t index, gp_ecs_table *to,
                                              gp_component toggled, const void *data) {
    gp_ecs_record *record = &world->records[index];
    gp_ecs_table *from = gp_ecs_table_at(world, record->table);
    uint32_t from_row = record->row;
    uint32_t to_row = gp_ecs_row_take_watched(world, to);
    to->entities[to_row] = index;
    record->table = to->index;
    record->row = to_row;
    ecs_copy_row(world, to, to_row, from, from_row, toggled, data);
    gp_ecs_row_give_watched(world, from, from_row);
    if (from->is_home || to->is_home) {
        ecs_count_trip(world, from->pool, from->is_home);
    }
}

void gp_ecs_relocate(gp_ecs *world, uint32_t index, gp_ecs_table *to) {
    ecs_change_table(world, index, to, 0, NULL);
}

static gp_status ecs_move(gp_ecs *world, gp_entity entity, gp_component component, bool adding,
                          const void *data) {
    const gp_ecs_record *record = gp_ecs_record_of(world, entity);
    if (record == NULL) {
        return GP_ERROR_STALE;
    }
    if (world->queries != 0) {
        gp_ecs_command_kind kind = adding ? GP_ECS_COMMAND_ADD : GP_ECS_COMMAND_REMOVE;
        return world->changes_wait ? gp_ecs_wait_change(world, kind, entity, component, data)
                                   : GP_ERROR_BUSY;
    }
    gp_ecs_table *from = gp_ecs_table_at(world, record->table);
    gp_ecs_table *to = NULL;
    gp_status status = ecs_find_target(world, from, component, adding, &to);
    if (status == GP_OK && from->is_home) {
        status = gp_ecs_records_reserve(world, 1, true); /* for the row that it leaves idle */
    }
    if (status == GP_OK && to->counts.live == to->counts.capacity) {
        status = ecs_grow_target(world, to, &data);
    }
    if (status != GP_OK) {
        return status;
    }
    ecs_change_table(world, entity.index, to, component, data);
    return GP_OK;
}

gp_status gp_ecs_add(gp_ecs *world, gp_entity entity, gp_component component, const void *data) {
    return ecs_move(world, entity, component, true, data);
}

gp_status gp_ecs_remove(gp_ecs *world, gp_entity entity, gp_component component) {
    return ecs_move(world, entity, component, false, NULL);
}
