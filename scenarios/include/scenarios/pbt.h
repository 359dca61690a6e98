/* Writes a trace as a .pbt file, which sc_stream_open reads back. docs/pbt.md gives the layout. */
#ifndef SCENARIOS_PBT_H
#define SCENARIOS_PBT_H

#include <scenarios/trace.h>

#include <stdio.h>

/* Stores everything but the trace's name, which a file's name supplies. Flushes the stream and
 * leaves it open. Needs four bytes of memory for each slot of each type. */
bool sc_pbt_write(const sc_trace *trace, FILE *file, sc_error *error);

#endif
