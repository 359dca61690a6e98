#include "loading_help.h"

#define TEN_SECONDS "[scenario]\nseconds = 10\n[type a]\nsize = 8\n"

static void opens_the_frozen_sample(void **state) {
    (void)state;
    sc_trace trace = load_data_file("formats/scenario-v1.ini");
    assert_true(trace.outline.frame_count == 360 && trace.outline.frame_seconds == 1.0 / 30);
    assert_true(trace.outline.types[0].prewarm == 16 && trace.outline.types[0].cap == 40);
    assert_int_equal(trace.outline.types[0].traits,
                     SC_TRAIT_STABLE | SC_TRAIT_CROSSES_THREADS | SC_TRAIT_REPLACES_OLDEST);
    assert_true(trace.outline.types[1].origin == SC_ORIGIN_ENGINE &&
                trace.outline.types[1].cost_ns == 20000);
    assert_true(trace.outline.types[1].spawns == 40 && trace.outline.types[1].peak_live == 20);
    assert_true(trace.outline.types[2].spawns == 3 && trace.outline.types[2].despawns == 0);
    assert_int_equal(count_markers(&trace, SC_MARKER_LOADING), 2);
    assert_int_equal(count_markers(&trace, SC_MARKER_SCENE), 6);
    assert_int_equal(count_markers(&trace, SC_MARKER_BULK_RETURN), 2);
    assert_int_equal(count_markers(&trace, SC_MARKER_WAVE), 6);
    assert_int_equal(sc_trace_hash(&trace), UINT64_C(0x260b5415f08054bb));
    sc_trace_free(&trace);
}

static void settings_give_the_counts_they_promise(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {TEN_SECONDS "rate = 120\nlifetime = 0.5", "a 8 1200 1140 60;"},
        {TEN_SECONDS "rate = 30/min", "a 8 5 0 5;"},
        {TEN_SECONDS "burst = 7", "a 8 7 0 7;"},
        {TEN_SECONDS "burst = 10\nevery = 2\nlifetime = 3", "a 8 40 30 20;"},
        {TEN_SECONDS "burst = 10\nevery = 2\ndelay = 0", "a 8 50 0 50;"},
        {TEN_SECONDS "rate = 60\ncap = 5", "a 8 5 0 5;"},
        {TEN_SECONDS "rate = 60\ncap = 5\nat_cap = replace_oldest\nlifetime = 1", "a 8 600 595 5;"},
        {TEN_SECONDS "count = 9\n[scene one]\nseconds = 4", "a 8 27 18 9;"},
        {TEN_SECONDS "[phase calm]\nseconds = 3\n[phase storm]\nseconds = 2\na.rate = 10",
         "a 8 40 0 40;"},
        {"; a\r\n[Type \"big rock\"] # b\r\n  SIZE: '1,5 KB' ; c\r\n  rate = 0,5\r\n",
         "big rock 1536 30 0 30;"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        assert_types(load_text(cases[i][0]), cases[i][1]);
    }
}

static void markers_tell_what_comes(void **state) {
    (void)state;
    sc_trace trace = load_text(TEN_SECONDS "burst = 5-50\nevery = 3\nwarning = 1\n"
                                           "[scene s]\nseconds = 10\nloading = 0");
    assert_int_equal(trace.outline.marker_count, 4);
    assert_int_equal(trace.outline.markers[0].kind, SC_MARKER_SCENE);
    assert_int_equal(trace.outline.markers[0].count, trace.outline.types[0].peak_live);
    for (uint32_t i = 1; i < 4; i++) {
        sc_marker wave = trace.outline.markers[i];
        assert_true(wave.frame == i * 180 - 60 && wave.frames == 60);
        assert_int_equal(trace.frame_start[i * 180 + 1] - trace.frame_start[i * 180], wave.count);
    }
    sc_trace_free(&trace);
}

static void options_scale_stretch_and_reseed(void **state) {
    (void)state;
    const char *text = TEN_SECONDS "rate = 10\ncap = 25\nprewarm = 4";
    sc_trace trace = load_bytes(
        text, strlen(text), (sc_load_options){.simulation = {.scale = 3, .seconds = 2}, .fps = 30});
    assert_true(trace.outline.frame_count == 60 && trace.outline.types[0].cap == 75 &&
                trace.outline.types[0].prewarm == 12);
    assert_types(trace, "a 8 60 0 60;");

    text = TEN_SECONDS "rate = 50\nlifetime = 100 to 900 ms";
    uint64_t hashes[3];
    for (uint64_t i = 0; i < 3; i++) {
        trace = load_bytes(text, strlen(text), (sc_load_options){.simulation.seed = i / 2});
        hashes[i] = sc_trace_hash(&trace);
        assert_true(trace.outline.types[0].peak_live > 25 && trace.outline.types[0].peak_live < 40);
        sc_trace_free(&trace);
    }
    assert_true(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
}

static void faults_name_their_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {TEN_SECONDS "lifetiem = 1", ":5: unknown key 'lifetiem'; did you mean 'lifetime'?"},
        {TEN_SECONDS "spawn_rate = 1", "did you mean 'rate'?"},
        {TEN_SECONDS "traits = stabel", "did you mean 'stable'?"},
        {"[bullet]\nsize = 8", ":1: unknown section 'bullet'"},
        {"[scenario]\nversion = 2\nnew = 1", ":2: the file has version 2, newer"},
        {TEN_SECONDS "Size = 9", ":5: size is already set on line 4"},
        {TEN_SECONDS "[type a]", ":5: the type 'a' is already"},
        {TEN_SECONDS "rate 5", ":5: 'rate 5' is neither"},
        {TEN_SECONDS "rate = -5", "'-5' is no value for rate"},
        {TEN_SECONDS "rate = 1,000", "'1,000' is no value"},
        {TEN_SECONDS "rate =", "'' is no value"},
        {TEN_SECONDS "lifetime = 3-1", "'3-1' is no value"},
        {TEN_SECONDS "cost = 20", "with its unit"},
        {TEN_SECONDS "cap = 1-2", "not a range"},
        {TEN_SECONDS "at_cap = replace_oldest", ":3: 'a' has at_cap but no cap"},
        {TEN_SECONDS, "nothing spawns"},
        {TEN_SECONDS "[phase p]\na.rate = 1", ":5: a phase or scene needs its length"},
        {TEN_SECONDS "[phase p]\naa.rate = 1", "did you mean 'a'?"},
        {TEN_SECONDS "[phase p]\na.size = 1", "cannot change"},
        {TEN_SECONDS "rate = 1e8", "would make about 1000000000 events"},
        {"[type a]\nsize = 1 MiB\ncount = 20000", "16 GiB"},
        {"[scenario]\nseconds = 1e6\n[type a]\nrate = 1", "more frames than the limit"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void a_no_break_space_may_follow_a_comma(void **state) {
    (void)state;
    sc_trace trace = load_text("[type a]\ncount = 1\ntraits = stable,\xC2\xA0"
                               "entity\nsize = 8\n");
    assert_int_equal(trace.outline.types[0].traits, SC_TRAIT_STABLE | SC_TRAIT_ENTITY);
    sc_trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_no_break_space_may_follow_a_comma),
                                       cmocka_unit_test(opens_the_frozen_sample),
                                       cmocka_unit_test(settings_give_the_counts_they_promise),
                                       cmocka_unit_test(markers_tell_what_comes),
                                       cmocka_unit_test(options_scale_stretch_and_reseed),
                                       cmocka_unit_test(faults_name_their_line_and_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
