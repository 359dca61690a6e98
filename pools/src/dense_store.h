/* Rows packed at the front of parallel arrays in one block: growth, limits and statistics for the
 * struct array, the columns and the ECS tables. */
#ifndef GAMEPOOL_DENSE_STORE_H
#define GAMEPOOL_DENSE_STORE_H

#include <gamepool/dense.h>

typedef gp_private_dense_counts gp_dense_counts;
typedef gp_private_dense_column gp_dense_column;

/* A borrowed view of one pool's parts. The first column starts the block. */
typedef struct gp_dense_store {
    const gp_allocator *allocator;
    gp_dense_counts *counts;
    gp_dense_column *columns;
    size_t column_count;
} gp_dense_store;

/* An alignment of 0 keeps the stride equal to the size, so that the column is a plain C array. */
gp_status gp_dense_column_init(gp_dense_column *column, size_t size, size_t alignment);

gp_dense_counts gp_dense_counts_make(size_t max_live, size_t growth_step);

/* gp_pool_ref's observe. */
gp_status gp_dense_observe(gp_dense_counts *counts, const gp_observer *observer);

/* Tells the observer that `row` is returned, and that the row `last` takes its place. */
void gp_dense_observe_return(const gp_dense_counts *counts, size_t row, size_t last);

/* Brings the peak and the fast limit up to date after growth or a get. `elsewhere` counts live
 * objects of the same pool that have no row here. */
void gp_dense_settle(gp_dense_counts *counts, size_t elsewhere);

/* Whether `count` more objects would pass the live limit. Counts the refusal if so. */
bool gp_dense_refuses(gp_dense_counts *counts, size_t elsewhere, size_t count);

/* The capacity to move to when a get needs this many rows. */
size_t gp_dense_grown_capacity(const gp_dense_counts *counts, size_t needed);

/* The size of the block at this capacity, or GP_SIZE_OVERFLOW. */
size_t gp_dense_bytes(gp_dense_store store, size_t capacity);

/* Moves the first `kept_rows` rows to a block of the new capacity. To zero it cannot fail. */
gp_status gp_dense_resize(gp_dense_store store, size_t capacity, size_t kept_rows);

/* Writes to the rows from `first` on, so that their page faults happen now and not in play. */
void gp_dense_touch(gp_dense_store store, size_t first);

/* Tell a memory checker, if there is one, that rows went idle or were handed out. */
void gp_dense_hide(gp_dense_store store, size_t first, size_t count);
void gp_dense_show(gp_dense_store store, size_t first, size_t count);

/* The verbs of a pool whose live rows are exactly the first `live`. */
gp_status gp_dense_get(gp_dense_store store, size_t count);
gp_status gp_dense_return(gp_dense_store store, size_t index);
void gp_dense_truncate(gp_dense_store store, size_t live);
void gp_dense_return_all(gp_dense_store store);
gp_status gp_dense_prewarm(gp_dense_store store, size_t capacity);
gp_status gp_dense_trim(gp_dense_store store, size_t keep_idle);
gp_stats gp_dense_stats(const gp_dense_counts *counts, size_t reserved_bytes);

#endif
