/* What a heap profiler saw: code locations, stacks, and each process's allocations and frees. The
 * readers of recordings and of heaptrack files fill one in, and sc_heap_build makes it a trace.
 * A zeroed heap is empty. The first failure sticks, and later calls do nothing. Indexes that a file
 * supplies are the reader's to check. */
#ifndef SCENARIOS_RECORDING_HEAP_H
#define SCENARIOS_RECORDING_HEAP_H

#include "id_map.h"
#include "text/name_table.h"

#include <scenarios/builder.h>
#include <scenarios/frame_source.h>
#include <scenarios/load.h>

#define SC_HEAP_NONE UINT32_MAX

enum {
    SC_HEAP_MAX_BLOCK_BYTES = 1 << 30, /* larger blocks are address space, not objects */
    SC_HEAP_ENTRY_BITS = 3
};

/* One function at a location, which has several where calls were inlined. The texts are indexes. */
typedef struct sc_heap_source {
    uint32_t function;
    uint32_t file;
    uint32_t line;
} sc_heap_source;

typedef struct sc_heap_location {
    uint64_t offset; /* of the call, in its module's file */
    uint32_t module; /* a text */
    uint32_t first_source;
    uint32_t source_count; /* innermost first */
} sc_heap_location;

typedef struct sc_heap_stack {
    uint32_t location;
    uint32_t caller; /* an earlier stack, or SC_HEAP_NONE */
} sc_heap_stack;

/* All the allocations of one size from one stack. */
typedef struct sc_heap_request {
    uint32_t stack; /* or SC_HEAP_NONE */
    uint32_t bytes; /* from 1 to SC_HEAP_MAX_BLOCK_BYTES + 1 */
} sc_heap_request;

/* The low bits of an entry in a process's log. Each comment says what the high bits hold. */
typedef enum sc_heap_entry {
    SC_HEAP_ALLOCATE, /* the request */
    SC_HEAP_FREE,     /* which of the process's allocations, counted from 0 */
    SC_HEAP_RESIZE,   /* nothing; the next free and allocation are one realloc */
    SC_HEAP_THREAD,   /* the thread of the events that follow */
    SC_HEAP_CLOCK,    /* the microseconds that have passed */
    SC_HEAP_FRAME     /* the sc_frame_source */
} sc_heap_entry;

typedef struct sc_heap_process {
    uint32_t name; /* a text */
    uint32_t *log;
    size_t log_length, log_capacity;
    uint32_t allocation_count;
    uint64_t stray_frees; /* of blocks that were not seen allocated */
    uint32_t frame_counts[SC_FRAME_SOURCE_COUNT];
} sc_heap_process;

typedef struct sc_heap {
    /* Set for heaptrack, which marks no realloc and reads its clock only every 10 ms. */
    bool coarse;
    bool absolute_offsets; /* they are addresses in memory, since the modules' bases are lost */

    char **texts;
    sc_heap_source *sources;
    sc_heap_location *locations;
    sc_heap_stack *stacks;
    sc_heap_request *requests;
    sc_heap_process *processes;
    size_t text_count, source_count, location_count, stack_count, request_count, process_count;
    size_t text_capacity, source_capacity, location_capacity, stack_capacity, request_capacity,
        process_capacity;
    uint32_t wrappers[SC_MAX_WRAPPERS]; /* texts: the user's patterns */
    size_t wrapper_count;

    sc_name_table text_indexes;
    sc_id_map request_indexes;
    size_t text_bytes;
    size_t entry_count;
    bool full; /* the logs reached the limit on events, and later entries were dropped */
    const char *failure;
} sc_heap;

void sc_heap_free(sc_heap *heap);

/* Each of these gives the index of what it adds, or 0 on failure. Equal texts and equal requests
 * are stored once. */
uint32_t sc_heap_add_text(sc_heap *heap, sc_text text);
uint32_t sc_heap_add_location(sc_heap *heap, uint32_t module, uint64_t offset);
uint32_t sc_heap_add_stack(sc_heap *heap, uint32_t location, uint32_t caller);
uint32_t sc_heap_add_request(sc_heap *heap, uint32_t stack, uint64_t bytes);
uint32_t sc_heap_add_process(sc_heap *heap, sc_text name);

/* A location's sources are added one after another; `first` drops those it had before. */
void sc_heap_add_source(sc_heap *heap, uint32_t location, bool first, sc_heap_source source);

void sc_heap_add_wrapper(sc_heap *heap, const char *pattern);
void sc_heap_log(sc_heap *heap, uint32_t process, sc_heap_entry entry, uint64_t value);

/* Adds the game's process to the builder, with a type for each call site and size class. Frames
 * keep the builder's length unless the game's own were timed. */
bool sc_heap_build(const sc_heap *heap, const sc_load_options *options, sc_builder *builder,
                   sc_error *error);

static inline sc_heap_entry sc_heap_entry_kind(uint32_t entry) {
    return (sc_heap_entry)(entry % (1 << SC_HEAP_ENTRY_BITS));
}

static inline uint32_t sc_heap_entry_value(uint32_t entry) {
    return entry >> SC_HEAP_ENTRY_BITS;
}

#endif
