/* The shared memory through which preloaded recorders hand events to `poolbench record`.
 *
 * Each process claims one channel: a ring that all its threads write and the collector reads. A
 * writer takes a ticket, fills that slot and then publishes it. Tickets are taken after allocating
 * and before freeing, so their order is valid for replay whichever thread frees. What is published
 * outlives its process, however that ends. The collector compresses and writes the file, so the
 * game has no thread or open file for that. */
#ifndef SCENARIOS_CHANNEL_H
#define SCENARIOS_CHANNEL_H

#include <scenarios/beats.h>
#include <scenarios/coverage.h>
#include <scenarios/frame_source.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

/* Holds the System V id of the segment. Unlike a descriptor, that survives launchers that close
 * everything; unlike a file, it cannot be left behind or run out of disk. */
#define SC_CHANNEL_VARIABLE "POOLBENCH_RECORD"

/* The recorder's name as a profiler of .NET, for CORECLR_PROFILER. */
#define SC_DOTNET_PROFILER "{6F0B1C52-8E7D-4A39-B5C4-27D9E30A61F8}"

/* As a stack's last return address: the unwinder gave up, and there may be more callers. */
#define SC_STACK_LOST 1

enum {
    SC_CHANNEL_VERSION = 5,
    SC_CHANNEL_COUNT = 32,
    SC_CHANNEL_SLOTS = 1 << 17,
    SC_CHANNEL_NAME_BYTES = 64,
    SC_CHANNEL_MAX_DEPTH = 128,
    SC_CHANNEL_MAX_MESSAGE_WORDS = 528, /* a module's words and a path of PATH_MAX */
    SC_CHANNEL_MODULE_WORDS = 5,        /* before the path */
    SC_SLOT_WORDS = 3,
    SC_SLOT_KIND_BITS = 8,
    SC_SLOT_SIZE_BITS = 38,
    SC_SLOT_TIMING_BITS = 2
};

/* Each comment lists the slot's words. A cost is what sc_slot_cost packs. Usage is in totals. */
typedef enum sc_slot_kind {
    SC_SLOT_ALLOCATE,      /* address, cost, stack key */
    SC_SLOT_FREE,          /* address or 0, cost of the thread's previous free */
    SC_SLOT_RESIZE_BEGIN,  /* address, which realloc may now hand to another thread */
    SC_SLOT_RESIZE_END,    /* new address (0 if realloc only freed), cost, stack key */
    SC_SLOT_RESIZE_FAILED, /* address, which is still live */
    SC_SLOT_CLOCK,         /* CLOCK_MONOTONIC in ns */
    SC_SLOT_FRAME,         /* CLOCK_MONOTONIC in ns, sc_frame_source, the window's handle or 0 */
    SC_SLOT_PROCESS_USAGE, /* each sc_process_usage */
    SC_SLOT_THREAD_NAME,   /* 16 bytes */
    SC_SLOT_WAIT,          /* the thread that waited, the one that woke it, ns; 0 for no wait */
    SC_SLOT_RESIDENT,      /* bytes */
    SC_SLOT_LOADING,       /* 1 or 0 */
    SC_SLOT_RUNTIME,       /* sc_runtime, sc_obstacle */
    SC_SLOT_ENDED,         /* this process's id or a child's, its status as waitpid gives it */
    SC_SLOT_PAUSE,         /* the generation with any SC_PAUSE_INDUCED, ns; sent as it ends */
    SC_SLOT_OBJECT_FREE,   /* address, heap key, stack key */
    SC_SLOT_RANGE_FREE,    /* first address, heap key, the address after the last */
    SC_SLOT_OBJECT_MOVE,   /* old address, heap key, new address */
    SC_SLOT_SURVIVORS,     /* where a range of the collected heap lies, where it goes, bytes */
    SC_SLOT_COLLECTED,     /* 1 if every generation was; the objects in no such range are dead */
    /* A message fills consecutive slots: any number of SC_SLOT_MORE, then one of those after it. */
    SC_SLOT_MORE,
    SC_SLOT_THREAD_USAGE, /* each sc_thread_usage */
    SC_SLOT_STACK,        /* key, depth, return addresses */
    SC_SLOT_HEAP,         /* key, sc_heap_kind, name with its NUL */
    SC_SLOT_TYPE,         /* key, its assembly's start plus its sc_object_form or 0, name */
    SC_SLOT_METHOD,       /* the return address that stands for a managed method, 0, name */
    SC_SLOT_OBJECT,       /* address, heap key, stack key, bytes, type key or 0 */
    SC_SLOT_MODULE        /* start, end, load bias, file stamp, process id, path with its NUL */
} sc_slot_kind;

