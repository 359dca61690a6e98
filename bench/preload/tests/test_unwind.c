/* The cached unwinder against libc's, on the kinds of frame that compilers make. */
#include "unwind.h"

#include <alloca.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <cmocka.h>

#define FRAME static __attribute__((noinline))

enum {
    DEPTH = 60
};

static uint64_t ours[DEPTH];
static void *theirs[DEPTH + 1];
static size_t our_count;
static size_t their_count;

FRAME void capture(void) {
    our_count = pb_unwind(PB_CALLER(), ours, DEPTH);
    their_count = (size_t)backtrace(theirs, DEPTH + 1) - 1;
}

FRAME int compare(const void *left, const void *right) {
    capture();
    return *(const int *)left - *(const int *)right;
}

FRAME void through_libc(void) {
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof *numbers, compare);
}

FRAME void large_frame(void) {
    volatile char buffer[100000];
    buffer[0] = 1;
    through_libc();
    buffer[sizeof buffer - 1] = buffer[0];
}

/* Keeps its own values in rbp, which the frames above need back. */
FRAME size_t recurse(size_t levels) {
    static volatile size_t seed = 3;
    size_t a = seed, b = seed, c = seed, d = seed, e = seed, f = seed;
    if (levels == 0) {
        large_frame();
        return 1;
    }
    return (((((recurse(levels - 1) ^ a) * b) ^ c) * d) ^ e) * f;
}

FRAME void variable_frame(size_t bytes) {
    volatile char *buffer = alloca(bytes);
    buffer[0] = (char)recurse(3);
}

static void *descend(void *unused) {
    static volatile size_t bytes = 1000;
    variable_frame(bytes += 5000);
    return unused;
}

static void assert_same_stack(void) {
    assert_true(our_count >= 10);
    assert_int_equal(our_count, their_count);
    for (size_t i = 0; i < our_count; i++) {
        assert_int_equal(ours[i], (uintptr_t)theirs[i + 1]);
    }
}

static void agrees_with_backtrace(void **state) {
    (void)state;
    for (int pass = 0; pass < 4; pass++) {
        descend(NULL);
        assert_same_stack();
        if (pass == 1) {
            pb_unwind_forget();
        }
    }
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, descend, NULL), 0);
    pthread_join(thread, NULL);
    assert_same_stack();
}

#ifdef __x86_64__
/* As at the top of a fiber's stack, whose entry claims to have a caller. */
static void stops_at_an_unreadable_page(void **state) {
    (void)state;
    descend(NULL);
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + 4096, 4096, PROT_NONE), 0);
    uintptr_t *record = (uintptr_t *)(pages + 4096) - 2;
    record[1] = ours[0];
    assert_int_equal(pb_unwind(record, ours, DEPTH), 1);
    munmap(pages, 8192);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_backtrace),
#ifdef __x86_64__
        cmocka_unit_test(stops_at_an_unreadable_page),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
