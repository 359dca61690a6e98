#include "thread_table.h"

#define THREADS_MOST ((size_t)16384)

GP_THREAD_LOCAL size_t gp_thread_number;
GP_THREAD_LOCAL size_t gp_thread_seat;
static GP_THREAD_LOCAL gp_exit_hook threads_exit_hook;

/* The library's only shared state: which numbers are taken, and which tables an ending thread has
 * to visit. A pool's lock may be held when this one is taken, never the other way round. */
static gp_mutex threads_lock = GP_MUTEX_INITIALIZER;
static bool threads_taken[THREADS_MOST];
static gp_thread_table *threads_tables;

static gp_thread_entries threads_no_entries;

/* Gives whether any table had an entry. The lock is let go of for each, since it may run hooks. */
static bool threads_visit_tables(void) {
    bool found = false;
    for (gp_thread_table *table = threads_tables; table != NULL; table = table->next) {
        if (gp_thread_table_own(table) != NULL) {
            found = true;
            table->exits_running++;
            gp_mutex_unlock(&threads_lock);
            table->on_exit(table->pool);
            gp_mutex_lock(&threads_lock);
            table->exits_running--;
        }
    }
    return found;
}

static void threads_leave(void) {
    gp_mutex_lock(&threads_lock);
    while (threads_visit_tables()) {
        /* A hook may have used a pool that was visited before. */
    }
    threads_taken[gp_thread_number] = false;
    gp_thread_number = 0;
    gp_thread_seat = 0;
    gp_mutex_unlock(&threads_lock);
}

size_t gp_thread_enrol(void) {
    if (gp_thread_number != 0) {
        return gp_thread_number;
    }
    gp_mutex_lock(&threads_lock);
    size_t number = 1;
    while (number < THREADS_MOST && threads_taken[number]) {
        number++;
    }
    threads_exit_hook.run = threads_leave;
    if (number < THREADS_MOST && gp_at_thread_exit(&threads_exit_hook)) {
        threads_taken[number] = true;
        gp_thread_number = number;
        gp_thread_seat = number < GP_THREAD_SEATS ? number : 0;
    }
    gp_mutex_unlock(&threads_lock);
    return gp_thread_number;
}

void gp_thread_table_open(gp_thread_table *table, void (*on_exit)(void *pool), void *pool) {
    *table = (gp_thread_table){.entries = &threads_no_entries, .on_exit = on_exit, .pool = pool};
    gp_mutex_lock(&threads_lock);
    table->next = threads_tables;
    if (table->next != NULL) {
        table->next->previous = table;
    }
    threads_tables = table;
    gp_mutex_unlock(&threads_lock);
}

void gp_thread_table_close(gp_thread_table *table) {
    gp_mutex_lock(&threads_lock);
    while (table->exits_running != 0) {
        gp_mutex_unlock(&threads_lock);
        gp_thread_yield();
        gp_mutex_lock(&threads_lock);
    }
    *(table->previous != NULL ? &table->previous->next : &threads_tables) = table->next;
    if (table->next != NULL) {
        table->next->previous = table->previous;
    }
    gp_mutex_unlock(&threads_lock);
}

/* Whole cache lines, so that no neighbour on the heap is written while threads read this. */
static size_t threads_entries_bytes(size_t count) {
    return gp_size_align(sizeof(gp_thread_entries) + count * sizeof(void *), GP_CACHE_LINE);
}

void gp_thread_table_release(gp_thread_table *table, gp_store *store) {
    gp_thread_entries *entries = table->entries;
    table->entries = &threads_no_entries;
    while (entries != &threads_no_entries) {
        gp_thread_entries *outgrown = entries->outgrown;
        gp_store_release(store, entries, threads_entries_bytes(entries->count), GP_CACHE_LINE);
        entries = outgrown;
    }
}

bool gp_thread_table_reserve(gp_thread_table *table, gp_store *store, size_t number) {
    gp_thread_entries *old = gp_thread_table_entries(table);
    if (number < old->count) {
        return true;
    }
    size_t bytes = threads_entries_bytes(gp_size_max(number + 1, 2 * old->count));
    gp_thread_entries *entries = gp_store_allocate(store, bytes, GP_CACHE_LINE);
    if (entries == NULL) {
        return false;
    }
    entries->count = (bytes - sizeof *entries) / sizeof(void *);
    entries->outgrown = old;
    for (size_t i = 0; i < entries->count; i++) {
        entries->at[i] = i < old->count ? old->at[i] : NULL;
    }
    gp_atomic_store_pointer(&table->entries, entries);
    return true;
}
