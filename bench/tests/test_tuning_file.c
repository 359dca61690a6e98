#include <reports/tuning.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sizing/tuning_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static sc_type types[] = {
    {.name = "=boss"}, {.name = "bullet"}, {.name = "newcomer", .prewarm = 7}};
static sc_trace game = {.outline.name = "game", .outline.types = types, .outline.type_count = 3};

/* Gives NULL if the file is refused or fits none of the game's types. */
static pb_pool_size *sizes_in_file(const char *path) {
    rp_tuning_file file;
    pb_pool_size *sizes =
        pb_tuning_file_read(path, &file) ? pb_tuning_file_sizes(&file, &game.outline) : NULL;
    rp_tuning_file_free(&file);
    return sizes;
}

static pb_pool_size *sizes_in(const char *text) {
    const int descriptor = memfd_create("tuning", 0);
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    pb_pool_size *sizes = sizes_in_file(path);
    close(descriptor);
    return sizes;
}

static void check_sizes(pb_pool_size *sizes) {
    assert_non_null(sizes);
    assert_int_equal(sizes[0].capacity, 2);
    assert_int_equal(sizes[1].capacity, 120);
    assert_int_equal(sizes[1].growth_step, 13);
    assert_int_equal(sizes[2].capacity, 7);
    free(sizes);
}

static void the_frozen_samples_open(void **state) {
    (void)state;
    check_sizes(sizes_in_file(TEST_DATA_DIR "/formats/tuning-v1.csv"));
    check_sizes(sizes_in_file(TEST_DATA_DIR "/formats/warm_hints-v1.json"));
    static const char *const with_caps[] = {TEST_DATA_DIR "/formats/tuning-v2.csv",
                                            TEST_DATA_DIR "/formats/warm_hints-v2.json"};
    for (size_t i = 0; i < SC_COUNT(with_caps); i++) {
        check_sizes(sizes_in_file(with_caps[i]));
        rp_tuning_file file;
        assert_true(pb_tuning_file_read(with_caps[i], &file));
        assert_int_equal(file.rows[0].at_cap, RP_AT_CAP_SKIP);
        assert_int_equal(file.rows[1].at_cap, RP_AT_CAP_REPLACE_OLDEST);
        assert_int_equal(file.rows[1].max_live, 200);
        rp_tuning_file_free(&file);
    }
}

static void a_spreadsheets_copy_gives_the_same_sizes(void **state) {
    (void)state;
    check_sizes(
        sizes_in("\xEF\xBB\xBFPools for the demo;;\r\n;;\r\nGrowth step;\"TYPE\";Initial;\r\n"
                 "13;bullet;120,00;\r\n;;\r\n;=boss;2"));
}

static void the_scenario_of_the_same_name_wins(void **state) {
    (void)state;
    check_sizes(sizes_in("scenario,type,initial,growth_step\n"
                         "a,bullet,1,1\na,=boss,1,1\na,newcomer,1,1\n"
                         "game,bullet,120,13\ngame,=boss,2,\n"));
    check_sizes(sizes_in("scenario,type,initial,growth_step\n"
                         "a,bullet,1,1\nb,bullet,120,13\nb,=boss,2,\n"));
}

static void doubtful_files_are_refused(void **state) {
    (void)state;
    static const char *const files[] = {
        "",
        "type,initial\n",
        "type,size\nbullet,48\n",
        "type,initial\nstranger,5\n",
        "type,initial\nbullet,\n",
        "type,initial\nbullet,5\n,5\n",
        "type,initial\nbullet,-5\n",
        "type,initial\nbullet,1.200\n",
        "type,initial\nbullet,1,200\n",
        "type,initial\nbullet,5000000000\n",
        "type,initial,initial\nbullet,5,6\n",
        "type,initial\nbullet,5\nbullet,6\n",
        "type,initial,max\nbullet,12",
        "type,initial,max\nbullet,12,\"1,000\"\n",
        "type,initial,max_live\nbullet,12,about 40\n",
        "type,initial,format_version\nbullet,5,3\n",
        "{\"format\": \"poolbench-warm-hints\", \"version\": 1, \"scenarios\": [",
        "{\"version\": 1}"};
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        assert_null(sizes_in(files[i]));
    }
}

static pb_pool_size *sizes_in_hints(int version, const char *count) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"format\": \"poolbench-warm-hints\", \"version\": %d, \"scenarios\": [{\"name\": "
             "\"x\", \"pools\": [{\"name\": \"=boss\", \"count\": 2}, {\"name\": \"bullet\", "
             "\"count\": %s, \"growth_step\": 13}]}]}",
             version, count);
    return sizes_in(text);
}

static void hints_need_whole_counts_and_a_known_version(void **state) {
    (void)state;
    check_sizes(sizes_in_hints(1, "120.0"));
    assert_null(sizes_in_hints(RP_TUNING_VERSION + 1, "120"));
    assert_null(sizes_in_hints(1, "120.5"));
    assert_null(sizes_in_hints(1, "-1"));
    assert_null(sizes_in_hints(1, "null"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frozen_samples_open),
        cmocka_unit_test(a_spreadsheets_copy_gives_the_same_sizes),
        cmocka_unit_test(the_scenario_of_the_same_name_wins),
        cmocka_unit_test(doubtful_files_are_refused),
        cmocka_unit_test(hints_need_whole_counts_and_a_known_version)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
