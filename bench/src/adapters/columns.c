/* The replay has three fields: the body's values, their rates, and the rest of the object; one too
 * small for a body is one field. Micro has two: the head and the rest. */
#include "adapters/loops/loops.h"
#include "adapters/stack_calls.h"

#include <gamepool/columns.h>
#include <gamepool/floats.h>

enum {
    VALUES,
    RATES,
    REST,
    BATCH_REST = 1
};

PB_INLINE void *get(const pb_pool *pool) {
    gp_columns *columns = pool->state;
    size_t row = gp_columns_get(columns);
    return row == GP_NO_ROW ? NULL : gp_columns_at(columns, VALUES, row);
}

PB_INLINE gp_status put(const pb_pool *pool, size_t row) {
    return gp_columns_return(pool->state, row);
}

PB_INLINE void init(const pb_pool *pool, void *object, pb_ref ref, uint32_t serial) {
    const gp_columns *columns = pool->state;
    size_t size = pool->size;
    if (size < PB_BODY_BYTES) {
        pb_object_init(object, size, serial);
        return;
    }
    pb_body body = pb_body_make(serial);
    *(pb_float4 *)object = body.value;
    ((pb_float4 *)gp_columns_field(columns, RATES))[ref.row] = body.rate;
    if (size > PB_BODY_BYTES) {
        pb_object_fill_rest(gp_columns_at(columns, REST, ref.row), size - PB_BODY_BYTES);
    }
}

PB_INLINE void stamp(const pb_pool *pool, void *object, pb_ref ref, uint64_t value,
                     size_t whole_size) {
    pb_write_object(object, value, whole_size ? sizeof(pb_head) : 0);
    if (whole_size > sizeof(pb_head)) {
        pb_write_object(gp_columns_at(pool->state, BATCH_REST, ref.row), value,
                        whole_size - sizeof(pb_head));
    }
}

PB_INLINE void each(const pb_pool *pool, pb_sweep sweep) {
    size_t count = gp_columns_count(pool->state);
    void *values = gp_columns_field(pool->state, VALUES);
    const pb_float4 *rates = gp_columns_field(pool->state, RATES);
    if (sweep.in_batches || sweep.size < PB_BODY_BYTES) {
        size_t stride = sweep.in_batches ? sizeof(pb_head) : sweep.size;
        pb_visit_span((gp_span){.data = values, .count = count, .stride = stride}, sweep);
    } else if (sweep.sum) {
        for (size_t row = 0; row < count; row++) {
            pb_visit(&(pb_body){((const pb_float4 *)values)[row], rates[row]}, sweep);
        }
    } else if (count > 0) {
        gp_floats_add_scaled(values, (const float *)rates, PB_STEP_SECONDS, count * 4);
    }
}

static size_t describe_fields(size_t size, bool for_batches, gp_field *fields) {
    size_t halves = for_batches ? 1 : size < PB_BODY_BYTES ? 0 : 2;
    fields[VALUES] = fields[RATES] = (gp_field){.size = sizeof(pb_float4)};
    fields[halves] = (gp_field){.size = size - halves * sizeof(pb_float4)};
    return halves + (fields[halves].size > 0);
}

static void *find(const pb_pool *pool, pb_ref ref) {
    return gp_columns_at(pool->state, VALUES, ref.row);
}

static void read_object(const pb_pool *pool, pb_ref ref, unsigned char *bytes) {
    gp_field fields[3];
    size_t count = describe_fields(pool->size, false, fields);
    for (size_t i = 0; i < count; bytes += fields[i++].size) {
        memcpy(bytes, gp_columns_at(pool->state, i, ref.row), fields[i].size);
    }
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_field fields[3];
    gp_columns_desc desc = {.fields = fields,
                            .field_count = describe_fields(pool->size, setup.for_batches, fields),
                            .capacity = setup.desc.capacity,
                            .growth_step = setup.desc.growth_step,
                            .allocator = setup.desc.allocator};
    return gp_columns_init(pool->state, &desc);
}

static void close_pool(const pb_pool *pool) {
    gp_columns_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_columns_stats(pool->state);
}

PB_DEFINE_LOOPS(columns, .get = get, .put_row = put, .each = each, .find = find, .init = init,
                .stamp = stamp, .read = read_object, .for_stable_types = &pb_stack_calls);

const pb_strategy pb_columns_strategy = {
    .name = "columns",
    .summary = "a hot/cold split into dense arrays, updated with vector instructions; objects move",
    .traits = PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_IN_PARTS,
    .state_bytes = sizeof(gp_columns),
    PB_LOOPS(columns),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
