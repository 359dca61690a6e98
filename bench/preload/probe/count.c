/* Counts a game's allocations by size: the measure of its work, and what pools would serve. */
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

static void count_call(uintptr_t real, size_t bytes) {
    pb_thread_allocations++;
    if (counter == NULL) {
        if (board == NULL) {
            return;
        }
        counter = &board->counters[board->counters_taken++ % PB_COUNTERS];
    }
    add_one(&counter->by_class[pb_size_class(bytes)]);
    if (real - glibc_start < glibc_bytes) {
        add_one(&counter->on_glibc);
    }
}

/* Every such call takes at most three integers or pointers, so one signature forwards them all. */
static void *pass_on(void *(*real)(size_t, size_t, size_t), size_t a, size_t b, size_t c,
                     size_t bytes) {
    count_call((uintptr_t)real, bytes);
    return real(a, b, c);
}

#define COUNT(name, filter, bytes)                                                                 \
    PB_HOOK(name, pass_on, filter, void *, (size_t a, size_t b, size_t c), (a, b, c, bytes))

COUNT(malloc, NULL, a)
COUNT(calloc, NULL, (a * b))
COUNT(realloc, NULL, a == 0 ? b : 0)
COUNT(_Znwm, pb_replaces_malloc, a)
COUNT(_Znam, pb_replaces_malloc, a)
COUNT(_ZnwmRKSt9nothrow_t, pb_replaces_malloc, a)
COUNT(_ZnamRKSt9nothrow_t, pb_replaces_malloc, a)
COUNT(strdup, pb_replaces_malloc, 0)
COUNT(strndup, pb_replaces_malloc, 0)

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
