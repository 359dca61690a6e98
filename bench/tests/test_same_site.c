/* Is this the same site? */
#include "analysis/same_site.h"

#include "sizing/site_names.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static void assert_function(const char *place, bool is_system, const char *function) {
    pb_site_key key = pb_key_of_site(place, is_system, 8);
    assert_string_equal(key.function, function);
    pb_site_key_free(&key);
}

static void a_rebuild_leaves_the_function_or_the_system_library(void **state) {
    (void)state;
    assert_function("Gun::fire at src/at work (old)/gun.cpp:41", false, "Gun::fire");
    assert_function("Pool::operator new (game+0x4f21a)", false, "Pool::operator new");
    assert_function("on(void (*)(int)) (game (old)+0x4f21a)", false, "on(void (*)(int))");
    assert_function("[frame: Bullet] fire at gun.c:3", false, "fire");
    assert_function("[u8; 3]::tick at gun.rs:3", false, "[u8; 3]::tick");
    assert_function("glFlush (libGL.so.1+0x77)", true, "glFlush");
    assert_function("libstdc++.so.6+0x77", true, "libstdc++.so.6");
    assert_function("libGL.so.1@0x7f0077", true, "libGL.so.1");
    assert_function("game+0x4f21a", false, "");
    assert_function("game+0x4f21a at gun.c:3", false, "");
}

static bool are_alike(const char *a, uint32_t a_bytes, const char *b, uint32_t b_bytes,
                      unsigned likeness) {
    pb_site_key keys[] = {pb_key_of_site(a, false, a_bytes), pb_key_of_site(b, false, b_bytes)};
    const int order = pb_compare_sites(&keys[0], &keys[1], likeness);
    assert_int_equal(order > 0, pb_compare_sites(&keys[1], &keys[0], likeness) < 0);
    pb_site_key_free(&keys[0]);
    pb_site_key_free(&keys[1]);
    return order == 0;
}

static void each_likeness_forgives_its_own_change(void **state) {
    (void)state;
    const unsigned place_and_class = PB_SAME_PLACE | PB_SAME_CLASS;
    assert_true(are_alike("f at a.c:1", 48, "f at a.c:1", 48, PB_SAME_PLACE | PB_SAME_SIZE));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:1", 64, PB_SAME_PLACE | PB_SAME_SIZE));
    assert_true(are_alike("f at a.c:1", 48, "f at a.c:1", 64, place_and_class));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:1", 65, place_and_class));
    assert_false(are_alike("f at a.c:1", 48, "f at a.c:9", 48, place_and_class));
    assert_true(are_alike("f at a.c:1", 48, "f at a.c:9", 64, PB_SAME_FUNCTION));
    assert_false(are_alike("f at a.c:1", 48, "f at b.c:1", 48, PB_SAME_FUNCTION));
    assert_true(are_alike("f at x/a.c:1", 48, "g at y/a.c:9", 48, PB_SAME_FILE));
    assert_true(are_alike("f#1 at a.c:1", 48, "f#2 (game+0x1)", 64, PB_SAME_SIGNATURE));
    assert_false(are_alike("f(int) at a.c:1", 48, "f(char) at a.c:1", 48, PB_SAME_SIGNATURE));
    assert_true(are_alike("f(int) at a.c:1", 48, "f(char) at a.c:1", 48, PB_SAME_NAME));
    assert_false(are_alike("f at a.c:1", 48, "fire at a.c:1", 48, PB_SAME_NAME));
    assert_false(are_alike("[zone] f at a.c:1", 48, "f at a.c:1", 48, PB_SAME_NAME));
}

static void only_a_call_site_can_have_been_renamed(void **state) {
    (void)state;
    pb_site_key sites[] = {pb_key_of_site("f at a.c:1", false, 48),
                           pb_key_of_site("g at a.c:1", false, 48),
                           pb_key_of_site("g at a.c:1", false, 56)};
    pb_site_key types[] = {pb_key_of_type("bullet"), pb_key_of_type("spark")};
    assert_true(pb_may_be_renamed(&sites[0], &sites[1]));
    assert_false(pb_may_be_renamed(&sites[0], &sites[2]));
    assert_false(pb_may_be_renamed(&types[0], &types[1]));
    for (size_t i = 0; i < SC_COUNT(sites); i++) {
        pb_site_key_free(&sites[i]);
    }
    pb_site_key_free(&types[0]);
    pb_site_key_free(&types[1]);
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

static void a_logged_pool_is_the_site_of_its_name_and_size(void **state) {
    (void)state;
    pb_known_type known[] = {{"f", "f at a.c:1", 48}, {"g/96", NULL, 96}};
    sc_type type = {.name = sc_copy_text("g/96"), .site = "g at a.c:9", .size = 96};
    pb_adopt_site_names(&(sc_outline){.types = &type, .type_count = 1}, known, 2);
    assert_string_equal(type.name, "g/96");
    free(type.name);
}

/* Two sites of one size, whose types have their names by which is busier now. */
static void assert_tuned_names(const char *const known_sites[2], const char *const sites[2],
                               const char *expected) {
    pb_known_type known[] = {{"a", known_sites[0], 48}, {"b", known_sites[1], 48}};
    sc_type types[] = {{.name = sc_copy_text("x"), .site = (char *)sites[0], .size = 48},
                       {.name = sc_copy_text("y"), .site = (char *)sites[1], .size = 48}};
    pb_adopt_site_names(&(sc_outline){.types = types, .type_count = 2}, known, 2);
    char *names = sc_format("%s %s", types[0].name, types[1].name);
    assert_string_equal(names, expected);
    free(names);
    free(types[0].name);
    free(types[1].name);
}

#define TWO(...) ((const char *const[]){__VA_ARGS__})

static void tuned_namesakes_keep_their_own_pools(void **state) {
    (void)state;
    assert_tuned_names(TWO("f at a.c:1", "f at b.c:1"), TWO("f at b.c:5", "f at a.c:7"), "b a");
    assert_tuned_names(TWO("P<A>::f at p.h:1", "P<B>::f at p.h:1"),
                       TWO("P<B>::f at p.h:5", "P<A>::f at p.h:5"), "b a");
    assert_tuned_names(TWO("f::{lambda#1} at a.c:1", "f::{lambda#2} at a.c:2"),
                       TWO("f::{lambda#3} at a.c:3", "f::{lambda#2} at a.c:2"), "b a");
}

static void the_cut_names_of_older_tuning_files_still_match(void **state) {
    (void)state;
    assert_tuned_names(TWO("operator() at a.cpp:1", "operator() at a.cpp:9"),
                       TWO("g::{lambda} at a.cpp:12", "f::{lambda} at a.cpp:4"), "b a");
    assert_tuned_names(TWO("f::$_1::operator() at a.cpp:1", "::new at a.rs:9"),
                       TWO("r::Gun::new at a.rs:12", "f::{lambda} at a.cpp:4"), "b a");
    assert_tuned_names(TWO("z at z.zig:1", "Gun::fire at a.cpp:9"),
                       TWO("Turret::fire at a.cpp:9", "z.Gun.fire at z.zig:1"), "x a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rebuild_leaves_the_function_or_the_system_library),
        cmocka_unit_test(each_likeness_forgives_its_own_change),
        cmocka_unit_test(only_a_call_site_can_have_been_renamed),
        cmocka_unit_test(tuned_names_follow_moved_lines_but_not_a_size_alone),
        cmocka_unit_test(a_logged_pool_is_the_site_of_its_name_and_size),
        cmocka_unit_test(tuned_namesakes_keep_their_own_pools),
        cmocka_unit_test(the_cut_names_of_older_tuning_files_still_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
