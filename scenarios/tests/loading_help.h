/* Loads workloads from memory and compares traces, for the readers' tests. */
#ifndef SCENARIOS_TESTS_LOADING_HELP_H
#define SCENARIOS_TESTS_LOADING_HELP_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <scenarios/builder.h>
#include <scenarios/stream.h>

#include <stdlib.h>
#include <string.h>

/* Reads the whole workload and closes the file. */
bool load_file(FILE *file, const char *path, sc_load_options options, sc_trace *trace,
               sc_error *error);

/* The file is called "in.csv". These fail the test if it cannot be loaded. */
sc_trace load_bytes(const void *bytes, size_t size, sc_load_options options);
sc_trace load_text(const char *text);

/* `name` is relative to the test data. */
sc_trace load_data_file(const char *name);

/* Fails the test unless loading fails with a message that has `part` in it. */
void assert_bytes_refused(const void *bytes, size_t size, const char *part);
void assert_refused(const char *text, const char *part);

/* "name size spawns despawns peak;" for each type. Frees the trace. */
void assert_types(sc_trace trace, const char *expected);

bool has_note(const sc_trace *trace, const char *part);
uint32_t count_markers(const sc_trace *trace, sc_marker_kind kind);

/* Everything but the name. */
void assert_same_trace(const sc_trace *actual, const sc_trace *expected);

sc_trace finish_trace(sc_builder *builder);

#endif
