/* One entry for each thread, in a table that a pool owns. Threads are known by
 * gp_private_thread_self, so every copy of the library finds the same entry.
 *
 * The table is rows of seats, each twice as long as the last. A thread's hash gives it one place in
 * each row, and it sits in the first that is vacant. It reads its own entry without a lock.
 * Everything else needs the owning pool's lock. */
#ifndef GAMEPOOL_THREAD_TABLE_H
#define GAMEPOOL_THREAD_TABLE_H

#include "store.h"
#include "thread_exit.h"

typedef gp_private_seat gp_thread_seat;

/* Starts from all-zero, and stays where it is while its listener is open. It is the first field
 * of its pool, where gp_private_own_entry looks. */
typedef struct gp_thread_table {
    gp_thread_seat first_row[GP_PRIVATE_FIRST_SEATS];
    void *next_row;
    gp_exit_listener listener; /* its call must clear the ending thread's entry */
} gp_thread_table;

/* Leaves the table without entries. */
void gp_thread_table_release(gp_thread_table *table, gp_store *store);

/* Whether there is a seat for this thread, and the call that sees to it. */
bool gp_thread_table_has_room(gp_thread_table *table, uintptr_t thread);
bool gp_thread_table_reserve(gp_thread_table *table, gp_store *store, uintptr_t thread);

/* Sets the calling thread's entry, for which there must be room, or clears it with NULL. */
void gp_thread_table_set_own(gp_thread_table *table, void *entry, const gp_exit_calls *calls);

/* The calling thread's entry, or NULL. */
void *gp_thread_table_own(gp_thread_table *table);

/* The next entry of any thread, or NULL after the last. Start *place from 0. */
void *gp_thread_table_next(gp_thread_table *table, size_t *place);

/* For a forked child: the same without the calling thread's entry, and it vacates each seat. */
void *gp_thread_table_evict_next(gp_thread_table *table, size_t *place);

#endif
