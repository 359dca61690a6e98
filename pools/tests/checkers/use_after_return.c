/* Misuses each pool on purpose, and passes only if AddressSanitizer or Memcheck, whichever this
 * runs under, reports each misuse and no correct use. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "any_pool.h"

#ifndef CHECKER_IS_ASAN
#include <valgrind/valgrind.h>
#endif

typedef enum misuse {
    NONE,
    READ_AFTER_RETURN,
    WRITE_AFTER_RETURN,
    WRITE_AFTER_REUSE,
    DOUBLE_RETURN
} misuse;

typedef void scenario(any_kind kind, misuse mistake);

/* An ordinary load whose value is used, since Memcheck drops the others. */
static volatile char sink;

static void commit(misuse mistake, void *object) {
    volatile char *bytes = object;
    if (mistake == READ_AFTER_RETURN) {
        sink = bytes[39];
    } else if (mistake == WRITE_AFTER_RETURN || mistake == WRITE_AFTER_REUSE) {
        bytes[0] = 1;
    }
}

static void use_pool(any_kind kind, misuse mistake) {
    gp_pool_desc desc = {.object_size = 40, .plain_malloc = mistake == WRITE_AFTER_REUSE};
    any_pool pool;
    assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
    any_get(&pool);
    any_object object = any_get(&pool);
    memset(object.pointer, 7, desc.object_size);
    any_return(&pool, object);
    if (mistake == NONE || mistake == WRITE_AFTER_REUSE) {
        char *reused = any_get(&pool).pointer;
        assert_true(mistake != NONE || reused[39] == 7);
    } else if (mistake == DOUBLE_RETURN) {
        any_return(&pool, object);
    }
    commit(mistake, object.pointer);
    any_destroy(&pool);
}

static void use_scoped_pool(any_kind kind, misuse mistake) {
    (void)kind;
    gp_scoped pool;
    assert_int_equal(gp_scoped_init(&pool, &(gp_pool_desc){.object_size = 40}), GP_OK);
    void *object = memset(gp_scoped_get(&pool), 7, 40);
    gp_scoped_return_all(&pool);
    commit(mistake, object);
    gp_scoped_destroy(&pool);
}

/* The object lies in the middle of a block, after one that a rewind must leave alone. */
static void use_arena(bool rewinds, bool double_buffered, misuse mistake) {
    gp_arena arena;
    assert_int_equal(gp_arena_init(&arena, &(gp_arena_desc){.double_buffered = double_buffered}),
                     GP_OK);
    volatile char *kept = memset(gp_arena_get(&arena, 3, 1), 7, 3);
    gp_arena_position mark = gp_arena_mark(&arena);
    volatile char *object = memset(gp_arena_get(&arena, 40, 8), 7, 40);
    if (double_buffered) {
        gp_arena_reset(&arena);
        sink = object[39];
    }
    if (rewinds) {
        gp_arena_rewind(&arena, mark);
        sink = kept[2];
    } else {
        gp_arena_reset(&arena);
    }
    commit(mistake, (void *)object);
    gp_arena_destroy(&arena);
}

static void use_reset_arena(any_kind kind, misuse mistake) {
    (void)kind;
    use_arena(false, false, mistake);
}

static void use_rewound_arena(any_kind kind, misuse mistake) {
    (void)kind;
    use_arena(true, false, mistake);
}

static void use_double_buffered_arena(any_kind kind, misuse mistake) {
    (void)kind;
    use_arena(false, true, mistake);
}

static void use_size_classes(any_kind kind, misuse mistake) {
    (void)kind;
    gp_size_classes pool;
    assert_int_equal(gp_size_classes_init(&pool, NULL), GP_OK);
    void *block = memset(gp_size_classes_get(&pool, 40), 7, 40);
    gp_size_classes_return(&pool, block, 40);
    commit(mistake, block);
    gp_size_classes_destroy(&pool);
}

static scenario *const other_scenarios[] = {use_scoped_pool, use_reset_arena, use_rewound_arena,
                                            use_double_buffered_arena, use_size_classes};

#ifdef CHECKER_IS_ASAN

/* A report ends the process, so each case has one of its own. */
static bool is_reported(scenario *play, any_kind kind, misuse mistake) {
    FILE *errors = tmpfile();
    assert_non_null(errors);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        play(kind, mistake);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    char text[512] = {0};
    rewind(errors);
    bool reported = fread(text, 1, sizeof text - 1, errors) != 0 &&
                    strstr(text, mistake == WRITE_AFTER_REUSE ? "heap-use-after-free"
                                                              : "use-after-poison") != NULL;
    fclose(errors);
    assert_int_equal(status != 0, reported);
    return reported;
}

#else

static bool is_reported(scenario *play, any_kind kind, misuse mistake) {
    unsigned before = VALGRIND_COUNT_ERRORS;
    play(kind, mistake);
    return VALGRIND_COUNT_ERRORS != before;
}

#endif

static void correct_use_is_not_reported(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        assert_false(is_reported(use_pool, kind, NONE));
    }
    for (size_t i = 0; i < COUNT_OF(other_scenarios); i++) {
        assert_false(is_reported(other_scenarios[i], 0, NONE));
    }
}

static void use_after_return_is_reported(void **state) {
    (void)state;
    for (misuse mistake = READ_AFTER_RETURN; mistake <= WRITE_AFTER_RETURN; mistake++) {
        for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
            assert_true(is_reported(use_pool, kind, mistake));
        }
        for (size_t i = 0; i < COUNT_OF(other_scenarios); i++) {
            assert_true(is_reported(other_scenarios[i], 0, mistake));
        }
    }
}

static void plain_malloc_shows_use_after_the_next_get(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        assert_true(kind == ANY_HANDLE || is_reported(use_pool, kind, WRITE_AFTER_REUSE));
    }
}

static void an_unchecked_double_return_is_reported(void **state) {
    (void)state;
    assert_true(is_reported(use_pool, ANY_STACK, DOUBLE_RETURN));
    assert_true(is_reported(use_pool, ANY_CONCURRENT, DOUBLE_RETURN));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_use_is_not_reported),
        cmocka_unit_test(use_after_return_is_reported),
        cmocka_unit_test(plain_malloc_shows_use_after_the_next_get),
        cmocka_unit_test(an_unchecked_double_return_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
