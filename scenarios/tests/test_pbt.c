#include "genre_facts.h"
#include "memory_file.h"
#include "pbt/encoder.h"

#include <scenarios/builder.h>
#include <scenarios/pbt.h>

#include <stdlib.h>
#include <string.h>

typedef struct bytes {
    char *data;
    size_t length;
} bytes;

static bytes encode(const sc_trace *trace) {
    bytes file;
    FILE *stream = open_memstream(&file.data, &file.length);
    sc_error error;
    assert_true(sc_pbt_write(trace, stream, &error));
    fclose(stream);
    return file;
}

/* Every field has a value that is not its default. formats/trace-v1.pbt holds this trace. */
static sc_trace every_field(void) {
    sc_builder *builder = sc_builder_create("sample", 1.0 / 144);
    sc_builder_outline(builder)->first_frame = -7;
    sc_builder_outline(builder)->lower_bound = true;
    sc_builder_outline(builder)->thread_count = 5;
    sc_builder_note(builder, "100%% \"noted\"");
    sc_builder_add_type(builder, &(sc_type){.name = "never spawned", .size = 1});
    uint32_t type = sc_builder_add_type(builder, &(sc_type){.name = "Drache, gro\xc3\x9f",
                                                            .site = "hatch at egg.c:3",
                                                            .size = 70000,
                                                            .prewarm = 2,
                                                            .cap = 9,
                                                            .traits = SC_TRAIT_STABLE,
                                                            .origin = SC_ORIGIN_ENGINE,
                                                            .cost_ns = 0.1});
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 2});
    sc_builder_mark(builder,
                    (sc_marker){.kind = SC_MARKER_WAVE, .frames = 3, .type = type, .count = 4});
    uint32_t first = sc_builder_spawn(builder, type, 0);
    uint32_t second = sc_builder_spawn(builder, type, 1);
    sc_builder_advance(builder, 3);
    sc_builder_despawn(builder, type, first, 3);
    sc_builder_spawn(builder, type, 0);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_BULK_RETURN, .type = type, .count = 1});
    sc_builder_despawn(builder, type, second, 1);
    sc_builder_advance(builder, 2);
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

static void assert_same_type(const sc_type *a, const sc_type *b) {
    assert_string_equal(a->name, b->name);
    assert_string_equal(a->site ? a->site : "(none)", b->site ? b->site : "(none)");
    assert_true(a->size == b->size && a->prewarm == b->prewarm && a->cap == b->cap);
    assert_true(a->traits == b->traits && a->origin == b->origin && a->cost_ns == b->cost_ns);
    assert_true(a->spawns == b->spawns && a->despawns == b->despawns);
    assert_int_equal(a->peak_live, b->peak_live);
}

static void assert_same_trace(const sc_trace *a, const sc_trace *b) {
    assert_true(a->outline.frame_seconds == b->outline.frame_seconds &&
                a->outline.first_frame == b->outline.first_frame);
    assert_true(a->outline.parallel == b->outline.parallel &&
                a->outline.lower_bound == b->outline.lower_bound);
    assert_int_equal(a->outline.thread_count, b->outline.thread_count);
    assert_int_equal(a->outline.type_count, b->outline.type_count);
    for (uint32_t i = 0; i < a->outline.type_count; i++) {
        assert_same_type(&a->outline.types[i], &b->outline.types[i]);
    }
    assert_int_equal(a->event_count, b->event_count);
    assert_memory_equal(a->events, b->events, a->event_count * sizeof *a->events);
    assert_int_equal(a->outline.frame_count, b->outline.frame_count);
    assert_memory_equal(a->frame_start, b->frame_start,
                        (a->outline.frame_count + 1) * sizeof(uint32_t));
    assert_int_equal(a->outline.marker_count, b->outline.marker_count);
    assert_memory_equal(a->outline.markers, b->outline.markers,
                        a->outline.marker_count * sizeof *a->outline.markers);
    assert_int_equal(a->outline.note_count, b->outline.note_count);
    for (uint32_t i = 0; i < a->outline.note_count; i++) {
        assert_string_equal(a->outline.notes[i], b->outline.notes[i]);
    }
}

