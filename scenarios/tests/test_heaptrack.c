#include "genre_facts.h"
#include "memory_file.h"

#include <string.h>

/* main calls spawn, with push inlined into it, and that calls operator new. */
#define INTERPRETED                                                                                \
    "v 10400 3\nX ./game --title two\nlines\nI 1000 5e26b9\n"                                      \
    "s 9 /opt/game\ns 4 main\ns 6 game.c\ns 10 Gun::spawn(bool)\n"                                 \
    "s 1b operator new(unsigned long)\ns 1f std::list<int>::push(int const)\n"                     \
    "i 1000 1 2 3 a\ni 2000 1 6 0 0 4 3 14\ni 3000 1 5\ni 4000 1\n"                                \
    "t 1 0\nt 2 1\nt 3 2\nt 4 1\na 30 3\na 0 4\n"

#define RAW                                                                                        \
    "v 10400 3\nx c /opt/my game\nm 1 -\nm 1 x 5000 0 100 1000 200\n"                              \
    "m e /lib/libc.so.6 9000 0 800\nt 6010 0\nt 9020 1\n"

static sc_trace load_text(const char *text) {
    return must_load_memory(text, strlen(text));
}

static void assert_counts(const sc_type *type, uint32_t size, uint64_t spawns, uint64_t despawns,
                          uint32_t peak_live) {
    assert_int_equal(type->origin, SC_ORIGIN_CALL_SITE);
    assert_int_equal(type->size, size);
    assert_int_equal(type->spawns, spawns);
    assert_int_equal(type->despawns, despawns);
    assert_int_equal(type->peak_live, peak_live);
}

static void reads_the_interpreted_form(void **state) {
    (void)state;
    sc_trace trace = load_text(INTERPRETED "+ 0\n+ 0\n- 0\n+ 1\n- 1\n- 1\nc a\nR 5\n\n# ips: 4\n");
    assert_int_equal(trace.outline.type_count, 2);
    assert_counts(type_named(&trace, "Gun::spawn"), 48, 2, 1, 2);
    assert_string_equal(type_named(&trace, "Gun::spawn")->site, "Gun::spawn at game.c:20");
    assert_counts(type_named(&trace, "game@0x4000"), 1, 1, 1, 1);
    assert_int_equal(trace.events[2].slot, trace.events[1].slot);
    assert_true(notes_mention(&trace, "lifetimes are approximate, taking the newest"));
    assert_true(notes_mention(&trace, "not seen allocated are left out: 1."));
    assert_false(notes_mention(&trace, "cut off"));
    sc_trace_free(&trace);
}

/* heaptrack leaves the escapes of Rust's older symbols, and its newer ones as they are. */
static void names_a_rust_games_own_functions(void **state) {
    (void)state;
    static const char *const texts[] = {
        "/opt/game",
        "_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$core..clone..Clone$GT$::clone::h00112233445566ff",
        "_$LT$r..Gun$u20$as$u20$r..Tick$GT$::tick::h1e3119a5e06adc8e",
        "_RNvXs_Cs6GmmlP4bgsG_1rINtNtCslNYArtu3iFV_5alloc3vec3VecNtB4_3GunENtB4_4Tick4tick"};
    sc_string file = {0};
    sc_append(&file, "v 10400 3\n");
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        sc_append(&file, "s %zx %s\n", strlen(texts[i]), texts[i]);
    }
    sc_append(&file, "i 10 1 2\ni 20 1 3\ni 30 1 4\nt 2 0\nt 1 1\nt 3 0\nt 1 3\na 8 2\na 8 4\n"
                     "+ 0\n+ 0\n+ 1\nc a\n");
    sc_trace trace = load_text(file.text);
    assert_counts(type_named(&trace, "r::Gun::tick"), 8, 2, 0, 2);
    assert_counts(type_named(&trace, "alloc::vec::Vec::tick"), 8, 1, 0, 1);
    sc_trace_free(&trace);
    sc_string_free(&file);
}

static void reads_the_raw_form(void **state) {
    (void)state;
    sc_trace trace = load_text(RAW "+ 20 2 a0\n+ 20 1 b0\n- a0\n- f0\n+ 20 2 b0\n- b");
    assert_int_equal(trace.outline.type_count, 1);
    assert_counts(type_named(&trace, "my game+0x1010"), 32, 3, 2, 2);
    assert_int_equal(trace.events[2].slot, trace.events[0].slot);
    assert_true(notes_mention(&trace, "cut off"));
    sc_trace_free(&trace);
}

static void reads_format_two(void **state) {
    (void)state;
    sc_trace trace = load_text("v 10200 2\r\ns game\r\ns make it\r\ni 10 1 2\r\nt 1 0\r\n"
                               "a 8 1\r\n+ 0\r\n");
    assert_counts(&trace.outline.types[0], 8, 1, 0, 1);
    sc_trace_free(&trace);
}

/* Otherwise frames would hold one tick of heaptrack's clock and two by turns. */
static void spreads_events_between_clock_readings(void **state) {
    (void)state;
    char text[8192] = INTERPRETED;
    for (int tick = 1; tick <= 20; tick++) {
        for (int i = 0; i < 30; i++) {
            snprintf(text + strlen(text), sizeof text - strlen(text), "+ 0\n- 0\n");
        }
        snprintf(text + strlen(text), sizeof text - strlen(text), "c %x\n", tick * 10);
    }
    sc_trace trace = load_text(text);
    assert_int_equal(trace.outline.frame_count, 12);
    for (uint32_t frame = 0; frame < trace.outline.frame_count; frame++) {
        assert_between(spawns_in_frame(&trace, frame, 0), 49, 51);
    }
    sc_trace_free(&trace);
}

static void names_the_line_and_cause_of_a_fault(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"v 20000 4\n", ":1: this poolbench reads heaptrack's formats 2 and 3"},
        {"v 10400 3\nc 5\n", "no allocations"},
        {RAW "+ 20 3 a0\n", ":8: it refers to something"},
        {RAW "+ 2g 1 a0\n", ":8: a field is not a hexadecimal"},
        {RAW "+ 20 1\n", ":8: a field is missing"},
        {RAW "a 20 1\n", ":8: lines of the raw and the interpreted"},
        {RAW "v 10400 3\n", ":8: a second heaptrack file"},
        {RAW "hello\n", ":8: this is not a line"},
        {INTERPRETED "+ 2\n", "it refers to something"},
        {INTERPRETED "t 1 5\n", "it refers to something"},
        {INTERPRETED "t 0 1\n", "a stack has no address"},
        {INTERPRETED "s ff short\n", "shorter than its stated length"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_memory_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_interpreted_form),
        cmocka_unit_test(names_a_rust_games_own_functions),
        cmocka_unit_test(reads_the_raw_form),
        cmocka_unit_test(reads_format_two),
        cmocka_unit_test(spreads_events_between_clock_readings),
        cmocka_unit_test(names_the_line_and_cause_of_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
