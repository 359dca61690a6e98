/* What the files that write a recording share. */
#ifndef SCENARIOS_PBT_WRITER_H
#define SCENARIOS_PBT_WRITER_H

#include "id_map.h"
#include "pbt/collected_objects.h"
#include "pbt/live_blocks.h"
#include "pbt/stack_table.h"
#include "pbt/time_ledger.h"

#include <scenarios/limits.h>
#include <scenarios/recording.h>

enum {
    SC_EMPTY_STACK = 0, /* the first in the table */
    /* Recursion can make stacks without end. */
    SC_MAX_STACKS = 1000000
};

_Static_assert(SC_MAX_STACKS + SC_MAX_HEAPS <= 1 << SC_LIVE_STACK_BITS,
               "a block must hold its stack");

struct sc_recording {
    sc_pbt_encoder out;
    sc_stack_table stacks;
    uint32_t process_count;
    uint32_t current_process;
    uint32_t heap_count;
    uint64_t stack_frames;
    float quickest_call_ns;
    uint32_t frames_between_collections; /* 0 unless it is a sizing run */
    bool stacks_ran_out;
    bool heaps_ran_out;
};

typedef struct sc_reported_type {
    char *name;
    sc_object_form form;
    /* In a sizing run: how many may be alive, and the most that a full collection has left. */
    uint64_t live, most_survivors;
} sc_reported_type;

/* The heaps that one process has reported. */
typedef struct sc_reported_heaps {
    struct sc_reported_heap *items;
    sc_reported_type *types;
    size_t count, type_count;
    sc_id_map heap_indexes, type_indexes; /* by the recorder's keys */
    sc_id_map backing_stacks;
    /* These are for a sizing run. */
    sc_collected_objects collected;
    uint64_t collected_at_frame;
    bool may_pass_a_peak;
} sc_reported_heaps;

struct sc_recorded_process {
    sc_recording *recording;
    uint32_t number;
    uint32_t pid; /* 0 if it is not known */
    uint32_t thread;
    uint64_t clock_us; /* as last written; 0 before the first reading */
    sc_recorded_totals totals;
    sc_loop loop;
    sc_address_space space;
    sc_recent_locations recent_locations;
    sc_id_map stacks; /* by the recorder's key */
    sc_live_blocks blocks;
    sc_reported_heaps heaps;
    sc_time_ledger ledger;
    uint64_t ledger_us; /* the clock when the ledger was last written */

    sc_id_map windows; /* their numbers, by their handles */
    uint32_t window_count;
    /* As last written. */
    uint32_t window;
    uint64_t resident_kib;
    bool is_loading;

    sc_seen_runtimes seen;

    size_t message_words;
    uint64_t message[SC_CHANNEL_MAX_MESSAGE_WORDS + SC_SLOT_WORDS];
};

/* Gives the encoder, with the process as the owner of the records that follow. */
static inline sc_pbt_encoder *sc_output_of(sc_recorded_process *process) {
    sc_recording *recording = process->recording;
    if (recording->current_process != process->number) {
        recording->current_process = process->number;
        sc_pbt_begin(&recording->out, SC_PBT_OTHER, SC_PBT_SWITCH);
        sc_pbt_put(&recording->out, process->number);
    }
    return &recording->out;
}

static inline sc_pbt_encoder *sc_output_on(sc_recorded_process *process, uint32_t thread) {
    sc_pbt_encoder *out = sc_output_of(process);
    if (thread != process->thread) {
        process->thread = thread;
        sc_pbt_begin(out, SC_PBT_THREAD, thread);
    }
    return out;
}

static inline uint32_t sc_stack_of_key(const sc_recorded_process *process, uint64_t key) {
    const sc_object *found = sc_id_map_find(&process->stacks, key);
    return found != NULL ? found->slot : SC_EMPTY_STACK;
}

/* The block's `allocation` is the process's count of them. */
static inline void sc_write_allocation(sc_recorded_process *process, uint32_t thread,
                                       sc_live_block block) {
    sc_pbt_encoder *out = sc_output_on(process, thread);
    sc_pbt_begin(out, SC_PBT_SPAWN, block.stack);
    sc_pbt_put(out, block.bytes);
    process->totals.allocations++;
}

static inline void sc_write_free(sc_recorded_process *process, uint32_t thread,
                                 sc_live_block block) {
    sc_pbt_begin(sc_output_on(process, thread), SC_PBT_DESPAWN,
                 process->totals.allocations - 1 - block.allocation);
    process->totals.frees++;
}

/* write_heaps.c. The first takes a slot or a whole message of `count` words, and ignores the kinds
 * that are not a heap's. The second follows the free of a block that may have held pools. */
void sc_write_heap_message(sc_recorded_process *process, uint32_t thread, sc_slot_kind kind,
                           const uint64_t *words, size_t count);
void sc_end_pooled_objects(sc_recorded_process *process, uint32_t thread, uint64_t address,
                           sc_live_block block);
void sc_reported_heaps_free(sc_reported_heaps *heaps);

/* write_collected.c. The first follows an object's spawn; its type is 1 + an index, or 0. */
void sc_follow_collected(sc_recorded_process *process, uint32_t thread, uint64_t address,
                         uint32_t type);
void sc_write_collection(sc_recorded_process *process, sc_slot_kind kind, const uint64_t *words);

/* write_facts.c. The first ignores the kinds that are no facts. The second precedes a frame. */
void sc_write_fact(sc_recorded_process *process, sc_slot_kind kind, const uint64_t *words);
void sc_write_window(sc_recorded_process *process, uint64_t handle);

#endif
