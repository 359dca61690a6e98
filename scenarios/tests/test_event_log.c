#include "loading_help.h"

#define HEADER "frame,op,type,id,size\n"

static void reads_the_sample(void **state) {
    (void)state;
    sc_trace trace = load_data_file("inputs/events.csv");
    assert_int_equal(trace.outline.first_frame, 100);
    assert_int_equal(trace.outline.frame_count, 8);
    assert_int_equal(trace.outline.note_count, 0);
    assert_true(trace.outline.frame_seconds == 1.0 / 60);
    assert_types(trace, "bullet 48 5 4 4;enemy 192 2 1 2;spark 32 1 1 1;");
}

static void every_spelling_gives_the_same_trace(void **state) {
    (void)state;
    static const char *const logs[] = {
        "frame;op;type;id;size\r\n7;spawn;a;x;48\r\n9;despawn;a;x;48\r\n",
        "frame\top\ttype\tid\tsize\r7\tGET\ta\tx\t48\r9\tReturn\ta\tx\t\r",
        "\xEF\xBB\xBF"
        "Size (bytes), ID ,Type,Extra,Op,FRAME\n48, x , a ,\"1,5\",alloc,7\n0,x,a,,free,9",
        "My game, run 3\nTime,12:30\n\n" HEADER "\n7,create,a,x,48\n,,,,\n  \n9,destroy,a,x\n\n",
        "sep=;\nframe;op;type;id;size;\n7,0;spawn;a;x;48,0;\n9E+00;despawn;a;x;4.8e1;\n",
        "\"frame\",\"op\",\"type\",\"id\",\"size\"\n\"7\",\"spawn\",\"a\",\"x\",\"48\"\n"
        "\"9\", \"despawn\", \"a\", \"x\", \"48\"",
        "```\n" HEADER "7,spawn,a,x,48\n# a remark, of two parts\n" HEADER "9,despawn,a,x,48\n```",
        "frame,op,type,id,size,note\n7,spawn,a,x,48,\"two\nlines\"\n9,despawn,a,x,48,5\" shell\n",
        "time_s;op;type;id;size\n0,117;spawn;a;x;48\n0,150;despawn;a;x;48\n",
        "Time (ms),event,class,address,bytes\n117,new,a,0x10,48\n150,delete,a,0x10,\n",
        "timestamp,op,type,id,size\n0:00:00.117,spawn,a,x,48\n00:00.150,despawn,a,x,48\n",
        "time,frame,op,type,id,size\n5,7,spawn,a,x,48\n1,9,despawn,a,x,48\n"};
    sc_trace expected = load_text(HEADER "7,spawn,a,x,48\n9,despawn,a,x,48\n");
    for (size_t i = 0; i < SC_COUNT(logs); i++) {
        sc_trace trace = load_text(logs[i]);
        assert_same_trace(&trace, &expected);
        sc_trace_free(&trace);
    }
    sc_trace_free(&expected);
}

static void ids_are_text_within_their_type(void **state) {
    (void)state;
    assert_types(load_text(HEADER "0,spawn,a,1,8\n0,spawn,a,01,8\n0,spawn,b,1,8\n"
                                  "0,despawn,a,1,8\n0,spawn,a,1,8\n"),
                 "a 8 3 1 2;b 8 1 0 1;");
    assert_types(
        load_text("type,frame,op,id\n#1,0,spawn,x\n\"a,\"\"b\",0,spawn,x\nM\xFCnze,0,get,x\n"),
        "#1 64 1 0 1;a,\"b 64 1 0 1;M\xC3\xBCnze 64 1 0 1;");
}

static void a_thread_saved_with_a_point_is_the_same_thread(void **state) {
    (void)state;
    sc_trace trace = load_text("frame,op,type,id,thread\n0,spawn,a,x,1\n0,spawn,b,x,1.5\n"
                               "1,despawn,a,x,1.0\n");
    assert_int_equal(trace.outline.thread_count, 2);
    assert_int_equal(trace.events[2].thread, trace.events[0].thread);
    sc_trace_free(&trace);
}

