#include "pbt/time_ledger.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_CALL_NS 1e12F

typedef struct sc_time_account {
    uint32_t thread;
    uint32_t stack;
    uint32_t next; /* 1 + the index of the stack's account on another thread, or 0 */
    sc_call_tally tallies[SC_TIME_USE_COUNT];
    uint64_t units[SC_TIME_USE_COUNT]; /* of the file, once it is settled */
} sc_time_account;

typedef struct sc_stack_time {
    uint32_t first;                      /* 1 + the index of an account, or 0 */
    float carried_ns[SC_TIME_USE_COUNT]; /* what rounding left over */
    sc_call_history histories[SC_TIME_USE_COUNT];
} sc_stack_time;

typedef struct sc_wait_account {
    uint32_t waiter, waker;
    uint64_t ns;
} sc_wait_account;

_Static_assert((int)SC_PROCESS_USAGE_COUNT <= (int)SC_THREAD_USAGE_COUNT,
               "both use the same totals");

void sc_ledger_free(sc_time_ledger *ledger) {
    free(ledger->accounts);
    free(ledger->stacks);
    free(ledger->threads);
    free(ledger->listed_threads);
    free(ledger->waits);
    sc_id_map_free(&ledger->thread_indexes);
    sc_id_map_free(&ledger->wait_indexes);
}

sc_ledger_thread *sc_ledger_find_thread(sc_time_ledger *ledger, uint32_t number) {
    if (ledger->thread_count > 0 && ledger->threads[ledger->last_thread].number == number) {
        return &ledger->threads[ledger->last_thread];
    }
    bool added;
    sc_object *index = sc_id_map_put(&ledger->thread_indexes, number, &added);
    if (added) {
        index->slot = (uint32_t)ledger->thread_count;
        SC_APPEND(ledger->threads, ledger->thread_count) = (sc_ledger_thread){.number = number};
    }
    ledger->last_thread = index->slot;
    return &ledger->threads[index->slot];
}

static sc_time_account *open_account(sc_time_ledger *ledger, uint32_t thread, uint32_t stack) {
    SC_RESERVE(ledger->accounts, ledger->account_capacity, ledger->account_count + 1);
    while (ledger->stack_count <= stack) {
        SC_APPEND(ledger->stacks, ledger->stack_count) = (sc_stack_time){0};
    }
    sc_time_account *account = &ledger->accounts[ledger->account_count++];
    *account =
        (sc_time_account){.thread = thread, .stack = stack, .next = ledger->stacks[stack].first};
    ledger->stacks[stack].first = (uint32_t)ledger->account_count;
    return account;
}

void sc_ledger_add_call(sc_time_ledger *ledger, uint32_t thread, uint32_t stack, sc_time_use use,
                        uint64_t cost) {
    const sc_call_timing timing = sc_slot_cost_timing(cost);
    const float ns = sc_slot_cost_ns(cost);
    const bool is_call = timing != SC_CALL_EXACT || ns != 0;
    if (!(is_call && ns > -LONGEST_CALL_NS && ns < LONGEST_CALL_NS)) {
        return;
    }
    uint32_t link = stack < ledger->stack_count ? ledger->stacks[stack].first : 0;
    while (link != 0 && ledger->accounts[link - 1].thread != thread) {
        link = ledger->accounts[link - 1].next;
    }
    sc_time_account *account =
        link != 0 ? &ledger->accounts[link - 1] : open_account(ledger, thread, stack);
    sc_tally_add(&account->tallies[use], &ledger->stacks[stack].histories[use], timing, ns);
}

/* Threads may send a process's totals out of order, and a vfork child sends its own. */
static void add_totals(sc_usage_totals *usage, const uint64_t *totals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        usage->latest[i] = totals[i] > usage->latest[i] ? totals[i] : usage->latest[i];
        usage->written[i] = usage->known ? usage->written[i] : totals[i];
    }
    usage->known = true;
}

void sc_ledger_add_thread_usage(sc_time_ledger *ledger, uint32_t thread, const uint64_t *totals) {
    sc_ledger_thread *found = sc_ledger_find_thread(ledger, thread);

    add_totals(&found->usage, totals, SC_THREAD_USAGE_COUNT);
    if (!found->listed) {
        SC_RESERVE(ledger->listed_threads, ledger->listed_capacity, ledger->listed_count + 1);
        found->listed = true;
        ledger->listed_threads[ledger->listed_count++] = (uint32_t)(found - ledger->threads);
    }
}

void sc_ledger_add_process_usage(sc_time_ledger *ledger, const uint64_t *totals) {
    add_totals(&ledger->process_usage, totals, SC_PROCESS_USAGE_COUNT);
}

static uint64_t key_of_wait(uint32_t waiter, uint32_t waker) {
    return (uint64_t)waiter << 32 | waker;
}

void sc_ledger_add_wait(sc_time_ledger *ledger, uint32_t waiter, uint32_t waker, uint64_t ns) {
    bool added;
    sc_object *index = sc_id_map_put(&ledger->wait_indexes, key_of_wait(waiter, waker), &added);
    if (added) {
        SC_RESERVE(ledger->waits, ledger->wait_capacity, ledger->wait_count + 1);
        index->slot = (uint32_t)ledger->wait_count++;
        ledger->waits[index->slot] = (sc_wait_account){waiter, waker, 0};
    }
    ledger->waits[index->slot].ns += ns;
}

