#include "support.h"

#include <math.h>
#include <string.h>

#include "vector/vector_kernels.h"

enum {
    LONGEST = 200,
    ROOM = LONGEST + 8
};

/* Compared whole, so that a write outside the given rows shows too. */
typedef struct arrays {
    float a[ROOM], b[ROOM], c[ROOM], life[ROOM];
    uint8_t expired[ROOM], mask[ROOM];
    uint64_t words[ROOM / 64 + 2];
} arrays;

static float random_float(test_random *random) {
    static const float special[] = {0.0F, -0.0F, 0.25F, 1e-40F, -1e-40F, 1e30F, INFINITY};
    size_t choice = test_random_below(random, 40);
    return choice < COUNT_OF(special) ? special[choice]
                                      : (float)test_random_below(random, 1 << 24) / 3e6F - 2;
}

static void run_kernels(const gp_vector_kernels *kernels, size_t count, arrays *out) {
    test_random random = {count};
    memset(out, 0x5A, sizeof *out);
    for (size_t i = 0; i < ROOM; i++) {
        out->a[i] = random_float(&random);
        out->b[i] = random_float(&random);
        out->c[i] = random_float(&random);
        out->life[i] = i % 37 == 5 ? NAN : random_float(&random);
        out->mask[i] = test_random_below(&random, 3) == 0 ? (uint8_t)test_random_next(&random) : 0;
    }
    size_t skew = count % 7;
    kernels->add(out->c + skew, 0.1F, count);
    kernels->add_scaled(out->c + skew, out->b + 1, 1.0F / 60, count);
    kernels->accelerate(out->a + skew, out->b, (gp_vector_step){0.97F, -0.16F, 0.017F}, count);
    kernels->count_down(out->life + skew, 0.25F, count, out->expired + 3);
    kernels->pack(out->mask + skew, count, out->words);
}

static void every_path_gives_the_bits_of_the_scalar_one(void **state) {
    (void)state;
    const gp_vector_kernels *paths[] = {gp_vector_avx2(), gp_vector_four_lanes()};
    if (paths[1] == NULL) {
        skip();
        return;
    }
    assert_string_equal(gp_floats_path(), (paths[0] != NULL ? paths[0] : paths[1])->name);
    for (size_t path = paths[0] == NULL; path < COUNT_OF(paths); path++) {
        for (size_t count = 0; count <= LONGEST; count++) {
            arrays expected;
            arrays actual;
            run_kernels(gp_vector_scalar(), count, &expected);
            run_kernels(paths[path], count, &actual);
            assert_memory_equal(&actual, &expected, sizeof actual);
        }
    }
}

static void a_product_is_rounded_before_it_is_added(void **state) {
    (void)state;
    /* The square is 1 + 2^-11 + 2^-24, and only a fused multiply-add keeps the last term. */
    const float factor = 1 + 0x1p-12F;
    float values[19];
    float rates[19];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = -(1 + 0x1p-11F);
        rates[i] = factor;
    }
    gp_floats_add_scaled(values, rates, factor, COUNT_OF(values));
    gp_floats_add(values, 0x1p-20F, COUNT_OF(values));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_true(values[i] == 0x1p-20F);
    }
}

static void zero_and_nan_count_as_expired(void **state) {
    (void)state;
    float life[] = {1, 0.5F, 0.25F, NAN, INFINITY};
    const uint8_t expected[] = {0, 1, 1, 1, 0};
    uint8_t expired[5];
    gp_floats_count_down(life, 0.5F, 5, expired);
    assert_memory_equal(expired, expected, sizeof expected);
    assert_true(life[0] == 0.5F && life[2] == -0.25F);
}

static void particles_follow_the_documented_step(void **state) {
    (void)state;
    float x = 1, y = 2, vx = 8, vy = 4, life_s = 1;
    uint8_t expired = 9;
    gp_particles particles = {.position = {&x, &y},
                              .velocity = {&vx, &vy},
                              .life_s = &life_s,
                              .expired = &expired,
                              .count = 1,
                              .acceleration = {0, -2}};
    gp_particles_update(&particles, 0.5F);
    assert_true(x == 5 && vx == 8 && y == 3.5F && vy == 3 && life_s == 0.5F && expired == 0);
    particles.drag_per_s = 1;
    gp_particles_update(&particles, 0.5F);
    assert_true(x == 7 && vx == 4 && y == 3.75F && vy == 0.5F && life_s == 0 && expired == 1);
    particles.drag_per_s = 100; /* stops a particle, and does not turn it round */
    particles.expired = NULL;
    gp_particles_update(&particles, 0.5F);
    assert_true(x == 7 && vx == 0 && vy == -1 && life_s == -0.5F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_bits_of_the_scalar_one),
        cmocka_unit_test(a_product_is_rounded_before_it_is_added),
        cmocka_unit_test(zero_and_nan_count_as_expired),
        cmocka_unit_test(particles_follow_the_documented_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
