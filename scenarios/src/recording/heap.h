/* What a heap profiler saw. The reader of a recording or a heaptrack file tells a heap of
 * everything in the file, and runs more than once. The first time, the survey, the heap keeps the
 * code locations, the stacks and a few totals. Each later time a fresh heap keeps none of that, and
 * passes one process's entries on. So nothing here grows with the events.
 *
 * A zeroed heap is ready for a survey. The first failure sticks. Indexes that a file supplies are
 * the reader's to check. */
#ifndef SCENARIOS_RECORDING_HEAP_H
#define SCENARIOS_RECORDING_HEAP_H

#include "id_map.h"
#include "text/input.h"
#include "text/name_table.h"

#include <scenarios/frame_source.h>
#include <scenarios/limits.h>
#include <scenarios/recorded_game.h>

#define SC_HEAP_NONE UINT32_MAX
#define SC_HEAP_CHANGED "the file changed while it was being read"

enum {
    SC_HEAP_MAX_TYPE_BYTES = 1 << 30, /* a larger block is of no type, and is never replayed */
    SC_HEAP_SIZE_BITS = 39,           /* a larger size is cut down to these */
    SC_HEAP_BATCH = 512,
    SC_HEAP_RECENT_BITS = 10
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
    /* 1 + a tag, or 0. One with a tag has no location, is no origin's stack and nobody's caller: it
     * stands for `caller` with that tag. */
    uint32_t tag;
} sc_heap_stack;

/* One of a game's own heaps. */
typedef struct sc_named_heap {
    uint32_t name; /* a text */
    uint32_t process;
    sc_heap_kind kind;
} sc_named_heap;

/* What a game said of the objects from one stack. */
typedef struct sc_heap_tag {
    uint32_t heap; /* a named heap */
    uint32_t type; /* a text, which may be empty */
    sc_object_form form;
} sc_heap_tag;

typedef struct sc_heap_ending {
    uint32_t pid;
    sc_ending ending;
} sc_heap_ending;

typedef struct sc_heap_origin {
    uint32_t process;
    uint32_t stack; /* or SC_HEAP_NONE */
    uint32_t tag;   /* 1 + a tag; 0 for malloc's blocks */
    uint32_t backs; /* 1 + a named heap whose objects lie in its blocks, or 0 */
    uint64_t unmatched_frees;
} sc_heap_origin;

/* The time from one reading of a coarse clock to the next. */
typedef struct sc_heap_tick {
    uint64_t length_us;
    uint64_t calls;
} sc_heap_tick;

typedef struct sc_heap_thread_name {
    uint32_t process, thread;
    uint32_t text;
} sc_heap_thread_name;

typedef struct sc_heap_process {
    uint32_t name; /* a text */
    uint64_t allocations;
    uint64_t clock_us;
    uint64_t last_call_us;
    uint16_t thread; /* of its next entries, while another process has its turn */
    uint32_t pid;    /* 0 if it is not known */
    uint32_t window; /* of its next frames */
    uint64_t peak_resident_bytes;
    bool runtimes[SC_RUNTIME_COUNT];
    uint64_t frame_counts[SC_FRAME_SOURCE_COUNT];
    sc_frame_end *frames; /* of every source */
    size_t frame_count;
} sc_heap_process;

/* One of the later readings. */
typedef struct sc_heap_play {
    const struct sc_heap *surveyed;
    uint32_t process;
    bool (*take)(void *context, const sc_entry *entries, size_t count); /* false stops it */
    void *context;

    sc_entry batch[SC_HEAP_BATCH];
    size_t batch_count;
    uint32_t *blocks; /* a live one's request; a free one's next free block + 1 */
    size_t block_count;
    uint32_t free_block;  /* + 1 */
    uint64_t stray_frees; /* of blocks that were not seen allocated */
} sc_heap_play;

