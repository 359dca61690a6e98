/* Reads facts out of a genre's trace, for the tests of the genres. */
#ifndef SCENARIOS_TESTS_GENRE_FACTS_H
#define SCENARIOS_TESTS_GENRE_FACTS_H

#include <scenarios/genre.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_between(value, low, high) check_between((value), (low), (high), #value, __LINE__)
void check_between(double value, double low, double high, const char *what, int line);

/* Fails the test unless the genre runs. */
sc_trace simulate_genre(const char *name, double scale, double seconds, uint64_t seed);

uint32_t type_index(const sc_trace *trace, const char *name);
const sc_type *type_named(const sc_trace *trace, const char *name);

uint32_t spawns_in_frame(const sc_trace *trace, uint32_t frame, uint32_t type);
uint32_t despawns_in_frame(const sc_trace *trace, uint32_t frame, uint32_t type);

/* Applies a frame's events to a live count for each type. */
void count_live(const sc_trace *trace, uint32_t frame, uint32_t *live);

/* Gives NULL when the frame has none. A loading marker has type 0. */
const sc_marker *marker_in_frame(const sc_trace *trace, uint32_t frame, sc_marker_kind kind,
                                 uint32_t type);

#endif
