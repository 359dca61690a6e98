/* Builds a trace event by event: hands out slots, counts each type and enforces the limits.
 * The first failure sticks: later calls do nothing, and sc_builder_finish reports it. */
#ifndef SCENARIOS_BUILDER_H
#define SCENARIOS_BUILDER_H

#include <scenarios/limits.h>
#include <scenarios/trace.h>

typedef struct sc_builder sc_builder;

/* Starts in frame 0. */
sc_builder *sc_builder_create(const char *name, double frame_seconds);
void sc_builder_destroy(sc_builder *builder);

/* The outline so far, for reading, and for setting first_frame, parallel, lower_bound and a type's
 * declared fields. */
sc_outline *sc_builder_outline(sc_builder *builder);
uint32_t sc_builder_event_count(const sc_builder *builder);

/* The first failure's message, or NULL while all is well. */
const char *sc_builder_failure(const sc_builder *builder);

/* Copies the type's declared fields and gives its index. Fails if the name is taken. Bytes that
 * are not UTF-8 are read as Windows-1252. */
uint32_t sc_builder_add_type(sc_builder *builder, const sc_type *type);

/* For a file whose declarations may follow its events: the type at each of the distinct `indices`
 * takes the declared fields of types[i] and becomes type i. The events are renumbered, the markers
 * are not, and no event may follow. */
void sc_builder_redeclare(sc_builder *builder, const uint32_t *indices, const sc_type *types,
                          uint32_t count);

/* Gives false if no type has that name. */
bool sc_builder_find_type(const sc_builder *builder, const char *name, uint32_t *type);

/* Fails now if `count` more live objects of the type would pass a limit. Call it before a loop
 * whose length comes from the user. */
bool sc_builder_expect(sc_builder *builder, uint32_t type, uint64_t count);

/* Gives the new object's slot: the type's most recently freed one, whichever thread freed it. */
uint32_t sc_builder_spawn(sc_builder *builder, uint32_t type, uint32_t thread);

/* Fails if the slot is not live. */
void sc_builder_despawn(sc_builder *builder, uint32_t type, uint32_t slot, uint32_t thread);

/* Moves on by `frames` frames. */
void sc_builder_advance(sc_builder *builder, uint64_t frames);

/* Adds a marker at the current frame and at the next event; those two fields are filled in. */
void sc_builder_mark(sc_builder *builder, sc_marker marker);

/* Adds a marker with all its fields as given, in any order. sc_builder_finish checks it. */
void sc_builder_add_marker(sc_builder *builder, sc_marker marker);

void sc_builder_note(sc_builder *builder, const char *format, ...) SC_PRINTF(2);

/* Makes the current frame the last, moves the result into `trace` and destroys the builder, on
 * failure too. */
bool sc_builder_finish(sc_builder *builder, sc_trace *trace, sc_error *error);

/* The same for a workload whose events were counted into the outline, and not added. */
bool sc_builder_finish_outline(sc_builder *builder, sc_outline *outline, sc_error *error);

#endif
