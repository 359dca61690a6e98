#include "support.h"

#include <gamepool/ring.h>

enum {
    STEPS = 3000
};

/* Objects are numbered as they are made, so the live ones are those from `oldest` to `next`. */
typedef struct model {
    gp_ring ring;
    uint32_t *addresses[STEPS];
    uint32_t oldest, next;
    size_t peak, refusals, overwritten, leaks;
} model;

static void note_overwrite(void *object, void *user) {
    model *m = user;
    assert_int_equal(*(uint32_t *)object, m->oldest++);
    assert_ptr_equal(gp_ring_at(&m->ring, 0), object);
    assert_null(gp_ring_get(&m->ring));
    assert_int_equal(gp_ring_return_oldest(&m->ring), GP_ERROR_BUSY);
    assert_int_equal(gp_ring_return_all(&m->ring), GP_ERROR_BUSY);
    m->refusals++;
    m->overwritten++;
}

static void note_leak(void *object, void *user) {
    model *m = user;
    assert_int_equal(*(uint32_t *)object, m->oldest + m->leaks++);
}

static void assert_matches(const model *m, size_t capacity) {
    gp_span spans[2];
    gp_ring_spans(&m->ring, spans);
    uint32_t id = m->oldest;
    for (size_t s = 0; s < 2; s++) {
        for (size_t i = 0; i < spans[s].count; i++, id++) {
            assert_ptr_equal((char *)spans[s].data + i * spans[s].stride, m->addresses[id]);
            assert_ptr_equal(gp_ring_at(&m->ring, id - m->oldest), m->addresses[id]);
            assert_int_equal(*m->addresses[id], id);
        }
    }
    assert_int_equal(id, m->next);
    assert_null(gp_ring_at(&m->ring, m->next - m->oldest));
    gp_stats stats = gp_ring_stats(&m->ring);
    assert_int_equal(stats.live + stats.idle, capacity);
    assert_int_equal(stats.peak_live, m->peak);
    assert_int_equal(stats.refusals, m->refusals);
    assert_int_equal(gp_ring_overwritten(&m->ring), m->overwritten);
}

static void step(model *m, const gp_ring_desc *desc, test_random *random) {
    size_t live = m->next - m->oldest;
    size_t choice = test_random_below(random, 100);
    if (choice < 65) {
        uint32_t *object = gp_ring_get(&m->ring);
        if (live == desc->capacity && desc->when_full == GP_RING_DROP_NEW) {
            assert_null(object);
            m->refusals++;
            return;
        }
        assert_int_equal((uintptr_t)object % (desc->alignment == 0 ? 4 : desc->alignment), 0);
        m->addresses[m->next] = object;
        *object = m->next++;
        m->peak += m->next - m->oldest > m->peak;
        return;
    }
    size_t count = choice < 96 ? 1 : test_random_below(random, live + 2);
    gp_status status =
        choice < 96 ? gp_ring_return_oldest(&m->ring) : gp_ring_return_many(&m->ring, count);
    assert_int_equal(status, count <= live ? GP_OK : GP_ERROR_RANGE);
    m->oldest += count <= live ? (uint32_t)count : 0;
}

static void run_model(test_heap *heap, void *user) {
    model m = {0};
    gp_ring_desc desc = *(gp_ring_desc *)user;
    desc.object_size = 12;
    desc.allocator = test_heap_allocator(heap);
    desc.on_overwrite = desc.when_full == GP_RING_DROP_NEW ? NULL : note_overwrite;
    desc.on_leak = note_leak;
    desc.user = &m;
    gp_status status = gp_ring_init(&m.ring, &desc);
    assert_int_equal(status, heap->failures == 0 ? GP_OK : GP_ERROR_MEMORY);
    test_random random = {desc.capacity};
    for (int i = 0; status == GP_OK && i < STEPS; i++) {
        step(&m, &desc, &random);
        assert_matches(&m, desc.capacity);
    }
    gp_pool_ref ref = gp_ring_ref(&m.ring);
    assert_int_equal(ref.stats(ref.pool).reserved_bytes, heap->bytes);
    assert_int_equal(heap->calls, 1);
    assert_int_equal(gp_ring_destroy(&m.ring), m.next - m.oldest);
    assert_int_equal(m.leaks, m.next - m.oldest);
}

static void follows_a_model_and_survives_a_failed_allocation(void **state) {
    (void)state;
    gp_ring_desc descs[] = {
        {.capacity = 1, .when_full = GP_RING_OVERWRITE_OLDEST},
        {.capacity = 1},
        {.capacity = 5, .alignment = 32},
        {.capacity = 5, .alignment = 4096, .when_full = GP_RING_OVERWRITE_OLDEST},
        {.capacity = 16, .alignment = 64},
        {.capacity = 21, .when_full = GP_RING_OVERWRITE_OLDEST},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        test_fail_each_allocation(run_model, &descs[i]);
    }
}

static void refuses_bad_descriptions(void **state) {
    (void)state;
    const struct {
        gp_ring_desc desc;
        gp_status status;
    } cases[] = {
        {{.capacity = 4}, GP_ERROR_SIZE},
        {{.object_size = 8}, GP_ERROR_SIZE},
        {{.object_size = 64, .capacity = SIZE_MAX / 32}, GP_ERROR_SIZE},
        {{.object_size = 8, .capacity = 4, .alignment = 12}, GP_ERROR_ALIGNMENT},
        {{.object_size = 8, .capacity = 4, .when_full = (gp_ring_policy)7}, GP_ERROR_ARGUMENT},
        {{.object_size = 8, .capacity = 4, .on_overwrite = note_overwrite}, GP_ERROR_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gp_ring ring;
        assert_int_equal(gp_ring_init(&ring, &cases[i].desc), cases[i].status);
        assert_null(gp_ring_get(&ring));
        assert_int_equal(gp_ring_destroy(&ring), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_model_and_survives_a_failed_allocation),
        cmocka_unit_test(refuses_bad_descriptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
