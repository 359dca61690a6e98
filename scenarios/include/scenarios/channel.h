/* The shared memory through which preloaded recorders hand events to `poolbench record`.
 *
 * Each process claims one channel: a ring that all its threads write and the collector reads. A
 * writer takes a ticket, fills that slot and then publishes it. Tickets are taken after allocating
 * and before freeing, so their order is valid for replay whichever thread frees. What is published
 * outlives its process, however that ends. */
#ifndef SCENARIOS_CHANNEL_H
#define SCENARIOS_CHANNEL_H

#include <scenarios/frame_source.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/* Holds the System V id of the segment. Unlike a descriptor, that survives launchers that close
 * everything; unlike a file, it cannot be left behind or run out of disk. */
#define SC_CHANNEL_VARIABLE "POOLBENCH_RECORD"

enum {
    SC_CHANNEL_VERSION = 1,
    SC_CHANNEL_COUNT = 32,
    SC_CHANNEL_SLOTS = 1 << 17,
    SC_CHANNEL_NAME_BYTES = 64,
    SC_CHANNEL_MAX_DEPTH = 64,
    SC_CHANNEL_MAX_MESSAGE_WORDS = 528, /* a module's words and a path of PATH_MAX */
    SC_CHANNEL_MODULE_WORDS = 5,        /* before the path */
    SC_SLOT_WORDS = 3,
    SC_SLOT_KIND_BITS = 8
};

/* Each comment lists the slot's words. */
typedef enum sc_slot_kind {
    SC_SLOT_ALLOCATE,      /* address, bytes, stack key */
    SC_SLOT_FREE,          /* address */
    SC_SLOT_RESIZE_BEGIN,  /* address, which realloc may now hand to another thread */
    SC_SLOT_RESIZE_END,    /* new address (0 if realloc only freed), bytes, stack key */
    SC_SLOT_RESIZE_FAILED, /* address, which is still live */
    SC_SLOT_CLOCK,         /* CLOCK_MONOTONIC in ns */
    SC_SLOT_FRAME,         /* CLOCK_MONOTONIC in ns, sc_frame_source */
    /* A message fills consecutive slots: any number of SC_SLOT_MORE, then one of the last two. */
    SC_SLOT_MORE,
    SC_SLOT_STACK, /* key, depth, return addresses */
    SC_SLOT_MODULE /* start, end, load bias, file stamp, process id, path with its NUL */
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
    _Atomic uint32_t abandoned; /* a thread stopped for good with a slot half written */
    int32_t pid;                /* 0 in another pid namespace, where the number would mislead */
    char name[SC_CHANNEL_NAME_BYTES];
} sc_channel;

typedef struct sc_channels {
    uint32_t version;
    uint32_t depth; /* return addresses to keep for each allocation */
    uint64_t pid_namespace;
    /* Robust, and held by the collector throughout: trying it shows whether that still runs. */
    pthread_mutex_t collector;
    _Atomic uint32_t stopped;
    _Atomic uint32_t missed_processes; /* that found no free channel */
    _Atomic uint64_t last_serial;
    sc_channel channels[SC_CHANNEL_COUNT];
    _Alignas(64) sc_slot rings[SC_CHANNEL_COUNT][SC_CHANNEL_SLOTS];
} sc_channels;

#endif
