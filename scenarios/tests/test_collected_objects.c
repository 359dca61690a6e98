/* Which objects a collection leaves, and where. */
#include "genre_facts.h"

#include "pbt/collected_objects.h"

static void note_death(void *context, const sc_collected_object *dead) {
    *(uint64_t *)context |= UINT64_C(1) << dead->allocation;
}

/* Gives a bit for each object that died. */
static uint64_t sweep(sc_collected_objects *objects) {
    uint64_t dead = 0;
    sc_collected_sweep(objects, note_death, &dead);
    return dead;
}

static void add(sc_collected_objects *objects, uint64_t allocation, uint64_t address) {
    sc_collected_add(objects, (sc_collected_object){.address = address, .allocation = allocation});
}

static void a_range_keeps_its_first_byte_and_not_the_one_after_its_last(void **state) {
    (void)state;
    sc_collected_objects objects = {0};
    add(&objects, 0, 300);
    add(&objects, 1, 99);
    add(&objects, 2, 100);
    add(&objects, 3, 199);
    add(&objects, 4, 200);
    sc_collected_keep(&objects, (sc_surviving_range){100, 100, 100});
    assert_int_equal(sweep(&objects), 1 << 0 | 1 << 1 | 1 << 4);
    assert_int_equal(sweep(&objects), 1 << 2 | 1 << 3);
    assert_int_equal(sweep(&objects), 0);
    sc_collected_free(&objects);
}

static void ranges_may_swap_places_around_one_that_stays(void **state) {
    (void)state;
    sc_collected_objects objects = {0};
    add(&objects, 0, 110);
    add(&objects, 1, 210);
    add(&objects, 2, 320);
    sc_collected_keep(&objects, (sc_surviving_range){300, 100, 100});
    sc_collected_keep(&objects, (sc_surviving_range){200, 200, 100});
    sc_collected_keep(&objects, (sc_surviving_range){100, 300, 100});
    assert_int_equal(sweep(&objects), 0);
    add(&objects, 3, 110);
    sc_collected_keep(&objects, (sc_surviving_range){310, 310, 1});
    sc_collected_keep(&objects, (sc_surviving_range){120, 120, 1});
    assert_int_equal(sweep(&objects), 1 << 1 | 1 << 3);
    sc_collected_free(&objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_keeps_its_first_byte_and_not_the_one_after_its_last),
        cmocka_unit_test(ranges_may_swap_places_around_one_that_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
