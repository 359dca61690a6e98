/* The cached unwinder against libc's, on the kinds of frame that compilers make. */
#include "known_stacks.h"

#include <alloca.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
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
static pb_walk_reads reads;
static pb_known_stacks known;
static uint64_t found_key; /* by which the stack was recognised */
static uint64_t new_key;   /* that it is given if it was not */

FRAME void capture(void) {
    our_count = pb_unwind(PB_CALLER(), ours, DEPTH, &reads);
    found_key = pb_known_stack_find(&known, PB_CALLER(), 0);
    if (found_key == 0 && new_key != 0) {
        pb_known_stack_add(&known, PB_CALLER(), 0, &reads, new_key);
    }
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

/* gcc describes such a frame by DWARF expressions. */
FRAME void realigned_frame(size_t bytes) {
    _Alignas(64) char lanes[64];
    char scratch[bytes];
    __asm__ volatile("" : : "r"(lanes), "r"(scratch) : "memory");
    lanes[0] = (char)recurse(3);
    __asm__ volatile("" : : "r"(lanes) : "memory");
}

FRAME void variable_frame(size_t bytes) {
    volatile char *buffer = alloca(bytes);
    buffer[0] = 1;
    realigned_frame(bytes / 2);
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
/* As at the top of a fiber's stack, whose entry claims to have a caller on the next page. */
static void gives_up_at_a_page_that_has_gone(void **state) {
    (void)state;
    descend(NULL);
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uintptr_t *record = (uintptr_t *)(pages + 4096) - 2;
    record[0] = (uintptr_t)(pages + 4096);
    record[1] = ours[0];
    assert_int_equal(pb_unwind(record, ours, DEPTH, &reads), 1);
    pb_known_stack_add(&known, record, 0, &reads, 7);
    assert_int_equal(pb_known_stack_find(&known, record, 0), 7);

    munmap(pages + 4096, 4096);
    assert_int_equal(pb_known_stack_find(&known, record, 0), 0);
    assert_int_equal(pb_unwind(record, ours, DEPTH, &reads), 2);
    assert_int_equal(ours[1], SC_STACK_LOST);
    munmap(pages, 4096);
}

static void gives_up_in_code_without_tables(void **state) {
    (void)state;
    const uintptr_t record[2] = {0, (uintptr_t)&record};
    assert_int_equal(pb_unwind(record, ours, DEPTH, &reads), 2);
    assert_int_equal(ours[1], SC_STACK_LOST);
}

/* Its two calls differ in one return address, far out, and in nothing nearer. */
FRAME void call_either(bool first) {
    if (first) {
        variable_frame(1000);
        __asm__ volatile("nop");
    } else {
        variable_frame(1000);
    }
}

static void recognises_only_the_same_stack(void **state) {
    (void)state;
    static const struct {
        bool forgets, first;
        uint64_t found_key;
    } steps[] = {{false, true, 0},  {false, true, 1}, {false, false, 0},
                 {false, false, 3}, {true, false, 0}, {false, false, 5}};
    for (volatile size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (steps[i].forgets) {
            pb_known_stacks_forget(&known);
        }
        new_key = i + 1;
        call_either(steps[i].first);
        assert_int_equal(found_key, steps[i].found_key);
    }
}

/* Each stack has other words in one set of places. */
static void add_stack(uintptr_t *record, uintptr_t word) {
    const pb_walk_reads seven = {.count = 7, .places = {1, 2, 3, 4, 5, 6, 7}};
    record[7] = word;
    pb_known_stack_add(&known, record, 0, &seven, word);
}

static void learns_the_first_stack_again_after_the_cells_wrap_round(void **state) {
    (void)state;
    memset(&known, 0, sizeof known);
    uintptr_t record[8] = {0};
    add_stack(record, 1);
    known.next_cell = PB_STACK_CELLS - 1;
    add_stack(record, 0x1234567);
    add_stack(record, 0x7654321);
    add_stack(record, 1);
    assert_int_equal(pb_known_stack_find(&known, record, 0), 1);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_backtrace),
#ifdef __x86_64__
        cmocka_unit_test(gives_up_at_a_page_that_has_gone),
        cmocka_unit_test(gives_up_in_code_without_tables),
        cmocka_unit_test(recognises_only_the_same_stack),
        cmocka_unit_test(learns_the_first_stack_again_after_the_cells_wrap_round),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
