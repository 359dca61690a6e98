/* Sends what the game did to the collector. Call these between sc_enter and sc_leave; they do
 * nothing in a process that is not being recorded. */
#ifndef RECORDER_EVENTS_H
#define RECORDER_EVENTS_H

#include "unwind.h"

#include <scenarios/channel.h>

/* For the kinds that carry a size and a stack. */
void sc_send_block(sc_slot_kind kind, const void *address, size_t bytes, sc_caller caller);

/* For the kinds that carry only an address. */
void sc_send_address(sc_slot_kind kind, const void *address);

void sc_send_frame(sc_frame_source source);

/* Call, at any time, when code has been unloaded. */
void sc_events_forget_code(void);

#endif