static void names_that_look_alike_are_noted(void **state) {
    (void)state;
    static const char *const logs[] = {HEADER "0,spawn,\xC3\xA9,1,8\n0,spawn,e\xCC\x81,2,8\n",
                                       HEADER "0,spawn,\xC3\xA9,1,8\n0,spawn,\xC3\x89,2,8\n",
                                       HEADER "0,spawn,a,1,8\n0,spawn,\xEF\xBD\x81,2,8\n",
                                       HEADER "0,spawn,a,1,8\n0,spawn,A.,2,8\n"};
    for (size_t i = 0; i < SC_COUNT(logs); i++) {
        sc_trace trace = load_text(logs[i]);
        assert_true(has_note(&trace, "counted as different types"));
        sc_trace_free(&trace);
    }
}

static void frames_start_anywhere(void **state) {
    (void)state;
    sc_trace trace = load_text(HEADER "-2,spawn,a,1,8\n1,spawn,a,2,8\n");
    assert_true(trace.outline.first_frame == -2 && trace.outline.frame_count == 4);
    sc_trace_free(&trace);
    trace = load_text(HEADER "9007199254740993,spawn,a,1,8\n9007199254740994,spawn,a,2,8\n");
    assert_true(trace.outline.first_frame == 9007199254740993 && trace.outline.frame_count == 2);
    sc_trace_free(&trace);
    const char *dated = "time,op,type,id\n2024-02-29T23:59:59.5Z,spawn,a,1\n"
                        "2024-03-01 00:00:01,spawn,a,2\n";
    trace = load_bytes(dated, strlen(dated), (sc_load_options){.fps = 10, .default_size = 5});
    assert_true(trace.outline.frame_count == 16 && trace.outline.frame_seconds == 0.1);
    assert_types(trace, "a 5 2 0 2;");
}

static void threads_show_which_types_cross(void **state) {
    (void)state;
    sc_trace trace = load_text("frame,op,type,id,thread\n0,spawn,a,1,main\n0,spawn,b,1,audio\n"
                               "1,despawn,a,1,audio\n1,despawn,b,1,audio\n");
    assert_int_equal(trace.outline.thread_count, 2);
    assert_int_equal(trace.outline.types[0].traits,
                     SC_TRAIT_CROSSES_THREADS | SC_TRAIT_SIZE_ASSUMED);
    assert_int_equal(trace.outline.types[1].traits, SC_TRAIT_SIZE_ASSUMED);
    sc_trace_free(&trace);
}

static void assumptions_get_a_note(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {HEADER "0,despawn,a,9,8\n0,spawn,a,1,8\n1,despawn,b,1,8\n",
         "Skipped 2 despawns of unknown ids, the first on line 2", "a 8 1 0 1;"},
        {HEADER "0,spawn,a,1,8\n0,spawn,a,2,24\n0,spawn,a,3,\n", "'a' on line 3", "a 24 3 0 3;"},
        {HEADER "0,spawn,a,1,\n", "default of 64 bytes", "a 64 1 0 1;"},
        {HEADER "0,spawn,a,1,8\n0,spawn,A,1,8\n", "'a' and 'A'", "a 8 1 0 1;A 8 1 0 1;"},
        {"time,op,type,id,size\n16.7,spawn,a,1,8\n", "read as seconds", "a 8 1 0 1;"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        sc_trace trace = load_text(cases[i][0]);
        assert_true(has_note(&trace, cases[i][1]));
        assert_types(trace, cases[i][2]);
    }
}

static void a_last_row_cut_anywhere_is_skipped(void **state) {
    (void)state;
    static const char *const logs[] = {
        "frame,op,type,id,size\n10,spawn,bullet,1,128\n11,spawn,bullet,2,128",
        "size,frame,op,id,type\n128,10,spawn,1,bullet\n128,11,spawn,2,bullet",
        "size,frame,id,type,op\n128,10,1,bullet,spawn\n128,11,2,bullet,spawn",
        "size,op,id,type,frame\n128,spawn,1,bullet,10\n128,spawn,2,bullet,11",
        "frame,op,type,id,size,thread\n10,spawn,bullet,1,128,main\n11,spawn,\"bullet\",2,128,main"};
    for (size_t i = 0; i < SC_COUNT(logs); i++) {
        assert_types(load_text(logs[i]), "bullet 128 2 0 2;");
        for (size_t size = strrchr(logs[i], '\n') - logs[i] + 2; size < strlen(logs[i]); size++) {
            sc_trace trace = load_bytes(logs[i], size, (sc_load_options){0});
            if (!has_note(&trace, "Skipped 1 incomplete row")) {
                fail_msg("no note for %.*s", (int)size, logs[i]);
            }
            assert_types(trace, "bullet 128 1 0 1;");
        }
    }
}

