/* One entry for each thread, in a table that a pool owns. Threads are numbered from 1, and a
 * number is used again after its thread ends, so tables stay short and a lookup is an index.
 *
 * A thread reads its own entry without a lock. Everything else needs the owning pool's lock. */
#ifndef GAMEPOOL_THREAD_TABLE_H
#define GAMEPOOL_THREAD_TABLE_H

#include "store.h"

typedef struct gp_thread_entries {
    size_t count;
    struct gp_thread_entries *outgrown; /* kept, because a thread may still be reading it */
    void *at[];
} gp_thread_entries;

typedef struct gp_thread_table {
    void *entries; /* a gp_thread_entries */
    /* Called with no lock held on an ending thread that has an entry. It must clear the entry. */
    void (*on_exit)(void *pool);
    void *pool;
    struct gp_thread_table *next, *previous;
    size_t exits_running;
} gp_thread_table;

/* 0 until gp_thread_enrol. No table has an entry 0. */
extern GP_THREAD_LOCAL size_t gp_thread_number;

/* The number if it is below GP_THREAD_SEATS, and otherwise 0: an index that needs no check. */
#define GP_THREAD_SEATS 16
extern GP_THREAD_LOCAL size_t gp_thread_seat;

/* Gives the calling thread's number, or 0 if there are too many threads. */
size_t gp_thread_enrol(void);

/* The table must stay where it is until closed. */
void gp_thread_table_open(gp_thread_table *table, void (*on_exit)(void *pool), void *pool);

/* After this, no on_exit is running or will run. Call it without the pool's lock. */
void gp_thread_table_close(gp_thread_table *table);

/* Leaves the table without entries. */
void gp_thread_table_release(gp_thread_table *table, gp_store *store);

/* Makes room for a thread's entry. False if memory ran out. */
bool gp_thread_table_reserve(gp_thread_table *table, gp_store *store, size_t number);

static inline gp_thread_entries *gp_thread_table_entries(const gp_thread_table *table) {
    return gp_atomic_load_pointer(&table->entries);
}

/* The calling thread's entry, or NULL. */
static inline void *gp_thread_table_own(const gp_thread_table *table) {
    const gp_thread_entries *entries = gp_thread_table_entries(table);
    size_t number = gp_thread_number;
    return GP_PRIVATE_LIKELY(number < entries->count) ? entries->at[number] : NULL;
}

static inline void gp_thread_table_set_own(gp_thread_table *table, void *entry) {
    gp_thread_table_entries(table)->at[gp_thread_number] = entry;
}

#endif
