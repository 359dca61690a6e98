/* One entry for each thread, in a table that a pool owns. Threads are known by gp_thread_self, so
 * every copy of the library finds the same entry.
 *
 * The table is rows of seats, each twice as long as the last. A thread's hash gives it one place in
 * each row, and it sits in the first that is vacant. It reads its own entry without a lock.
 * Everything else needs the owning pool's lock. */
#ifndef GAMEPOOL_THREAD_TABLE_H
#define GAMEPOOL_THREAD_TABLE_H

#include "store.h"
#include "thread_exit.h"

#define GP_THREAD_FIRST_SEATS ((size_t)32)

/* Both are NULL while it is vacant. Otherwise only its thread writes it. */
typedef struct gp_thread_seat {
    void *thread;
    void *entry;
} gp_thread_seat;

/* Starts from all-zero, and stays where it is while its listener is open. */
typedef struct gp_thread_table {
    gp_thread_seat first_row[GP_THREAD_FIRST_SEATS];
    void *next_row;
    gp_exit_listener listener; /* its call must clear the ending thread's entry */
} gp_thread_table;

/* Leaves the table without entries. */
void gp_thread_table_release(gp_thread_table *table, gp_store *store);

/* Whether there is a seat for this thread, and the call that sees to it. */
bool gp_thread_table_has_room(gp_thread_table *table, uintptr_t thread);
bool gp_thread_table_reserve(gp_thread_table *table, gp_store *store, uintptr_t thread);

/* Sets the calling thread's entry, for which there must be room, or clears it with NULL. */
void gp_thread_table_set_own(gp_thread_table *table, void *entry, gp_exit_call *on_exit);

/* The calling thread's entry, or NULL. */
void *gp_thread_table_own(gp_thread_table *table);

/* The next entry of any thread, or NULL after the last. Start *place from 0. */
void *gp_thread_table_next(gp_thread_table *table, size_t *place);

static inline size_t gp_thread_place(uintptr_t thread, size_t seat_count) {
    return (size_t)(((uint64_t)thread * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & (seat_count - 1);
}

/* gp_thread_table_own for a thread in the first row, as most are. NULL for the others. */
static inline void *gp_thread_table_own_quickly(const gp_thread_table *table) {
    uintptr_t self = gp_thread_self();
    const gp_thread_seat *seat = &table->first_row[gp_thread_place(self, GP_THREAD_FIRST_SEATS)];
    if (GP_PRIVATE_LIKELY((uintptr_t)gp_atomic_load_pointer(&seat->thread) == self)) {
        void *entry = seat->entry;
        GP_PRIVATE_ASSUME(entry != NULL);
        return entry;
    }
    return NULL;
}

#endif