static void write_waits(sc_time_ledger *ledger) {
    for (size_t i = 0; i < ledger->wait_count; i++) {
        const sc_wait_account wait = ledger->waits[i];
        SC_PBT_WRITE(ledger->out, SC_PBT_WAIT, NULL, wait.waiter, wait.waker, wait.ns / 1000);
        sc_object index;
        sc_id_map_take(&ledger->wait_indexes, key_of_wait(wait.waiter, wait.waker), &index);
    }
    ledger->wait_count = 0;
}

static void remember_accounts(sc_time_ledger *ledger) {
    for (size_t i = 0; i < ledger->account_count; i++) {
        const sc_time_account *account = &ledger->accounts[i];
        sc_call_history *histories = ledger->stacks[account->stack].histories;
        for (size_t use = 0; use < SC_TIME_USE_COUNT; use++) {
            sc_tally_remember(&account->tallies[use], &histories[use], &ledger->all_stacks[use]);
        }
    }
}

/* Turns the accounts' calls into whole units of time, and drops those that have none. */
static void settle_accounts(sc_time_ledger *ledger) {
    size_t kept = 0;
    for (size_t i = 0; i < ledger->account_count; i++) {
        sc_time_account account = ledger->accounts[i];
        sc_stack_time *stack = &ledger->stacks[account.stack];
        stack->first = 0;
        for (size_t use = 0; use < SC_TIME_USE_COUNT; use++) {
            const double ns = stack->carried_ns[use] +
                              sc_tally_ns(&account.tallies[use], &stack->histories[use],
                                          &ledger->all_stacks[use], ledger->quickest_call_ns);
            account.units[use] = ns > 0 ? (uint64_t)(ns / SC_PBT_TIME_UNIT_NS + 0.5) : 0;
            stack->carried_ns[use] = (float)(ns - (double)account.units[use] * SC_PBT_TIME_UNIT_NS);
        }
        if (account.units[SC_TIME_ALLOCATING] > 0 || account.units[SC_TIME_FREEING] > 0) {
            ledger->accounts[kept++] = account;
        }
    }
    ledger->account_count = kept;
}

static int by_thread_and_stack(const void *left, const void *right) {
    const sc_time_account *a = left;
    const sc_time_account *b = right;
    return a->thread != b->thread ? (a->thread > b->thread) - (a->thread < b->thread)
                                  : (a->stack > b->stack) - (a->stack < b->stack);
}

static void write_accounts(sc_time_ledger *ledger) {
    remember_accounts(ledger);
    settle_accounts(ledger);
    const sc_time_account *accounts = ledger->accounts;
    if (ledger->account_count > 1) {
        qsort(ledger->accounts, ledger->account_count, sizeof *accounts, by_thread_and_stack);
    }
    for (size_t first = 0, end = 0; first < ledger->account_count; first = end) {
        while (end < ledger->account_count && accounts[end].thread == accounts[first].thread) {
            end++;
        }
        sc_pbt_begin(ledger->out, SC_PBT_OTHER, SC_PBT_ALLOCATOR_TIME);
        sc_pbt_put(ledger->out, accounts[first].thread);
        sc_pbt_put(ledger->out, end - first);
        for (size_t i = first; i < end; i++) {
            sc_pbt_put(ledger->out, accounts[i].stack - (i > first ? accounts[i - 1].stack : 0));
            sc_pbt_put(ledger->out, accounts[i].units[SC_TIME_ALLOCATING]);
            sc_pbt_put(ledger->out, accounts[i].units[SC_TIME_FREEING]);
        }
    }
    ledger->account_count = 0;
}

static bool has_grown(const sc_usage_totals *usage) {
    return memcmp(usage->latest, usage->written, sizeof usage->latest) != 0;
}

static void put_increases(sc_pbt_encoder *out, sc_usage_totals *usage, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sc_pbt_put(out, usage->latest[i] - usage->written[i]);
        usage->written[i] = usage->latest[i];
    }
}

static void write_thread_usage(sc_pbt_encoder *out, sc_ledger_thread *thread) {
    sc_usage_totals *usage = &thread->usage;
    /* The recorder's work is timed by the clock, which ran on if the thread lost its core. */
    uint64_t cpu_ns = usage->latest[SC_THREAD_CPU_NS] - usage->written[SC_THREAD_CPU_NS];
    if (usage->latest[SC_THREAD_RECORDER_NS] - usage->written[SC_THREAD_RECORDER_NS] > cpu_ns) {
        usage->written[SC_THREAD_RECORDER_NS] = usage->latest[SC_THREAD_RECORDER_NS] - cpu_ns;
    }
    if (has_grown(usage)) {
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_THREAD_USAGE);
        sc_pbt_put(out, thread->number);
        put_increases(out, usage, SC_THREAD_USAGE_COUNT);
    }
    thread->listed = false;
}

void sc_ledger_write(sc_time_ledger *ledger) {
    write_accounts(ledger);
    write_waits(ledger);
    for (size_t i = 0; i < ledger->listed_count; i++) {
        write_thread_usage(ledger->out, &ledger->threads[ledger->listed_threads[i]]);
    }
    ledger->listed_count = 0;
    if (has_grown(&ledger->process_usage)) {
        sc_pbt_begin(ledger->out, SC_PBT_OTHER, SC_PBT_PROCESS_USAGE);
        put_increases(ledger->out, &ledger->process_usage, SC_PROCESS_USAGE_COUNT);
    }
}
