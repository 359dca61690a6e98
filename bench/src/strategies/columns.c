/* Three fields: the body's values, their rates, and the rest of the object. An object too small
 * for a body is one field. */
#include "strategies/loop.h"

#include <gamepool/columns.h>
#include <gamepool/floats.h>

enum {
    VALUES,
    RATES,
    REST
};

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    gp_columns *columns = shelf->pool;
    size_t row = gp_columns_get(columns);
    if (row == GP_NO_ROW) {
        return false;
    }
    pb_rows_add(shelf, slot);
    size_t size = shelf->size;
    if (size < PB_BODY_BYTES) {
        pb_object_init(gp_columns_at(columns, VALUES, row), size, serial);
        return true;
    }
    pb_body body = pb_body_make(serial);
    ((pb_float4 *)gp_columns_field(columns, VALUES))[row] = body.value;
    ((pb_float4 *)gp_columns_field(columns, RATES))[row] = body.rate;
    if (size > PB_BODY_BYTES) {
        pb_object_fill_rest(gp_columns_at(columns, REST, row), size - PB_BODY_BYTES);
    }
    return true;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    return gp_columns_return(shelf->pool, pb_rows_remove(shelf, slot));
}

PB_INLINE void update_bodies(pb_shelf *shelf) {
    if (shelf->live > 0) {
        gp_floats_add_scaled(gp_columns_field(shelf->pool, VALUES),
                             gp_columns_field(shelf->pool, RATES), PB_STEP_SECONDS,
                             (size_t)shelf->live * 4);
    }
}

/* A body is visited as a copy, which serves the checksum; update_bodies does the writing. */
PB_INLINE void each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    if (size < PB_BODY_BYTES) {
        pb_visit_span(gp_columns_field(shelf->pool, VALUES), shelf->live, size, size, sum);
        return;
    }
    const pb_float4 *values = gp_columns_field(shelf->pool, VALUES);
    const pb_float4 *rates = gp_columns_field(shelf->pool, RATES);
    for (size_t row = 0; row < shelf->live; row++) {
        pb_visit(&(pb_body){values[row], rates[row]}, size, sum);
    }
}

static size_t describe_fields(const pb_shelf *shelf, gp_field *fields) {
    if (shelf->size < PB_BODY_BYTES) {
        fields[VALUES] = (gp_field){.size = shelf->size};
        return 1;
    }
    fields[VALUES] = fields[RATES] = (gp_field){.size = sizeof(pb_float4)};
    fields[REST] = (gp_field){.size = shelf->size - PB_BODY_BYTES};
    return fields[REST].size > 0 ? 3 : 2;
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_field fields[3];
    gp_columns_desc desc = {
        .fields = fields,
        .field_count = describe_fields(shelf, fields),
        .capacity = size.capacity,
        .growth_step = size.growth_step,
    };
    return gp_columns_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_columns_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_columns_stats(shelf->pool);
}

static void read_object(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes) {
    gp_field fields[3];
    size_t count = describe_fields(shelf, fields);
    for (size_t i = 0; i < count; bytes += fields[i++].size) {
        memcpy(bytes, gp_columns_at(shelf->pool, i, shelf->row_of_slot[slot]), fields[i].size);
    }
}

PB_REPLAY_LOOP(columns, .spawn = spawn, .despawn = despawn, .each = each,
               .update_bodies = update_bodies);

const pb_strategy pb_columns_strategy = {
    .name = "columns",
    .summary = "one dense array a field, updated with vector instructions; objects move",
    .traits = PB_STRATEGY_POOLED,
    .pool_bytes = sizeof(gp_columns),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .read = read_object,
};
