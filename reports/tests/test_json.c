#include "check.h"
#include "synthetic.h"

#include "run/json/frames.h"

#include <reports/json.h>
#include <reports/summary.h>

/* Frees the results. The caller frees the text. */
static char *as_json(rp_results results) {
    sc_error error;
    FILE *out = capture_begin();
    assert_true(rp_write_json(out, &results, &error));
    rp_results_free(&results);
    return strdup(capture_end(out));
}

static bool read_text(const char *text, size_t length, rp_results *results, sc_error *error) {
    FILE *in = length ? fmemopen((void *)text, length, "r") : fopen("/dev/null", "r");
    assert_non_null(in);
    bool read = rp_read_json(in, results, error);
    fclose(in);
    return read;
}

static void expect_refusal(const char *text, size_t length, const char *cause) {
    rp_results results;
    sc_error error;
    assert_false(read_text(text, length, &results, &error));
    assert_contains(error.message, cause);
    assert_null(results.scenarios);
}

static void writing_what_was_read_gives_the_same_file(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){.scenarios = 2, .noise = 0.02});
    synthetic_rename(&results.scenarios[0].name, "caf\xe9 \"é\"\n");
    results.scenarios[0].entrants[ENTRANT_STACK].frame_ns[20] = NAN;
    results.scenarios[0].loading[209] = true;
    char *first = as_json(results);
    sc_error error;
    assert_true(read_text(first, strlen(first), &results, &error));
    assert_string_equal(results.scenarios[0].name, "caf\\xE9 \"é\"\n");
    assert_true(isnan(results.scenarios[0].entrants[ENTRANT_STACK].frame_ns[20]));
    assert_true(results.scenarios[0].loading[209] && !results.scenarios[0].loading[208]);
    char *second = as_json(results);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static void frames_keep_their_precision_at_any_size(void **state) {
    (void)state;
    const double times[] = {0, 1e17, 100, 16666667, 1234, 5e9, 0};
    double back[7];
    char *text = rp_frames_pack(times, 7);
    assert_true(rp_frames_unpack(text, back, 7));
    for (size_t i = 0; i < 7; i++) {
        assert_near(back[i], times[i], times[i] * 0.0014);
    }
    assert_false(rp_frames_unpack(text, back, 6));
    assert_false(rp_frames_unpack("A!", back, 2));
    assert_false(rp_frames_unpack("////A", back, 1));
    assert_false(rp_frames_unpack("F", back, 1));
    free(text);
}

static void every_truncation_is_named(void **state) {
    (void)state;
    char *text = as_json(synthetic_results((synthetic_run){.rounds = 2}));
    expect_refusal(text, 0, "empty");
    for (size_t length = 1; length < strlen(text) - 1; length += length < 1500 ? 1 : 37) {
        expect_refusal(text, length, "truncated");
    }
    free(text);
}