typedef struct sc_heap {
    sc_heap_play *play; /* NULL in the survey */
    bool stopped;       /* by a failure, or by the play's taker: the reader should end */
    const char *failure;
    uint32_t process; /* the reader sets these two for the entries that follow */
    uint16_t thread;

    /* The reader sets these too. */
    bool coarse;           /* heaptrack marks no realloc and reads its clock only every 10 ms */
    bool absolute_offsets; /* they are addresses in memory, since the modules' bases are lost */
    bool cut_off;
    bool timed;
    bool is_sizing_run;
    uint32_t stack_depth;
    uint64_t fault_ns;
    uint64_t extent; /* in the reader's own unit, so that it can stop there in a growing file */

    char **texts;
    sc_heap_source *sources;
    sc_heap_location *locations;
    sc_heap_stack *stacks;
    sc_heap_origin *origins;
    sc_request *requests;  /* of at least 1 byte */
    uint64_t *allocations; /* of each request */
    sc_heap_process *processes;
    sc_heap_tick *ticks;
    sc_heap_thread_name *thread_names;
    uint32_t *notes; /* texts */
    size_t text_count, source_count, location_count, stack_count, origin_count, request_count,
        process_count, tick_count, thread_name_count, note_count;
    sc_named_heap *named_heaps;
    sc_heap_tag *tags;
    sc_heap_ending *endings;
    sc_escaped_program *escaped;
    size_t named_heap_count, tag_count, ending_count, escaped_count;
    uint32_t wrappers[SC_MAX_WRAPPERS]; /* texts: the user's patterns */
    size_t wrapper_count;

    sc_name_table text_indexes;
    sc_id_map origin_indexes, request_indexes;
    struct sc_heap_recent {
        uint64_t bytes;
        uint32_t stack, process, request;
    } recent[1 << SC_HEAP_RECENT_BITS];
    size_t text_bytes;
    uint64_t calls_in_tick;
} sc_heap;

typedef struct sc_heap_format {
    const char *name;                    /* for the user */
    bool (*recognises)(sc_input *input); /* consumes nothing */
    /* Reads the input from its start. The heap's failure and the input's are the caller's to
     * report. */
    bool (*read)(sc_input *input, sc_heap *heap, sc_error *error);
} sc_heap_format;

extern const sc_heap_format sc_pbt_recording_format;
extern const sc_heap_format sc_heaptrack_format;

void sc_heap_free(sc_heap *heap);

/* Always gives false. `cause` is a static text. */
bool sc_heap_fail(sc_heap *heap, const char *cause);

/* Each of these gives the index of what it adds, or 0 on failure. Equal texts, origins and requests
 * are stored once. The last two are of the current process. */
uint32_t sc_heap_add_text(sc_heap *heap, sc_text text);
uint32_t sc_heap_add_location(sc_heap *heap, uint32_t module, uint64_t offset);
uint32_t sc_heap_add_stack(sc_heap *heap, uint32_t location, uint32_t caller);
uint32_t sc_heap_add_process(sc_heap *heap, sc_text name);
uint32_t sc_heap_add_origin(sc_heap *heap, uint32_t stack);
uint32_t sc_heap_add_request(sc_heap *heap, uint32_t stack, uint64_t bytes);

/* A location's sources are added one after another; `first` drops those it had before. */
void sc_heap_add_source(sc_heap *heap, uint32_t location, bool first, sc_heap_source source);

void sc_heap_add_wrapper(sc_heap *heap, const char *pattern);
void sc_heap_add_note(sc_heap *heap, const char *note);
void sc_heap_name_thread(sc_heap *heap, uint32_t thread, const char *name);
void sc_heap_add_ending(sc_heap *heap, uint32_t pid, sc_ending ending);
void sc_heap_add_escaped(sc_heap *heap, const char *name, uint64_t cpu_ms);

/* These five are of the current process. A typed stack is used as any other. */
void sc_heap_add_named_heap(sc_heap *heap, uint32_t name, sc_heap_kind kind);
uint32_t sc_heap_add_typed_stack(sc_heap *heap, uint32_t stack, sc_heap_tag tag);
void sc_heap_set_form(sc_heap *heap, uint32_t typed_stack, sc_object_form form);
void sc_heap_mark_backing(sc_heap *heap, uint32_t stack, uint32_t named_heap);
void sc_heap_count_unmatched(sc_heap *heap, uint32_t typed_stack);

/* Gives NULL for an origin of malloc's. */
static inline const sc_heap_tag *sc_heap_tag_of(const sc_heap *heap, uint32_t origin) {
    const uint32_t tag = heap->origins[origin].tag;
    return tag != 0 ? &heap->tags[tag - 1] : NULL;
}

/* Whether its blocks are a trace's objects too. */
static inline bool sc_heap_request_has_type(const sc_heap *heap, size_t request) {
    const sc_request *asked = &heap->requests[request];
    return asked->bytes <= SC_HEAP_MAX_TYPE_BYTES && heap->origins[asked->origin].backs == 0;
}

#endif