static void faults_name_their_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "in.csv: the file is empty"},
        {"0,spawn,a,1\n", "no known format"},
        {HEADER, "the log has no spawns"},
        {"title\nframe,op,id\n0,spawn,1\n", "in.csv:2: the header has no 'type'"},
        {"op,type,id\nspawn,a,1\n", "in.csv:1: the header has no 'frame'"},
        {"frame,op,type,id,ID\n", "both 'id' and 'ID'"},
        {HEADER "0,spawn,a,1,8\n\n1,spawn,a,1,8",
         "in.csv:4: a second spawn of type 'a' with id '1'"},
        {HEADER "5,spawn,a,1,8\r\n4,spawn,a,2,8\r\n", "in.csv:3: the frame 4 goes backwards"},
        {HEADER "0,spawn,a,1,-8", "in.csv:2: the size '-8' is negative"},
        {HEADER "0,spawn,a,1,0\n", "is zero"},
        {HEADER "0,spawn,a,1,1.024\n", "could be thousands"},
        {HEADER "0,spawn,a,1,4294967296\n", "limit of 4 GiB"},
        {HEADER "0,spawn,a,1,48,5\n", "in.csv:2: the row has 6 values"},
        {HEADER "0,spawn\n1,spawn,a,1,8\n", "in.csv:2: the row has no type"},
        {HEADER "0,move,a,1,8\n", "the op 'move'"},
        {HEADER "0.5,spawn,a,1,8\n", "'0.5' is not a whole number"},
        {HEADER "nan,spawn,a,1,8\n", "'nan' is not a whole number"},
        {HEADER "99999999999999999999,spawn,a,1,8\n", "too large"},
        {HEADER "0,spawn,a,1,8\n4000000000,spawn,a,2,8\n", "in.csv:3: at the frame 4000000000"},
        {HEADER "0,spawn,\"a,1,8\n1,spawn,b,1,8\n", "in.csv:2: a quote opens here"},
        {HEADER "0,spawn,\"a,1,8\n1,spawn,\"b\",1,8\n", "in.csv:2: a quote opens here"},
        {HEADER "0,spawn,a,1,4e9\n0,spawn,a,2,4e9\n0,spawn,a,3,4e9\n0,spawn,a,4,4e9\n"
                "0,spawn,a,5,4e9\n",
         "in.csv:6: with 'a', the live objects pass"},
        {"frame,op,type,id,poolbench\n0,spawn,a,1,log|version=3\n", "version 3, newer"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void lines_have_a_limit(void **state) {
    (void)state;
    char *log = malloc(SC_MAX_LINE_BYTES + 100);
    char *id = stpcpy(log, "frame,op,type,id\n0,spawn,a,");
    memset(id, 'x', SC_MAX_LINE_BYTES);
    assert_types(load_bytes(log, 2 << 20, (sc_load_options){0}), "a 64 1 0 1;");
    assert_bytes_refused(log, id - log + SC_MAX_LINE_BYTES, "in.csv:2: a line is longer");
    free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_sample),
        cmocka_unit_test(every_spelling_gives_the_same_trace),
        cmocka_unit_test(ids_are_text_within_their_type),
        cmocka_unit_test(a_thread_saved_with_a_point_is_the_same_thread),
        cmocka_unit_test(names_that_look_alike_are_noted),
        cmocka_unit_test(frames_start_anywhere),
        cmocka_unit_test(threads_show_which_types_cross),
        cmocka_unit_test(assumptions_get_a_note),
        cmocka_unit_test(a_last_row_cut_anywhere_is_skipped),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(lines_have_a_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
