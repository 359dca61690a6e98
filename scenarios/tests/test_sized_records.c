/* The records of .pbt version 3: what a reader skips, and what it refuses. */
#include "genre_facts.h"
#include "memory_file.h"

#include "pbt/encoder.h"

#include <scenarios/coverage.h>
#include <scenarios/limits.h>

#include <stdlib.h>

typedef struct made_file {
    char *bytes;
    size_t length;
    FILE *stream;
    sc_pbt_encoder out;
} made_file;

/* With one process, and the empty stack as stack 0. */
static sc_pbt_encoder *start(made_file *file) {
    file->stream = open_memstream(&file->bytes, &file->length);
    sc_pbt_encoder *out = &file->out;
    sc_pbt_encoder_start(out, file->stream, 1);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_RECORDING);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_STACK);
    sc_pbt_put(out, 0);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_PROCESS);
    sc_pbt_put_text(out, "game");
    return out;
}

static void spawn(sc_pbt_encoder *out, uint32_t stack, uint64_t bytes) {
    sc_pbt_begin(out, SC_PBT_SPAWN, stack);
    sc_pbt_put(out, bytes);
}

static void finish(made_file *file) {
    sc_error error;
    assert_true(sc_pbt_encoder_finish(&file->out, &error));
    fclose(file->stream);
}

static sc_trace load(made_file *file) {
    finish(file);
    sc_trace trace = must_load_memory(file->bytes, file->length);
    free(file->bytes);
    return trace;
}

static void assert_refused(made_file *file, const char *cause) {
    spawn(&file->out, 0, 16);
    finish(file);
    assert_memory_refused(file->bytes, file->length, cause);
    free(file->bytes);
}

static void skips_what_a_later_release_adds(void **state) {
    (void)state;
    made_file file;
    sc_pbt_encoder *out = start(&file);
    SC_PBT_WRITE(out, (sc_pbt_record)60, "unknown", 1, UINT64_MAX);
    SC_PBT_WRITE(out, SC_PBT_RUNTIME, "one more field", SC_RUNTIME_LUAJIT, 300);
    SC_PBT_WRITE(out, SC_PBT_RUNTIME, NULL, 99);
    SC_PBT_WRITE(out, SC_PBT_ENDING, NULL, 1, 99, 0);
    SC_PBT_WRITE(out, SC_PBT_HEAP, "new kind", 99);
    SC_PBT_WRITE(out, SC_PBT_TYPED_STACK, "Thing", 0, 0);
    spawn(out, 1, 48);
    sc_trace trace = load(&file);
    assert_int_equal(type_named(&trace, "Thing")->size, 48);
    assert_true(notes_mention(&trace, "loaded LuaJIT"));
    sc_trace_free(&trace);
}

static void refuses_wrong_lengths(void **state) {
    (void)state;
    made_file file;
    sc_pbt_encoder *out = start(&file);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_RESIDENT);
    sc_pbt_put(out, UINT64_MAX);
    assert_refused(&file, "longer than its part");

    SC_PBT_WRITE(start(&file), SC_PBT_ENDING, NULL, 1);
    assert_refused(&file, "a number does not end");
    SC_PBT_WRITE(start(&file), SC_PBT_HEAP, NULL, SC_HEAP_ENGINE);
    assert_refused(&file, "a text does not end");
}

static void refuses_what_does_not_exist(void **state) {
    (void)state;
    made_file file;
    SC_PBT_WRITE(start(&file), SC_PBT_TYPED_STACK, "Thing", 0, 0);
    assert_refused(&file, "out of range");
    SC_PBT_WRITE(start(&file), SC_PBT_BACKING, NULL, 0, 0);
    assert_refused(&file, "out of range");
    SC_PBT_WRITE(start(&file), SC_PBT_UNMATCHED_FREE, NULL, 1);
    assert_refused(&file, "does not exist");

    sc_pbt_encoder *out = start(&file);
    SC_PBT_WRITE(out, SC_PBT_HEAP, "zone", SC_HEAP_ENGINE);
    SC_PBT_WRITE(out, SC_PBT_TYPED_STACK, "Thing", 0, 0);
    SC_PBT_WRITE(out, SC_PBT_TYPED_STACK, "Other", 1, 0);
    assert_refused(&file, "two types");
}

static void refuses_too_many_heaps(void **state) {
    (void)state;
    made_file file;
    sc_pbt_encoder *out = start(&file);
    for (int i = 0; i <= SC_MAX_HEAPS; i++) {
        SC_PBT_WRITE(out, SC_PBT_HEAP, "zone", SC_HEAP_ENGINE);
    }
    assert_refused(&file, "too many heaps");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skips_what_a_later_release_adds), cmocka_unit_test(refuses_wrong_lengths),
        cmocka_unit_test(refuses_what_does_not_exist), cmocka_unit_test(refuses_too_many_heaps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
