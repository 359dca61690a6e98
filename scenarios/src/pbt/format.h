/* The constants of the .pbt format. docs/pbt.md describes it; every value here is stored. */
#ifndef SCENARIOS_PBT_FORMAT_H
#define SCENARIOS_PBT_FORMAT_H

#include <scenarios/usage.h>

#include <stdint.h>
#include <zlib.h>

/* The high bit and the line endings show a file that was sent as text. */
#define SC_PBT_MAGIC "\x89PBT\r\n\x1a\n"

enum {
    SC_PBT_VERSION = 3,
    SC_PBT_MAGIC_BYTES = 8,
    SC_PBT_FILE_HEADER_BYTES = 12,
    SC_PBT_PART_HEADER_BYTES = 16,
    SC_PBT_MAX_PART_BYTES = 16 << 20,
    SC_PBT_MAX_NUMBER_BYTES = 10,
    SC_PBT_OP_BITS = 2,
    SC_PBT_TIME_UNIT_NS = 100 /* of SC_PBT_ALLOCATOR_TIME */
};

/* The low bits of a record's first number. Each comment says what the high bits hold. */
typedef enum sc_pbt_op {
    SC_PBT_SPAWN,   /* the type; in a recording the stack, and the bytes follow */
    SC_PBT_DESPAWN, /* how many spawns there have been since the object's own */
    SC_PBT_THREAD,  /* the thread of the events that follow */
    SC_PBT_OTHER    /* an sc_pbt_record */
} sc_pbt_op;

typedef enum sc_pbt_record {
    SC_PBT_END,
    SC_PBT_NOTE,
    /* A trace starts with the first of these. */
    SC_PBT_TRACE,
    SC_PBT_TYPE,
    SC_PBT_ADVANCE,
    SC_PBT_MARKER,
    /* A recording starts with the first of these. */
    SC_PBT_RECORDING,
    SC_PBT_WRAPPER,
    SC_PBT_PROCESS,
    SC_PBT_SWITCH,
    SC_PBT_MODULE,
    SC_PBT_LOCATION,
    SC_PBT_SOURCE,
    SC_PBT_STACK,
    SC_PBT_RESIZE,
    SC_PBT_STRAY_FREE,
    SC_PBT_CLOCK,
    SC_PBT_FRAME,
    /* Version 2 adds these. Times and counts are increases, and belong to the open frame. */
    SC_PBT_METHOD,         /* depth of stacks, ns that a minor page fault costs */
    SC_PBT_ALLOCATOR_TIME, /* thread, count, then stack gap, allocating and freeing of each */
    SC_PBT_THREAD_USAGE,   /* thread, then each sc_thread_usage */
    SC_PBT_PROCESS_USAGE,  /* each sc_process_usage */
    SC_PBT_THREAD_NAME,    /* thread, text */
    /* Version 3 adds the rest. Each starts with its length in bytes, so that a reader can skip a
     * kind that it does not know, and the last fields of one that it does. */
    SC_PBT_FIRST_SIZED,
    SC_PBT_WINDOW = SC_PBT_FIRST_SIZED, /* the window of the frames that follow */
    SC_PBT_RESIDENT,                    /* KiB */
    SC_PBT_LOADING,                     /* 1 or 0 */
    SC_PBT_PAUSE,                       /* generation, ns, whether the game asked for it */
    SC_PBT_HEAP,                        /* sc_heap_kind, name */
    SC_PBT_TYPED_STACK,    /* stack, heap, the type's name; it is numbered as a stack */
    SC_PBT_BACKING,        /* stack, heap */
    SC_PBT_UNMATCHED_FREE, /* typed stack */
    SC_PBT_PROCESS_ID,     /* pid */
    SC_PBT_RUNTIME,        /* sc_runtime */
    SC_PBT_ENDING,         /* pid, sc_ending_kind, code */
    SC_PBT_ESCAPED,        /* ms of processor time, name */
    SC_PBT_SIZING_RUN,     /* frames between forced collections */
    SC_PBT_WAIT,           /* the thread that waited, the one that woke it, microseconds */
    SC_PBT_FORM            /* typed stack, sc_object_form */
} sc_pbt_record;

enum {
    SC_PBT_PARALLEL = 1,
    SC_PBT_LOWER_BOUND = 2
};

/* Starting from the part's number shows up parts that are missing, repeated or out of order. */
static inline uint32_t sc_pbt_header_checksum(const uint8_t *header, uint32_t part) {
    return (uint32_t)crc32(part, header, SC_PBT_PART_HEADER_BYTES - 4);
}

#endif
