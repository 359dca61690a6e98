#include "thread_table.h"

#include <string.h>

typedef struct threads_row {
    void *next;
    gp_thread_seat seats[];
} threads_row;

/* Whole cache lines, so that no neighbour on the heap is written while threads read this. */
static size_t threads_row_bytes(size_t seat_count) {
    return gp_size_align(sizeof(threads_row) + seat_count * sizeof(gp_thread_seat), GP_CACHE_LINE);
}

/* The first of the thread's places that has this sitter, who is the thread or 0; or NULL. */
static gp_thread_seat *threads_find(gp_thread_table *table, uintptr_t thread, uintptr_t sitter) {
    gp_thread_seat *seats = table->first_row;
    void **next = &table->next_row;
    for (size_t count = GP_PRIVATE_FIRST_SEATS;; count *= 2) {
        gp_thread_seat *seat = &seats[gp_private_seat_place(thread, count)];
        if (GP_PRIVATE_LOAD(uintptr_t, &seat->thread) == sitter) {
            return seat;
        }
        threads_row *row = gp_atomic_load_pointer(next);
        if (row == NULL) {
            return NULL;
        }
        seats = row->seats;
        next = &row->next;
    }
}

void *gp_thread_table_own(gp_thread_table *table) {
    uintptr_t self = gp_private_thread_self();
    const gp_thread_seat *seat = threads_find(table, self, self);
    return seat != NULL ? seat->entry : NULL;
}

static gp_thread_seat *threads_next_taken(gp_thread_table *table, size_t *place) {
    gp_thread_seat *seats = table->first_row;
    threads_row *next = table->next_row;
    for (size_t start = 0, count = GP_PRIVATE_FIRST_SEATS;; start += count, count *= 2) {
        while (*place < start + count) {
            gp_thread_seat *seat = &seats[(*place)++ - start];
            if (seat->entry != NULL) {
                return seat;
            }
        }
        if (next == NULL) {
            return NULL;
        }
        seats = next->seats;
        next = next->next;
    }
}

void *gp_thread_table_next(gp_thread_table *table, size_t *place) {
    const gp_thread_seat *seat = threads_next_taken(table, place);
    return seat != NULL ? seat->entry : NULL;
}

void *gp_thread_table_evict_next(gp_thread_table *table, size_t *place) {
    uintptr_t self = gp_private_thread_self();
    for (gp_thread_seat *seat; (seat = threads_next_taken(table, place)) != NULL;) {
        if (seat->thread != self) {
            void *entry = seat->entry;
            *seat = (gp_thread_seat){0};
            return entry;
        }
    }
    return NULL;
}

bool gp_thread_table_has_room(gp_thread_table *table, uintptr_t thread) {
    return threads_find(table, thread, thread) != NULL || threads_find(table, thread, 0) != NULL;
}

bool gp_thread_table_reserve(gp_thread_table *table, gp_store *store, uintptr_t thread) {
    if (gp_thread_table_has_room(table, thread)) {
        return true;
    }
    size_t count = 2 * GP_PRIVATE_FIRST_SEATS;
    void **last = &table->next_row;
    for (; *last != NULL; count *= 2) {
        last = &((threads_row *)*last)->next;
    }
    threads_row *row = gp_store_allocate(store, threads_row_bytes(count), GP_CACHE_LINE);
    if (row != NULL) {
        gp_atomic_store_pointer(last, memset(row, 0, threads_row_bytes(count)));
    }
    return row != NULL;
}

void gp_thread_table_set_own(gp_thread_table *table, void *entry, const gp_exit_calls *calls) {
    uintptr_t self = gp_private_thread_self();
    gp_thread_seat *seat = threads_find(table, self, self);
    if (seat == NULL) {
        seat = threads_find(table, self, 0);
        gp_exit_listener_enrol(&table->listener, calls);
    }
    seat->entry = entry;
    GP_PRIVATE_STORE(uintptr_t, &seat->thread, entry != NULL ? self : 0);
}

void gp_thread_table_release(gp_thread_table *table, gp_store *store) {
    memset(table->first_row, 0, sizeof table->first_row);
    for (size_t count = 2 * GP_PRIVATE_FIRST_SEATS; table->next_row != NULL; count *= 2) {
        threads_row *row = table->next_row;
        table->next_row = row->next;
        gp_store_release(store, row, threads_row_bytes(count), GP_CACHE_LINE);
    }
}
