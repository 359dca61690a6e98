/* What the recorder tells of a game besides its allocations and their times. */
#ifndef BENCH_PRELOAD_RECORDER_FACTS_H
#define BENCH_PRELOAD_RECORDER_FACTS_H

#include "connection.h"

/* Call these three between pb_recorder_enter and pb_recorder_leave. */

/* Does nothing if the last reading is recent. May change errno. */
void pb_send_resident(pb_connection *connection, uint64_t now_ns);

/* How long the thread has waited for a core, as a wait for itself. Call it after a reading of its
 * usage. Does nothing if the thread has hardly stopped since the last time. May change errno. */
void pb_send_core_wait(pb_connection *connection);

/* Gives the handle of the window or swapchain, from what pb_frame_ended was given, or 0. */
uint64_t pb_recorded_window(sc_frame_source source, uintptr_t target);

/* Sends one slot, unless the thread is inside the recorder or is not being recorded. */
void pb_send_fact(sc_slot_kind kind, uint64_t first, uint64_t second);

#endif
