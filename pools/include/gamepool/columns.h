/* Columns: the struct array with one aligned array per field, for loops that vectorise.
 *
 * An object is a row, named by its index. A return moves the last row into the hole, and growth
 * and trim move the arrays. One thread at a time. <gamepool/floats.h> has loops to run on them. */
#ifndef GAMEPOOL_COLUMNS_H
#define GAMEPOOL_COLUMNS_H

#include <gamepool/dense.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a get gives when it fails. */
#define GP_NO_ROW SIZE_MAX

typedef struct gp_field {
    size_t size;
    /* 0: a plain C array that starts on a 64-byte boundary. Otherwise each element is aligned,
     * and padded to a multiple of this. */
    size_t alignment;
} gp_field;

/* Zero means the default. For a fixed pool, set capacity and max_live to the same number. */
typedef struct gp_columns_desc {
    const gp_field *fields; /* copied; at least one */
    size_t field_count;
    size_t capacity;    /* made ready at once */
    size_t max_live;    /* 0: grow on demand; otherwise get gives GP_NO_ROW at the limit */
    size_t growth_step; /* rows added when a get finds no room; 0 doubles the capacity */
    gp_allocator allocator;
    /* Called by destroy for each row that is still live. It must not change the pool. */
    void (*on_leak)(size_t row, void *user);
    void *user;
    gp_misuse_hook *on_misuse; /* for each return that is refused */
} gp_columns_desc;

/* The fields are private. */
typedef struct gp_columns {
    gp_private_dense_column *fields;
    size_t field_count;
    gp_private_dense_counts counts;
    gp_allocator allocator;
    void (*on_leak)(size_t row, void *user);
    void *user;
    gp_misuse_hook *on_misuse;
} gp_columns;

/* After a failure the pool holds nothing, and destroying it is harmless. */
GP_API gp_status gp_columns_init(gp_columns *columns, const gp_columns_desc *desc);

/* Releases the memory, and gives the number of rows that were still live. */
GP_API size_t gp_columns_destroy(gp_columns *columns);

/* Appends `count` uninitialised rows and gives the first. Gives GP_NO_ROW, and takes none, at the
 * limit, when memory runs out, or for a count of zero. */
GP_API size_t gp_columns_get_many(gp_columns *columns, size_t count);

/* Removes a row; the last row takes its place. Never allocates. Gives GP_ERROR_RANGE unless the
 * row is below the live count. */
GP_API gp_status gp_columns_return(gp_columns *columns, size_t row);

/* Removes each row whose byte in `mask` is not zero, exactly as gp_columns_return would from the
 * highest of them to the lowest. Rows from `count` on stay live, and a count above the live count
 * gives GP_ERROR_RANGE. The mask may be one of the pool's own one-byte fields. Never allocates. It
 * costs one vectorised scan of the mask, and a copy of each field for each removed row. */
GP_API gp_status gp_columns_return_masked(gp_columns *columns, const uint8_t *mask, size_t count);

/* Returns every row in O(1), and keeps the capacity. */
GP_API gp_status gp_columns_return_all(gp_columns *columns);

/* Takes the hooks and `user` from the description, as after a reload of their code. */
GP_API gp_status gp_columns_set_hooks(gp_columns *columns, const gp_columns_desc *desc);

/* Makes live plus idle at least `capacity`. Beyond max_live it gives GP_ERROR_LIMIT. */
GP_API gp_status gp_columns_prewarm(gp_columns *columns, size_t capacity);

/* Moves the rows to a block with room for `keep_idle` more, if that is smaller. */
GP_API gp_status gp_columns_trim(gp_columns *columns, size_t keep_idle);

GP_API gp_stats gp_columns_stats(const gp_columns *columns);
GP_API gp_pool_ref gp_columns_ref(gp_columns *columns);

static inline size_t gp_columns_count(const gp_columns *columns) {
    return columns->counts.live;
}

/* The array of the description's fields[field], valid until the pool grows or is trimmed. NULL if
 * there is no such field, or no capacity yet. */
static inline void *gp_columns_field(const gp_columns *columns, size_t field) {
    return field < columns->field_count ? columns->fields[field].data : NULL;
}

/* One element. NULL unless the field exists and the row is below the live count. */
static inline void *gp_columns_at(const gp_columns *columns, size_t field, size_t row) {
    if (field >= columns->field_count || row >= columns->counts.live) {
        return NULL;
    }
    return columns->fields[field].data + row * columns->fields[field].stride;
}

/* Appends an uninitialised row. Gives GP_NO_ROW at the limit or when memory runs out. */
static inline size_t gp_columns_get(gp_columns *columns) {
    if (columns->counts.live >= columns->counts.fast_limit) {
        return gp_columns_get_many(columns, 1);
    }
    return columns->counts.live++;
}

#ifdef __cplusplus
}
#endif

#endif
