/* What the library's tests share. Include it first. */
#ifndef GAMEPOOL_TESTS_SUPPORT_H
#define GAMEPOOL_TESTS_SUPPORT_H

/* CMocka 1.1 needs these before its own header. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <gamepool/common.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The same numbers everywhere for the same seed: test_random random = {42}; */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t test_random_next(test_random *random);
size_t test_random_below(test_random *random, size_t bound);

/* A backing allocator that counts, and can fail. Start it from all-zero; any thread may use it.
 * Blocks arrive filled with junk and no better aligned than was asked. A release with the wrong
 * size or alignment aborts. */
typedef struct test_heap {
    size_t fail_at;  /* the call that fails, counted from 1; 0 for none */
    size_t calls;    /* allocations asked for, the failed one included */
    size_t failures; /* how many were refused */
    size_t blocks;   /* held now */
    size_t bytes;    /* held now */
    bool is_spent;   /* every call fails */
} test_heap;

gp_allocator test_heap_allocator(test_heap *heap);

/* Runs the scenario with its first allocation failing, then its second, and so on until a run
 * has no failure. Asserts that it allocates at all, and that no run leaks. */
void test_fail_each_allocation(void (*scenario)(test_heap *heap, void *user), void *user);

#endif
