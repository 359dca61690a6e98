/* `convert` loses nothing. */
#include "loading_help.h"

#include <scenarios/event_log.h>
#include <scenarios/pbt.h>

typedef bool trace_writer(const sc_trace *trace, FILE *out, sc_error *error);

static char *written(trace_writer *write, const sc_trace *trace, size_t *size) {
    char *bytes;
    sc_error error;
    FILE *out = open_memstream(&bytes, size);
    assert_true(write(trace, out, &error));
    fclose(out);
    return bytes;
}

/* Frees the trace. */
static void assert_survives(sc_trace trace) {
    trace_writer *const writers[] = {sc_write_event_log, sc_pbt_write};
    for (size_t i = 0; i < SC_COUNT(writers); i++) {
        size_t size;
        char *bytes = written(writers[i], &trace, &size);
        sc_trace again = load_bytes(bytes, size, (sc_load_options){0});
        assert_same_trace(&again, &trace);
        sc_trace_free(&again);
        free(bytes);
    }
    sc_trace_free(&trace);
}

static void genres_and_files_survive(void **state) {
    (void)state;
    for (size_t i = 0; i < sc_genre_count(); i++) {
        sc_trace trace;
        sc_error error;
        assert_true(sc_genre_at(i)->simulate(&(sc_simulation){.scale = 0.2, .seconds = 30}, &trace,
                                             &error));
        assert_survives(trace);
    }
    static const char *const files[] = {"inputs/events.csv", "inputs/counts.csv",
                                        "inputs/unreal-profile.csv", "formats/scenario-v1.ini",
                                        "formats/event-log-v1.csv"};
    for (size_t i = 0; i < SC_COUNT(files); i++) {
        assert_survives(load_data_file(files[i]));
    }
}

static sc_trace odd_trace(void) {
    static char *const names[] = {"=1+1",       "'=1+1",        "@x",       "-",      "a,b;c\td",
                                  "say \"hi\"", "two\r\nlines", " padded ", "padded", "Padded",
                                  "50%",        "%20",          " ",        "a|b=c",  "# no",
                                  "\xC2\xA0",   "\xE5\xBC\xBE", "type"};
    sc_builder *builder = sc_builder_create("odd", 0.0123456789012345678);
    sc_builder_outline(builder)->first_frame = -7;
    sc_builder_advance(builder, 3);
    for (uint32_t i = 0; i < SC_COUNT(names); i++) {
        sc_builder_add_type(builder, &(sc_type){.name = names[i],
                                                .site = i % 2 ? names[i] : NULL,
                                                .size = i + 1,
                                                .prewarm = i,
                                                .cap = 2 * i,
                                                .traits = i,
                                                .origin = (sc_origin)(i % 3),
                                                .cost_ns = i / 3.0});
        sc_builder_note(builder, "%s", names[i]);
    }
    for (uint32_t i = SC_COUNT(names); i-- > 0;) {
        sc_builder_spawn(builder, i, i % 3);
    }
    sc_builder_advance(builder, 4);
    sc_builder_mark(builder,
                    (sc_marker){.kind = SC_MARKER_WAVE, .frames = 9, .type = 3, .count = 2});
    return finish_trace(builder);
}

static void odd_names_and_empty_frames_survive(void **state) {
    (void)state;
    assert_survives(odd_trace());
    assert_survives(finish_trace(sc_builder_create("empty", 1)));
}

static void an_unmarked_opening_burst_stays_unmarked(void **state) {
    (void)state;
    assert_survives(load_text("[type a]\nburst = 5000\n[type b]\nrate = 60\nlifetime = 1\n"));
}

static void the_csv_is_a_row_a_line_without_formulas(void **state) {
    (void)state;
    sc_trace trace = odd_trace();
    size_t size;
    char *csv = written(sc_write_event_log, &trace, &size);
    assert_non_null(strstr(csv, "\n-4,spawn,'=1+1,0,1,0,"));
    assert_non_null(strstr(csv, ",two%0D%0Alines,"));
    assert_non_null(strstr(csv, ",50%,"));
    for (const char *at = strchr(csv, ','); at != NULL; at = strchr(at + 1, ',')) {
        assert_null(strchr("=+-@", at[1]));
    }
    free(csv);
    sc_trace_free(&trace);
}

static void opens_the_frozen_log(void **state) {
    (void)state;
    sc_trace trace = load_data_file("formats/event-log-v1.csv");
    assert_true(trace.outline.first_frame == 10 && trace.outline.frame_count == 6 &&
                trace.frame_start[2] == 2);
    assert_true(trace.outline.frame_seconds == 1.0 / 30 && trace.outline.thread_count == 2 &&
                trace.outline.lower_bound);
    assert_string_equal(trace.outline.types[0].site, "make, game.c:7");
    assert_true(trace.outline.types[1].cap == 8 && trace.outline.types[1].cost_ns == 1500.5);
    assert_int_equal(trace.outline.types[1].traits, SC_TRAIT_STABLE | SC_TRAIT_ENTITY);
    assert_int_equal(count_markers(&trace, SC_MARKER_BULK_RETURN), 1);
    assert_true(has_note(&trace, "Frozen; every"));
    assert_types(trace, "=idle 8 0 0 0;bullet 48 2 2 2;");
}

static void opens_the_frozen_files_that_say_what_happens_at_a_cap(void **state) {
    (void)state;
    static const char *const files[] = {"formats/event-log-v2.csv", "formats/trace-v3.pbt"};
    for (size_t i = 0; i < SC_COUNT(files); i++) {
        sc_trace trace = load_data_file(files[i]);
        assert_int_equal(trace.outline.types[0].traits, SC_TRAIT_REPLACES_OLDEST);
        assert_int_equal(trace.outline.types[1].traits, SC_TRAIT_STABLE | SC_TRAIT_SKIPS_AT_CAP);
        assert_types(trace, "decal 64 2 1 1;item 128 1 0 1;");
    }
}

static void an_edited_log_loses_its_markers_and_says_so(void **state) {
    (void)state;
    sc_trace trace = load_data_file("formats/scenario-v1.ini");
    size_t size;
    char *csv = written(sc_write_event_log, &trace, &size);
    sc_trace_free(&trace);
    trace = load_bytes(csv, strchr(csv + size / 2, '\n') + 1 - csv, (sc_load_options){0});
    assert_true(has_note(&trace, "markers were left out"));
    assert_int_equal(count_markers(&trace, SC_MARKER_WAVE), 0);
    assert_int_equal(trace.outline.types[0].cap, 40);
    sc_trace_free(&trace);
    free(csv);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(genres_and_files_survive),
        cmocka_unit_test(odd_names_and_empty_frames_survive),
        cmocka_unit_test(an_unmarked_opening_burst_stays_unmarked),
        cmocka_unit_test(the_csv_is_a_row_a_line_without_formulas),
        cmocka_unit_test(opens_the_frozen_log),
        cmocka_unit_test(opens_the_frozen_files_that_say_what_happens_at_a_cap),
        cmocka_unit_test(an_edited_log_loses_its_markers_and_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
