/* Adds up one process's time in the allocator, by thread and stack, and what its threads used,
 * until they are written. A frame then costs the file a few bytes for each stack, not for each
 * call. */
#ifndef SCENARIOS_PBT_TIME_LEDGER_H
#define SCENARIOS_PBT_TIME_LEDGER_H

#include "id_map.h"
#include "pbt/call_estimate.h"
#include "pbt/encoder.h"

typedef enum sc_time_use {
    SC_TIME_ALLOCATING,
    SC_TIME_FREEING,
    SC_TIME_USE_COUNT
} sc_time_use;

/* Totals as the recorder last sent them, and as they were last written. */
typedef struct sc_usage_totals {
    bool known;
    uint64_t latest[SC_THREAD_USAGE_COUNT];
    uint64_t written[SC_THREAD_USAGE_COUNT];
} sc_usage_totals;

typedef struct sc_ledger_thread {
    uint32_t number;
    uint32_t freed_stack; /* of the block that it freed last, whose time comes later */
    bool listed;          /* among those with usage to write */
    sc_usage_totals usage;
    char name[17];
} sc_ledger_thread;

typedef struct sc_time_ledger {
    sc_pbt_encoder *out;
    float quickest_call_ns;
    sc_call_history all_stacks[SC_TIME_USE_COUNT];
    struct sc_time_account *accounts;
    struct sc_stack_time *stacks;
    sc_ledger_thread *threads;
    uint32_t *listed_threads;
    size_t account_count, stack_count, thread_count, listed_count;
    size_t account_capacity, listed_capacity;
    sc_id_map thread_indexes;
    size_t last_thread;
    sc_usage_totals process_usage;
    struct sc_wait_account *waits;
    size_t wait_count, wait_capacity;
    sc_id_map wait_indexes;
} sc_time_ledger;

/* Start with only `out` and `quickest_call_ns` set. */
void sc_ledger_free(sc_time_ledger *ledger);

/* Valid until the next call. */
sc_ledger_thread *sc_ledger_find_thread(sc_time_ledger *ledger, uint32_t number);

/* `cost` is a slot's. Its time may be below zero, where the counter's error exceeded the call. */
void sc_ledger_add_call(sc_time_ledger *ledger, uint32_t thread, uint32_t stack, sc_time_use use,
                        uint64_t cost);

/* The first totals only set where the count starts. */
void sc_ledger_add_thread_usage(sc_time_ledger *ledger, uint32_t thread, const uint64_t *totals);
void sc_ledger_add_process_usage(sc_time_ledger *ledger, const uint64_t *totals);

/* A handover for which nobody had to wait has no `ns`, and is written all the same. */
void sc_ledger_add_wait(sc_time_ledger *ledger, uint32_t waiter, uint32_t waker, uint64_t ns);

/* Writes what has been added since the last time. The process must be the encoder's current one. */
void sc_ledger_write(sc_time_ledger *ledger);

#endif
