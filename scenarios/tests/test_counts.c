#include "loading_help.h"

static void reads_the_samples(void **state) {
    (void)state;
    sc_trace trace = load_data_file("inputs/counts.csv");
    assert_true(trace.outline.lower_bound && has_note(&trace, "lower bounds"));
    assert_int_equal(trace.outline.frame_count, 5);
    assert_types(trace, "bullet 64 105 30 90;enemy 64 3 2 3;");

    trace = load_data_file("inputs/unreal-profile.csv");
    assert_true(trace.outline.lower_bound);
    assert_int_equal(trace.outline.frame_count, 4);
    assert_int_equal(trace.outline.types[1].origin, SC_ORIGIN_ENGINE);
    assert_types(trace, "Projectile 64 30 10 30;Grunt 64 12 3 12;");
}

static void other_columns_and_gaps_get_a_note(void **state) {
    (void)state;
    sc_trace trace = load_text("Time,12:30\n\nlevel;Frame;a;Total;fps\ncave;4;3;3;59,5\n"
                               "cave;6;;3;60\ncave;7;1,0;1;60\ncave;8");
    assert_true(has_note(&trace, "Read as live counts: 'a'. Left out: 'level', 'Total', 'fps'."));
    assert_true(has_note(&trace, "no change: 1"));
    assert_true(has_note(&trace, "middle of line 7"));
    assert_true(trace.outline.first_frame == 4 && trace.outline.frame_count == 4);
    assert_types(trace, "a 64 3 2 3;");
}

static void the_oldest_leaves_first(void **state) {
    (void)state;
    sc_trace trace = load_text("time,a\n0,2\n0.5,1\n");
    assert_int_equal(trace.outline.frame_count, 31);
    assert_true(trace.events[2].despawn && trace.events[2].slot == 0);
    sc_trace_free(&trace);
}

static void unreal_columns_are_named_at_the_end(void **state) {
    (void)state;
    assert_types(load_text("EVENTS,FrameTime\n,16.6\n[Boss],17.5,0.25,7\n,16.1,0.5,2\n"
                           "EVENTS,FrameTime,GPU,ActorCount/A\n[HasHeaderRowAtEnd],1\n"),
                 "A 64 7 5 7;");
    sc_trace trace = load_text("EVENTS,ActorCount/A\n,4\n,6,9\n,1");
    assert_true(has_note(&trace, "closing header is missing"));
    assert_types(trace, "A 64 6 0 6;");
}

static void faults_name_their_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"frame,a\n0,1\n1,-1\n", "in.csv:3: the live count '-1' of 'a' is negative"},
        {"frame,a\n0,1.5\n", "not a whole number"},
        {"frame,a\n0,1\n1,n/a\n", "in.csv:3: the live count 'n/a'"},
        {"frame,a\n0,n/a\n1,1\n", "in.csv:3: the column 'a' has a number here"},
        {"frame,a\n0,1\n1,9000000000\n",
         "in.csv:3: the live count '9000000000' of 'a' passes the limit"},
        {"frame,a,a\n0,1,2\n", "two types are named 'a'"},
        {"frame,a\n0,0\n", "no live count above zero"},
        {"frame,type,count\n0,a,1\n", "in.csv:1: the header has 'type'"},
        {"frame,thing,count\n0,a,1\n0,b,2\n", "in.csv:3: a second row for frame 0"},
        {"EVENTS,FrameTime\n,16.6\n", "csv.RecordActorCounts"},
        {"EVENTS,x\n,1\n,1,-2\nEVENTS,x,ActorCount/A\n",
         "in.csv:3: the live count '-2' of 'A' is negative"},
        {"EVENTS,x,ActorCount/A\n,1,2\nEVENTS,x,ActorCount/B\n", "disagree on column 3"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_the_samples),
                                       cmocka_unit_test(other_columns_and_gaps_get_a_note),
                                       cmocka_unit_test(the_oldest_leaves_first),
                                       cmocka_unit_test(unreal_columns_are_named_at_the_end),
                                       cmocka_unit_test(faults_name_their_line_and_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