typedef struct sc_slot {
    _Atomic uint32_t published; /* the low bits of the ticket + 1 */
    uint32_t thread_and_kind;
    uint64_t words[SC_SLOT_WORDS];
} sc_slot;

typedef struct sc_channel {
    _Alignas(64) _Atomic uint64_t head; /* the next ticket */
    _Atomic uint64_t serial;            /* of the process that writes here; 0 while none does */
    _Alignas(64) _Atomic uint64_t tail; /* the first ticket not yet read */
    _Atomic uint32_t claimed;
    _Atomic uint32_t abandoned;         /* a thread stopped for good with a slot half written */
    _Atomic uint32_t is_collection_due; /* in a sizing run, as of `tail` */
    int32_t pid; /* 0 in another pid namespace, where the number would mislead */
    char name[SC_CHANNEL_NAME_BYTES];
    char gaps[SC_GAP_COUNT][SC_CHANNEL_NAME_BYTES]; /* the first file with each; else empty */
} sc_channel;

typedef struct sc_channels {
    uint32_t version;
    uint32_t depth;    /* return addresses to keep for each allocation */
    float ns_per_tick; /* of sc_ticks */
    bool is_sizing_run;
    uint64_t pid_namespace;
    /* Robust, and held by the collector throughout: trying it shows whether that still runs. */
    pthread_mutex_t collector;
    _Atomic uint32_t stopped;
    _Atomic uint32_t missed_processes; /* that found no free channel */
    _Atomic uint64_t last_serial;
    sc_beats beats;
    sc_call_watch watches[SC_CHANNEL_COUNT];
    sc_channel channels[SC_CHANNEL_COUNT];
    _Alignas(64) sc_slot rings[SC_CHANNEL_COUNT][SC_CHANNEL_SLOTS];
} sc_channels;

typedef enum sc_call_timing {
    SC_CALL_EXACT,   /* among calls that are all timed; with a time of 0, no call at all */
    SC_CALL_SAMPLED, /* one of about SC_CALLS_PER_SAMPLE */
    SC_CALL_UNTIMED  /* its time is only what the beats showed beyond SC_SLOW_CALL_NS */
} sc_call_timing;

/* A block's size, up to 256 GiB, under the timing and the upper three bytes of the call's time. */
static inline uint64_t sc_slot_timed_cost(uint64_t bytes, sc_call_timing timing, float ns) {
    const uint64_t most_bytes = (UINT64_C(1) << SC_SLOT_SIZE_BITS) - 1;
    uint32_t bits;
    memcpy(&bits, &ns, sizeof bits);
    const uint64_t time = (uint64_t)(bits >> 8) << SC_SLOT_TIMING_BITS | timing;
    return time << SC_SLOT_SIZE_BITS | (bytes < most_bytes ? bytes : most_bytes);
}

static inline uint64_t sc_slot_cost(uint64_t bytes, float ns) {
    return sc_slot_timed_cost(bytes, SC_CALL_EXACT, ns);
}

static inline sc_call_timing sc_slot_cost_timing(uint64_t cost) {
    return (sc_call_timing)((cost >> SC_SLOT_SIZE_BITS) % (1 << SC_SLOT_TIMING_BITS));
}

static inline uint64_t sc_slot_cost_bytes(uint64_t cost) {
    return cost % (UINT64_C(1) << SC_SLOT_SIZE_BITS);
}

static inline float sc_slot_cost_ns(uint64_t cost) {
    uint32_t bits = (uint32_t)(cost >> (SC_SLOT_SIZE_BITS + SC_SLOT_TIMING_BITS)) << 8;
    float ns;
    memcpy(&ns, &bits, sizeof ns);
    return ns;
}

#endif
