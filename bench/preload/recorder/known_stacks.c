#include "known_stacks.h"

#include "readable.h"

#define MIX UINT64_C(0x9e3779b97f4a7c15)

typedef volatile struct __attribute__((may_alias)) stack_entry {
    uint64_t seal; /* the fingerprint, mixed with the key so that it vouches for both */
    uint64_t key;
    uint32_t frame; /* the low bits of the caller */
    uint16_t count;
    uint16_t places[];
} stack_entry;

static inline stack_entry *entry_at(pb_known_stacks *known, uint16_t cell) {
    return (stack_entry *)known->cells[cell];
}

static inline _Atomic uint16_t *hint_for(pb_known_stacks *known, uint64_t clue) {
    return &known->hints[clue * MIX >> (64 - PB_STACK_HINT_BITS)];
}

/* Stacks that are equally deep in bytes and end in one call are often the same. */
static inline uint64_t clue_of(pb_caller caller) {
    return (uintptr_t)caller << 20 ^ caller[1];
}

/* Gives 0 if a word cannot be read. The loads and multiplications do not wait for each other. */
static inline uint64_t fingerprint(const pb_known_stacks *known, pb_caller caller,
                                   const volatile uint16_t *places, size_t count) {
    pb_readable readable = pb_readable_around(caller);
    uint64_t print = atomic_load_explicit(&known->generation, memory_order_relaxed) * MIX;
    print += (uintptr_t)caller;
    for (size_t i = 0; i < count; i++) {
        const uintptr_t *word = caller + places[i];
        if (!pb_can_read(&readable, word)) {
            return 0;
        }
        print = (print << 23 | print >> 41) ^ *word * MIX;
    }
    return print;
}

static inline uint64_t key_if_same(pb_known_stacks *known, uint16_t cell, pb_caller caller) {
    const stack_entry *entry = entry_at(known, cell);
    const size_t count = entry->count;
    if (entry->frame != (uint32_t)(uintptr_t)caller || count > PB_WALK_MAX_READS) {
        return 0;
    }
    const uint64_t key = entry->key;
    return (fingerprint(known, caller, entry->places, count) ^ key) == entry->seal ? key : 0;
}

/* A game repeats itself, so the best guess is the stack that followed the last one before. */
uint64_t pb_known_stack_find(pb_known_stacks *known, pb_caller caller, uint64_t last_key) {
    _Atomic uint16_t *sequel = hint_for(known, clue_of(caller) ^ last_key);
    const uint16_t guess = atomic_load_explicit(sequel, memory_order_acquire);
    uint64_t key = key_if_same(known, guess, caller);
    if (__builtin_expect(key != 0, 1)) {
        return key;
    }
    const uint16_t latest =
        atomic_load_explicit(hint_for(known, clue_of(caller)), memory_order_acquire);
    key = latest != guess ? key_if_same(known, latest, caller) : 0;
    if (key != 0) {
        atomic_store_explicit(sequel, latest, memory_order_release);
    }
    return key;
}

static uint16_t write_entry(pb_known_stacks *known, pb_caller caller, const pb_walk_reads *reads,
                            uint64_t print, uint64_t key) {
    const size_t bytes = offsetof(stack_entry, places) + reads->count * sizeof *reads->places;
    const uint32_t cells = (uint32_t)((bytes + PB_STACK_CELL_BYTES - 1) / PB_STACK_CELL_BYTES);
    const uint16_t cell = (uint16_t)(atomic_fetch_add(&known->next_cell, cells) % PB_STACK_CELLS);
    stack_entry *entry = entry_at(known, cell);
    entry->seal = print ^ key;
    entry->key = key;
    entry->frame = (uint32_t)(uintptr_t)caller;
    entry->count = (uint16_t)reads->count;
    for (size_t i = 0; i < reads->count; i++) {
        entry->places[i] = reads->places[i];
    }
    return cell;
}

void pb_known_stack_add(pb_known_stacks *known, pb_caller caller, uint64_t last_key,
                        const pb_walk_reads *reads, uint64_t key) {
    if (reads->count > PB_WALK_MAX_READS) {
        return;
    }
    const uint64_t print = fingerprint(known, caller, reads->places, reads->count);
    if (print == 0) {
        return;
    }
    _Atomic uint16_t *earlier = hint_for(known, print);
    uint16_t cell = atomic_load_explicit(earlier, memory_order_acquire);
    if (entry_at(known, cell)->seal != (print ^ key)) {
        cell = write_entry(known, caller, reads, print, key);
        atomic_store_explicit(earlier, cell, memory_order_release);
    }
    atomic_store_explicit(hint_for(known, clue_of(caller)), cell, memory_order_release);
    atomic_store_explicit(hint_for(known, clue_of(caller) ^ last_key), cell, memory_order_release);
}

void pb_known_stacks_forget(pb_known_stacks *known) {
    atomic_fetch_add(&known->generation, 1);
}
