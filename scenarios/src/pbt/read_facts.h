/* Reads the records that write_facts.c writes. */
#ifndef SCENARIOS_PBT_READ_FACTS_H
#define SCENARIOS_PBT_READ_FACTS_H

#include "pbt/decoder.h"
#include "recording/heap.h"

/* Each reads nothing of a record that is not its own. The second needs a current process. */
void sc_pbt_read_session_fact(sc_pbt_decoder *in, sc_heap *heap, uint64_t record);
void sc_pbt_read_process_fact(sc_pbt_decoder *in, sc_heap *heap, uint64_t record);

#endif
