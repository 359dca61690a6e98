/* Counts a game's allocations: the measure of its work. */
#include "count.h"

#include "game/scoreboard.h"
#include "hooking/hook.h"

#include <pthread.h>

static pb_scoreboard *board;
static uintptr_t glibc_start, glibc_bytes;
static _Thread_local pb_counter *counter;
_Thread_local uint64_t pb_thread_allocations;

static void add_one(_Atomic uint64_t *count) {
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static void count_call(uintptr_t real) {
    pb_thread_allocations++;
    if (counter == NULL) {
        if (board == NULL) {
            return;
        }
        counter = &board->counters[board->counters_taken++ % PB_COUNTERS];
    }
    add_one(&counter->allocations);
    if (real - glibc_start < glibc_bytes) {
        add_one(&counter->on_glibc);
    }
}

/* Every such call takes at most three integers or pointers, so one signature forwards them all. */
static void *pass_on(void *(*real)(size_t, size_t, size_t), size_t a, size_t b, size_t c) {
    count_call((uintptr_t)real);
    return real(a, b, c);
}

#define COUNT(name, filter)                                                                        \
    PB_HOOK(name, pass_on, filter, void *, (size_t a, size_t b, size_t c), (a, b, c))

COUNT(malloc, NULL)
COUNT(calloc, NULL)
COUNT(realloc, NULL)
COUNT(_Znwm, pb_replaces_malloc)
COUNT(_Znam, pb_replaces_malloc)
COUNT(_ZnwmRKSt9nothrow_t, pb_replaces_malloc)
COUNT(_ZnamRKSt9nothrow_t, pb_replaces_malloc)
COUNT(strdup, pb_replaces_malloc)
COUNT(strndup, pb_replaces_malloc)

static int find_glibc(struct dl_phdr_info *loaded, size_t size, void *unused) {
    (void)size, (void)unused;
    const pb_image image = pb_image_of(loaded);
    if (pb_image_function(&image, "gnu_get_libc_version", NULL) == NULL) {
        return 0;
    }
    glibc_start = loaded->dlpi_addr;
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const uintptr_t end = loaded->dlpi_phdr[i].p_vaddr + loaded->dlpi_phdr[i].p_memsz;
        glibc_bytes = end > glibc_bytes ? end : glibc_bytes;
    }
    return 1;
}

static void forget_counter(void) {
    counter = NULL;
}

__attribute__((constructor)) static void start_counting(void) {
    dl_iterate_phdr(find_glibc, NULL);
    pthread_atfork(NULL, NULL, forget_counter);
    board = pb_scoreboard_find();
}
