#include "support.h"

#include "heap.h"
#include "stamp.h"
#include "watch.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    SLOTS = 2048,
    BATCH = 20000
};

static _Atomic(size_t *) slots[SLOTS];
static pthread_key_t late_key;

/* A block starts with its size, and the rest is stamped with that. */
static size_t *stamped(size_t *block, size_t bytes) {
    *block = bytes;
    stamp_write((unsigned char *)(block + 1), bytes - sizeof *block, (unsigned char)bytes);
    return block;
}

static size_t *checked(size_t *block) {
    if (block != NULL && !stamp_holds((unsigned char *)(block + 1), *block - sizeof *block,
                                      SIZE_MAX, (unsigned char)*block)) {
        abort();
    }
    return block;
}

static void churn(test_random *random, size_t steps) {
    for (size_t step = 0; step < steps; step++) {
        const size_t most = step % 64 == 0 ? 300 * KIB : step % 8 == 0 ? 8 * KIB : 200;
        const size_t bytes = sizeof(size_t) + test_random_below(random, most);
        _Atomic(size_t *) *slot = &slots[test_random_below(random, SLOTS)];
        size_t *block = step % 3 == 0   ? gpm_resize(checked(atomic_exchange(slot, NULL)), bytes)
                        : step % 3 == 1 ? gpm_allocate(bytes)
                                        : gpm_allocate_zeroed(bytes);
        gpm_free(checked(atomic_exchange(slot, stamped(block, bytes))));
    }
}

static void empty_slots(void) {
    for (size_t i = 0; i < SLOTS; i++) {
        gpm_free(checked(atomic_exchange(&slots[i], NULL)));
    }
}

static void churn_while_ending(void *seed) {
    churn(&(test_random){(uintptr_t)seed}, 50);
}

static void *work(void *seed) {
    test_random random = {(uintptr_t)seed};
    pthread_setspecific(late_key, seed);
    for (int round = 0; round < 4; round++) {
        churn(&random, 2000);
        watch_pass_time(400);
        const size_t choice = test_random_below(&random, 4);
        if (choice == 0) {
            empty_slots();
        } else if (choice == 1) {
            gpm_trim();
        }
    }
    return NULL;
}

static void threads_come_and_go_and_free_each_others_blocks(void **state) {
    (void)state;
    /* The heap's key comes first, so this one's destructor runs after it. */
    churn(&(test_random){1}, 100);
    assert_int_equal(pthread_key_create(&late_key, churn_while_ending), 0);
    for (uintptr_t wave = 0; wave < 5; wave++) {
        pthread_t threads[THREADS];
        for (uintptr_t i = 0; i < THREADS; i++) {
            assert_int_equal(
                pthread_create(&threads[i], NULL, work, (void *)(wave * THREADS + i + 2)), 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
        }
    }
    empty_slots();
    gpm_trim();
    assert_int_equal(watch_used_bytes(), 0);
}

static _Atomic(gpm_block *) handed;

static void *consume(void *batch_count) {
    for (uintptr_t batch = 0; batch < (uintptr_t)batch_count; batch++) {
        gpm_block *block;
        while ((block = atomic_exchange(&handed, NULL)) == NULL) {
            sched_yield();
        }
        for (gpm_block *next; block != NULL; block = next) {
            next = block->next;
            gpm_free(block);
        }
    }
    return NULL;
}

static void a_producer_and_a_consumer_do_not_grow(void **state) {
    (void)state;
    const uintptr_t batch_count = 30;
    pthread_t consumer;
    assert_int_equal(pthread_create(&consumer, NULL, consume, (void *)batch_count), 0);
    size_t peak_bytes = 0;
    for (size_t batch = 0; batch < batch_count; batch++) {
        gpm_block *list = NULL;
        for (size_t i = 0; i < BATCH; i++) {
            gpm_block *block = gpm_allocate(48 + i % 3 * 48);
            block->next = list;
            list = block;
        }
        while (handed != NULL) {
            sched_yield();
        }
        peak_bytes = watch_used_bytes() > peak_bytes ? watch_used_bytes() : peak_bytes;
        handed = list;
    }
    pthread_join(consumer, NULL);
    /* Three batches are under way at most, and the consumer keeps 2 MiB at most. */
    assert_true(peak_bytes < 3 * BATCH * 96 + 3 * MIB);
    gpm_trim();
    assert_int_equal(watch_used_bytes(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_come_and_go_and_free_each_others_blocks),
        cmocka_unit_test(a_producer_and_a_consumer_do_not_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
