/* Memory as levels come and go. A hitch is measured in work, never in time. */
#include "support.h"

#include "heap.h"
#include "watch.h"

#include <stdlib.h>

#define LEVEL_BYTES (96 * MIB)

typedef struct level {
    void **blocks;
    size_t count;
} level;

static size_t most_given_by_a_free;

static void free_watched(void *block) {
    const size_t before = watch_discarded_bytes();
    gpm_free(block);
    const size_t given = watch_discarded_bytes() - before;
    most_given_by_a_free = given > most_given_by_a_free ? given : most_given_by_a_free;
}

static level load(size_t level_bytes, size_t block_bytes) {
    const level loaded = {calloc(level_bytes / block_bytes, sizeof(void *)),
                          level_bytes / block_bytes};
    for (size_t i = 0; i < loaded.count; i++) {
        loaded.blocks[i] = memset(gpm_allocate(block_bytes), 1, block_bytes);
    }
    return loaded;
}

static level shuffled(level loaded) {
    test_random random = {7};
    for (size_t i = loaded.count; i > 1; i--) {
        const size_t other = test_random_below(&random, i);
        void *block = loaded.blocks[other];
        loaded.blocks[other] = loaded.blocks[i - 1];
        loaded.blocks[i - 1] = block;
    }
    return loaded;
}

static void unload(level loaded) {
    for (size_t i = 0; i < loaded.count; i++) {
        free_watched(loaded.blocks[i]);
    }
    free(loaded.blocks);
}

/* A menu, which allocates little. */
static void idle(size_t seconds) {
    for (size_t frame = 0; frame < seconds * 60; frame++) {
        for (int i = 0; i < 10; i++) {
            free_watched(gpm_allocate(40));
        }
        watch_pass_time(16);
    }
}

static int start_afresh(void **state) {
    (void)state;
    gpm_trim();
    watch_pass_time(5000);
    most_given_by_a_free = 0;
    return 0;
}

static void an_unloaded_level_goes_back_a_huge_page_at_a_time(void **state) {
    const size_t sizes[] = {256, 3072, 200 * KIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        start_afresh(state);
        unload(shuffled(load(LEVEL_BYTES, sizes[i])));
        assert_true(watch_resident_bytes() < LEVEL_BYTES / 2);
        idle(8);
        assert_true(watch_resident_bytes() <= 8 * MIB);
        assert_true(most_given_by_a_free <= 6 * MIB);
    }
}

static void survivors_keep_only_their_own_spans(void **state) {
    (void)state;
    level loaded = load(LEVEL_BYTES, 512);
    void *survivors[LEVEL_BYTES / MIB];
    for (size_t i = 0; i < COUNT_OF(survivors); i++) {
        survivors[i] = loaded.blocks[i * MIB / 512];
        loaded.blocks[i * MIB / 512] = NULL;
    }
    unload(loaded);
    idle(8);
    assert_true(watch_resident_bytes() <= 12 * MIB);
    for (size_t i = 0; i < COUNT_OF(survivors); i++) {
        assert_int_equal(((char *)survivors[i])[511], 1);
        gpm_free(survivors[i]);
    }
}

static void one_sizes_memory_serves_another(void **state) {
    (void)state;
    const size_t sizes[] = {64, 1024, 160, 20 * KIB, MIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const level loaded = load(16 * MIB, sizes[i]);
        assert_true(watch_resident_bytes() <= 20 * MIB);
        unload(loaded);
    }
}

static void memory_that_each_frame_needs_stays(void **state) {
    (void)state;
    size_t settled_bytes = 0;
    for (size_t frame = 0; frame < 200; frame++) {
        settled_bytes = frame == 3 ? watch_discarded_bytes() : settled_bytes;
        void *blocks[10];
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = gpm_allocate(4 * MIB);
        }
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            gpm_free(blocks[i]);
        }
        watch_pass_time(16);
    }
    assert_int_equal(watch_discarded_bytes(), settled_bytes);
}

static void a_threads_blocks_go_back_a_part_at_a_time(void **state) {
    (void)state;
    const level loaded = load(4 * MIB, 16);
    size_t most_bytes = 0;
    size_t used_bytes = watch_used_bytes();
    for (size_t i = 0; i < loaded.count; i++) {
        gpm_free(loaded.blocks[i]);
        const size_t returned_bytes = used_bytes - watch_used_bytes();
        most_bytes = returned_bytes > most_bytes ? returned_bytes : most_bytes;
        used_bytes -= returned_bytes;
    }
    free(loaded.blocks);
    assert_true(most_bytes > 0 && most_bytes <= 64 * KIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_unloaded_level_goes_back_a_huge_page_at_a_time, start_afresh),
        cmocka_unit_test_setup(survivors_keep_only_their_own_spans, start_afresh),
        cmocka_unit_test_setup(one_sizes_memory_serves_another, start_afresh),
        cmocka_unit_test_setup(memory_that_each_frame_needs_stays, start_afresh),
        cmocka_unit_test_setup(a_threads_blocks_go_back_a_part_at_a_time, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