static void foreign_files_are_named(void **state) {
    (void)state;
    const char *cases[][2] = {{"{\"results\":[]}", "not from `poolbench run`"},
                              {"[1]", "not from `poolbench run`"},
                              {"scenario,strategy\na,b\n", "is not valid JSON"},
                              {"\xFF\xFE{ }", "UTF-16"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
}

static void newer_and_inconsistent_files_are_named(void **state) {
    (void)state;
    const char *edits[][3] = {
        {"\"version\":2", "\"version\":3", "format version 3"},
        {"\"version\":2", "\"version\":\"1\"", "version is not"},
        {"\"round_count\":5", "\"round_count\":6", "cells[0].rounds holds 5, but round_count is 6"},
        {"\"frame_count\":210", "\"frame_count\":9000000000000000000", "cells[0].frames"},
        {"\"frame_count\":210", "\"frame_count\":209", "cells[0].frames"},
        {"\"play_ns\":[", "\"play_ns\":[-", "rounds[0].play_ns is negative"},
        {"\"warm_ns\":[", "\"warm_ns\":[1,", "rounds.warm_ns is not a list of 5"},
        {"\"baseline\"", "\"candidate\"", "0 baselines"},
        {"\"control\"", "\"candidate\"", "'malloc' on 'system' twice"},
        {"\"floor\"", "\"roof\"", "role is not"},
        {"fedcba98", "00000000", "checksum differs"},
        {"[[0,10]]", "[[0,211]]", "loading[0]"},
        {"\"game2\"", "\"game1\"", "two scenarios are called 'game1'"},
        {"\"threads\"", "\"thread\"", "scenarios[0].threads is missing"},
        {"\"first_frame\":0", "\"first_frame\":0.5", "first_frame is not"},
        {"\"misses\":3", "\"misses\":1e300", "misses is too large"},
    };
    char *text = as_json(synthetic_results((synthetic_run){.scenarios = 2}));
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        const char *at = strstr(text, edits[i][0]);
        assert_non_null(at);
        FILE *out = capture_begin();
        fprintf(out, "%.*s%s%s", (int)(at - text), text, edits[i][1], at + strlen(edits[i][0]));
        const char *edited = capture_end(out);
        expect_refusal(edited, strlen(edited), edits[i][2]);
    }
    free(text);
}

static void check_frozen_sample(const char *path) {
    FILE *in = fopen(path, "r");
    assert_non_null(in);
    rp_results results;
    sc_error error;
    assert_true(rp_read_json(in, &results, &error));
    fclose(in);
    assert_string_equal(rp_facts_find(&results.machine, "cpu"), "Made-up CPU");
    assert_true(results.scenarios[0].workload_hash == 0x8000000000000001);
    assert_string_equal(results.scenarios[0].warmings[0].warming, "none");
    rp_summary summary = rp_summarize(&results.scenarios[0]);
    assert_string_equal(summary.fastest->label, "array");
    assert_near(summary.fastest->over_baseline.speedup.value, 4, 1e-9);
    assert_near(summary.fastest->op_ns.value, 750, 1e-6);
    assert_near(summary.fastest->frame_max_ns, 125e3, 175);
    assert_near(summary.leanest->entrant->memory.peak_rss_bytes, 524288, 0);
    rp_summary_free(&summary);
    rp_results_free(&results);
}

static void the_frozen_samples_still_open(void **state) {
    (void)state;
    check_frozen_sample(TEST_DATA_DIR "/formats/results-v1.json");
    check_frozen_sample(TEST_DATA_DIR "/formats/results-v2.json");
}

static char *replaced(char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    char *edited = sc_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    free(text);
    return edited;
}

static void version_1_keeps_what_its_names_and_notes_implied(void **state) {
    (void)state;
    char *text = NULL;
    size_t capacity = 0;
    FILE *in = fopen(TEST_DATA_DIR "/formats/results-v1.json", "r");
    assert_true(getline(&text, &capacity, in) > 0);
    fclose(in);
    text = replaced(text, "\"array\"", "\"ecs_tag\"");
    text = replaced(text, "the opening burst",
                    "The game keeps pointers to what these call sites allocate");
    rp_results results;
    sc_error error;
    assert_true(read_text(text, strlen(text), &results, &error));
    const rp_scenario *scenario = results.scenarios;
    assert_true(scenario->types[0].stable);
    assert_true(scenario->entrants[ENTRANT_ARRAY].split);
    assert_false(scenario->entrants[ENTRANT_STACK].split);
    assert_true(isnan(scenario->entrants[ENTRANT_STACK].rounds[4].worst_ns));
    rp_results_free(&results);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_what_was_read_gives_the_same_file),
        cmocka_unit_test(frames_keep_their_precision_at_any_size),
        cmocka_unit_test(every_truncation_is_named),
        cmocka_unit_test(foreign_files_are_named),
        cmocka_unit_test(newer_and_inconsistent_files_are_named),
        cmocka_unit_test(the_frozen_samples_still_open),
        cmocka_unit_test(version_1_keeps_what_its_names_and_notes_implied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
