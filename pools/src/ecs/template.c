/* Templates: a table, and the values that a new row of it starts with. */
#include "ecs/ecs_storage.h"

#include "backing.h"

/* Sorts the values' components into table order. */
static gp_status ecs_sort_components(const gp_ecs *world, const gp_ecs_value *values, size_t count,
                                     gp_component *sorted) {
    for (size_t i = 0; i < count; i++) {
        gp_component component = values[i].component;
        size_t place = i;
        for (; place > 0 && gp_ecs_component_precedes(world, component, sorted[place - 1]);
             place--) {
            sorted[place] = sorted[place - 1];
        }
        if (place > 0 && sorted[place - 1] == component) {
            return GP_ERROR_EXISTS;
        }
        sorted[place] = component;
    }
    return GP_OK;
}

static gp_status ecs_template_table(gp_ecs *world, gp_ecs_pool *pool, const gp_ecs_value *values,
                                    size_t count, gp_ecs_table **table) {
    size_t bytes = (count + 1) * sizeof(gp_component);
    gp_component *sorted = gp_ecs_allocate(world, bytes);
    if (sorted == NULL) {
        return GP_ERROR_MEMORY;
    }
    gp_status status = ecs_sort_components(world, values, count, sorted);
    if (status == GP_OK) {
        status = gp_ecs_table_for(world, pool, sorted, count, table);
    }
    gp_ecs_release(world, sorted, bytes);
    return status;
}

static void ecs_template_fill(gp_ecs_template *from, const gp_ecs_value *values) {
    static unsigned char *const no_column = NULL;
    const gp_ecs_table *table = from->table;
    unsigned char *value = (unsigned char *)(from->parts + from->part_count);
    for (size_t i = 0; i < from->part_count; i++) {
        uint32_t place = gp_ecs_table_find(table, values[i].component);
        if (place >= table->column_count) {
            from->parts[i].data = &no_column;
            continue;
        }
        from->parts[i] =
            (gp_ecs_part){&table->columns[place].data, table->columns[place].stride, value};
        if (values[i].data != NULL) {
            memcpy(value, values[i].data, gp_ecs_type_of(from->world, values[i].component)->size);
        }
        value += table->columns[place].stride;
    }
}

gp_status gp_ecs_template_make(gp_ecs *world, gp_ecs_pool *pool, const gp_ecs_value *values,
                               size_t value_count, gp_ecs_template **made) {
    if (values == NULL && value_count > 0) {
        return GP_ERROR_ARGUMENT;
    }
    for (size_t i = 0; i < value_count; i++) {
        if (gp_ecs_type_of(world, values[i].component) == NULL) {
            return GP_ERROR_NOT_FOUND;
        }
    }
    gp_ecs_table *table = NULL;
    gp_status status = ecs_template_table(world, pool, values, value_count, &table);
    if (status != GP_OK) {
        return status;
    }
    size_t bytes = sizeof(gp_ecs_template) + value_count * sizeof(gp_ecs_part);
    for (size_t i = 0; i < table->column_count; i++) {
        bytes = gp_size_add(bytes, table->columns[i].stride);
    }
    gp_ecs_template *from = gp_ecs_allocate(world, bytes);
    if (from == NULL) {
        return gp_size_fits(bytes) ? GP_ERROR_MEMORY : GP_ERROR_SIZE;
    }
    from->world = world;
    from->table = table;
    from->bytes = bytes;
    from->part_count = value_count;
    ecs_template_fill(from, values);
    *made = from;
    return GP_OK;
}

gp_status gp_ecs_template_create(gp_ecs *world, const gp_ecs_value *values, size_t value_count,
                                 gp_ecs_template **made) {
    if (world == NULL || made == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *made = NULL;
    gp_ecs_template *from = NULL;
    gp_status status = gp_ecs_template_make(world, NULL, values, value_count, &from);
    if (from != NULL) {
        from->next = world->templates;
        world->templates = from;
        *made = from;
    }
    return status;
}