/* Frees the trace, and gives its bytes for each event. */
static double round_trip(sc_trace trace) {
    bytes file = encode(&trace);
    sc_trace read = must_load_memory(file.data, file.length);
    assert_same_trace(&trace, &read);
    double bytes_per_event = (double)file.length / trace.event_count;
    sc_trace_free(&read);
    sc_trace_free(&trace);
    free(file.data);
    return bytes_per_event;
}

/* The hardest case: any of many types, and any of many live objects next to go. */
static sc_trace random_churn(void) {
    enum {
        TYPES = 200,
        LIVE = 50000,
        FRAMES = 200,
        CHURN = 1000
    };
    static sc_event live[LIVE];
    sc_builder *builder = sc_builder_create("churn", 0.01);
    for (int i = 0; i < TYPES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        sc_builder_add_type(builder, &(sc_type){.name = name, .size = 8});
    }
    uint64_t random = 1;
    for (uint32_t i = 0; i < LIVE + FRAMES * CHURN; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        sc_event *object = &live[i < LIVE ? i : (random >> 33) % LIVE];
        if (i >= LIVE) {
            sc_builder_advance(builder, i % CHURN == 0);
            sc_builder_despawn(builder, object->type, object->slot, 0);
        }
        object->type = (uint16_t)((random >> 20) % TYPES);
        object->slot = sc_builder_spawn(builder, object->type, 0);
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

static void keeps_every_field(void **state) {
    (void)state;
    round_trip(every_field());
}

static void keeps_workloads_in_under_four_bytes_an_event(void **state) {
    (void)state;
    for (size_t i = 0; i < sc_genre_count(); i++) {
        assert_between(round_trip(simulate_genre(sc_genre_at(i)->name, 1, 20, 1)), 0, 4);
    }
    assert_between(round_trip(random_churn()), 1, 4);
}

static void opens_the_first_version(void **state) {
    (void)state;
    sc_trace expected = every_field();
    sc_trace read = must_load_sample("formats/trace-v1.pbt");
    assert_same_trace(&expected, &read);
    sc_trace_free(&expected);
    sc_trace_free(&read);
}

static void reads_a_cut_file_up_to_its_last_part(void **state) {
    (void)state;
    sc_trace whole = random_churn();
    bytes file = encode(&whole);
    uint32_t events = 0;
    for (size_t length = file.length / 3; length < file.length; length += file.length / 4) {
        sc_trace cut = must_load_memory(file.data, length);
        assert_true(notes_mention(&cut, "cut off"));
        assert_true(cut.event_count > events && cut.event_count < whole.event_count);
        assert_memory_equal(cut.events, whole.events, cut.event_count * sizeof *cut.events);
        events = cut.event_count;
        sc_trace_free(&cut);
    }
    /* As after a power cut. */
    memset(file.data + file.length / 2, 0, file.length - file.length / 2);
    file.data = realloc(file.data, file.length + 100);
    memset(file.data + file.length, 0, 100);
    sc_trace cut = must_load_memory(file.data, file.length + 100);
    assert_true(notes_mention(&cut, "cut off"));
    sc_trace_free(&cut);
    sc_trace_free(&whole);
    free(file.data);
}

static void refuses_any_changed_byte_and_any_cut_in_the_first_part(void **state) {
    (void)state;
    sc_trace trace = every_field();
    bytes file = encode(&trace);
    for (size_t at = 4; at < file.length; at++) {
        assert_memory_refused(file.data, at, "cut off");
        file.data[at] ^= 0x10;
        bool in_version = at >= SC_PBT_MAGIC_BYTES && at < SC_PBT_FILE_HEADER_BYTES;
        assert_memory_refused(file.data, file.length, in_version ? "newer poolbench" : "damaged");
        file.data[at] ^= 0x10;
    }
    assert_memory_refused(file.data, file.length + 1, "more data follows");
    sc_trace_free(&trace);
    free(file.data);
}

/* Well-formed parts that hold a trace with one type, or a recording, and then `numbers`. */
static void assert_records_refused(bool recording, const uint64_t *numbers, size_t count,
                                   const char *cause) {
    bytes file;
    FILE *stream = open_memstream(&file.data, &file.length);
    sc_pbt_encoder out;
    sc_pbt_encoder_start(&out, stream, 1);
    sc_pbt_begin(&out, SC_PBT_OTHER, recording ? SC_PBT_RECORDING : SC_PBT_TRACE);
    if (!recording) {
        sc_pbt_put_real(&out, 0.01);
        const uint64_t rest[] = {0, 1, 0, SC_PBT_TYPE << 2 | 3, 'a', 0, 0, 8, 0, 0, 0, 0, 0};
        for (size_t i = 0; i < sizeof rest / sizeof *rest; i++) {
            sc_pbt_put(&out, rest[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        sc_pbt_put(&out, numbers[i]);
    }
    sc_error error;
    assert_true(sc_pbt_encoder_finish(&out, &error));
    fclose(stream);
    assert_memory_refused(file.data, file.length, cause);
    free(file.data);
}

#define REFUSED(recording, cause, ...)                                                             \
    assert_records_refused(recording, (uint64_t[]){__VA_ARGS__},                                   \
                           sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), cause)
#define OP(op, value) ((value) << SC_PBT_OP_BITS | SC_PBT_##op)
#define RECORD(name) OP(OTHER, SC_PBT_##name)

static void refuses_records_that_make_no_sense(void **state) {
    (void)state;
    REFUSED(false, "unknown type", OP(SPAWN, 1));
    REFUSED(false, "not live", OP(DESPAWN, 0));
    REFUSED(false, "not live", OP(SPAWN, 0), OP(DESPAWN, 0), OP(SPAWN, 0), OP(DESPAWN, 1));
    REFUSED(false, "unknown thread", OP(THREAD, 1));
    REFUSED(false, "unknown kind", RECORD(CLOCK), 1);
    REFUSED(false, "does not end", RECORD(NOTE), 'a');
    REFUSED(false, "does not fit", RECORD(MARKER), SC_MARKER_BULK_RETURN, 0, 0, 0, 5, 0);
    REFUSED(true, "before any process", OP(SPAWN, 0), 8);
    REFUSED(true, "out of range", RECORD(LOCATION), 0, 0);
    REFUSED(true, "out of range", RECORD(STACK), 1, 0);
    REFUSED(true, "out of range", RECORD(SOURCE), 0, 0);
    REFUSED(true, "does not exist", RECORD(PROCESS), 0, OP(SPAWN, 0), 8);
    REFUSED(true, "no allocations", RECORD(PROCESS), 0);
    REFUSED(true, "freed twice", RECORD(PROCESS), 0, RECORD(STACK), 0, OP(SPAWN, 0), 8,
            OP(DESPAWN, 0), OP(DESPAWN, 0));
}

static void reports_a_full_disk(void **state) {
    (void)state;
    sc_trace trace = every_field();
    FILE *full = fopen("/dev/full", "wb");
    assert_non_null(full);
    sc_error error;
    assert_false(sc_pbt_write(&trace, full, &error));
    assert_non_null(strstr(error.message, "No space"));
    fclose(full);
    sc_trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_every_field),
        cmocka_unit_test(keeps_workloads_in_under_four_bytes_an_event),
        cmocka_unit_test(opens_the_first_version),
        cmocka_unit_test(reads_a_cut_file_up_to_its_last_part),
        cmocka_unit_test(refuses_any_changed_byte_and_any_cut_in_the_first_part),
        cmocka_unit_test(refuses_records_that_make_no_sense),
        cmocka_unit_test(reports_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
