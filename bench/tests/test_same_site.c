/* Is this the same site? */
#include "analysis/same_site.h"

#include "sizing/site_names.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static void assert_function(const char *place, bool is_system, const char *function) {
    const pb_site_key key = pb_key_of_site(place, is_system, 8);
    assert_int_equal(key.function_length, strlen(function));
    assert_memory_equal(key.function, function, key.function_length);
}

static void a_rebuild_leaves_the_function_or_the_system_library(void **state) {
    (void)state;
    assert_function("Gun::fire at src/at work (old)/gun.cpp:41", false, "Gun::fire");
    assert_function("Pool::operator new (game+0x4f21a)", false, "Pool::operator new");
    assert_function("glFlush (libGL.so.1+0x77)", true, "glFlush");
    assert_function("libstdc++.so.6+0x77", true, "libstdc++.so.6");
    assert_function("libGL.so.1@0x7f0077", true, "libGL.so.1");
    assert_function("game+0x4f21a", false, "");
    assert_function("game+0x4f21a at gun.c:3", false, "");
}

static bool are_alike(const char *a, uint32_t a_bytes, const char *b, uint32_t b_bytes,
                      pb_likeness likeness) {
    const pb_site_key keys[] = {pb_key_of_site(a, false, a_bytes),
                                pb_key_of_site(b, false, b_bytes)};
    const int order = pb_compare_sites(&keys[0], &keys[1], likeness);
    assert_int_equal(order > 0, pb_compare_sites(&keys[1], &keys[0], likeness) < 0);
    return order == 0;
}

static void each_likeness_forgives_its_own_change(void **state) {
    (void)state;
    assert_true(are_alike("f at a.c:1", 48, "f at a.c:1", 48, PB_SAME_PLACE_AND_SIZE));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:1", 64, PB_SAME_PLACE_AND_SIZE));
    assert_true(are_alike("f at a.c:1", 48, "f at a.c:1", 64, PB_SAME_PLACE_AND_CLASS));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:1", 65, PB_SAME_PLACE_AND_CLASS));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:9", 48, PB_SAME_PLACE_AND_CLASS));
    assert_true(are_alike("f at a.c:1", 48, "f at b.c:9", 48, PB_SAME_FUNCTION_AND_SIZE));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:1", 64, PB_SAME_FUNCTION_AND_SIZE));
    assert_true(are_alike("f at a.c:1", 48, "f (game+0x1)", 64, PB_SAME_FUNCTION));
    assert_false(are_alike("f at a.c:1", 48, "fire at a.c:1", 48, PB_SAME_FUNCTION));
}

static void only_a_call_site_can_have_been_renamed(void **state) {
    (void)state;
    const pb_site_key sites[] = {pb_key_of_site("f at a.c:1", false, 48),
                                 pb_key_of_site("g at a.c:1", false, 48),
                                 pb_key_of_site("g at a.c:1", false, 56)};
    const pb_site_key types[] = {pb_key_of_type("bullet"), pb_key_of_type("spark")};
    assert_true(pb_may_be_renamed(&sites[0], &sites[1]));
    assert_false(pb_may_be_renamed(&sites[0], &sites[2]));
    assert_false(pb_may_be_renamed(&types[0], &types[1]));
}

static void tuned_names_follow_moved_lines_but_not_a_size_alone(void **state) {
    (void)state;
    pb_known_type known[] = {
        {"f", "f at a.c:1", 48}, {"f/900", "f at a.c:2", 900}, {"game+0x1", "game+0x1", 32}};
    sc_type types[] = {{.name = sc_copy_text("f"), .site = "f at a.c:12", .size = 900},
                       {.name = sc_copy_text("f/48"), .site = "f at a.c:11", .size = 48},
                       {.name = sc_copy_text("game+0x9"), .site = "game+0x9", .size = 32}};
    pb_adopt_site_names(&(sc_outline){.types = types, .type_count = 3}, known, 3);
    assert_string_equal(types[0].name, "f/900");
    assert_string_equal(types[1].name, "f");
    assert_string_equal(types[2].name, "game+0x9");
    for (size_t t = 0; t < SC_COUNT(types); t++) {
        free(types[t].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rebuild_leaves_the_function_or_the_system_library),
        cmocka_unit_test(each_likeness_forgives_its_own_change),
        cmocka_unit_test(only_a_call_site_can_have_been_renamed),
        cmocka_unit_test(tuned_names_follow_moved_lines_but_not_a_size_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
