/* Files held in memory, for the tests of .pbt files, recordings and heaptrack files. */
#ifndef SCENARIOS_TESTS_MEMORY_FILE_H
#define SCENARIOS_TESTS_MEMORY_FILE_H

#include <scenarios/load.h>

bool load_memory(const void *bytes, size_t length, sc_trace *trace, sc_error *error);

/* Fails the test unless the file loads. */
sc_trace must_load_memory(const void *bytes, size_t length);
sc_trace must_load_sample(const char *name);

/* Fails the test unless the file is refused with a message that holds `cause`. */
void assert_memory_refused(const void *bytes, size_t length, const char *cause);

bool notes_mention(const sc_trace *trace, const char *text);

#endif
