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

static inline uint16_t cell_for(pb_known_stacks *known, uint64_t clue) {
    return atomic_load_explicit(hint_for(known, clue), memory_order_acquire);
}

/* Stacks that are equally deep in bytes and end in one call are often the same. */
static inline uint64_t clue_of(pb_caller caller) {
    return (uintptr_t)caller << 20 ^ caller[1];
}

static inline uint64_t with_word(uint64_t print, uintptr_t word) {
    return (print << 23 | print >> 41) ^ word * MIX;
}

/* Goes on with a fingerprint beyond what is known to be readable, as on a fiber's stack. */
static __attribute__((noinline)) uint64_t finish_warily(uint64_t print, pb_caller caller,
                                                        const volatile uint16_t *places,
                                                        size_t count, pb_readable readable) {
    for (size_t i = 0; i < count; i++) {
        const uintptr_t *word = caller + places[i];
        if (!pb_can_read(&readable, word)) {
            return 0;
        }
        print = with_word(print, *word);
    }
    return print;
}

/* Gives 0 if a word cannot be read. The loads and multiplications do not wait for each other. */
static inline __attribute__((always_inline)) uint64_t fingerprint(const pb_known_stacks *known,
                                                                  pb_caller caller,
                                                                  const volatile uint16_t *places,
                                                                  size_t count) {
    const pb_readable readable = pb_readable_around(caller);
    const size_t safe_words =
        (readable.start + readable.bytes - (uintptr_t)caller) / sizeof *caller;
    uint64_t print = atomic_load_explicit(&known->generation, memory_order_relaxed) * MIX;
    print += (uintptr_t)caller;
    for (size_t i = 0; i < count; i++) {
        const size_t place = places[i];
        if (__builtin_expect(place >= safe_words, 0)) {
            return finish_warily(print, caller, places + i, count - i, readable);
        }
        print = with_word(print, caller[place]);
    }
    return print;
}

/* Gives the entry's key if it matches. `print` is then, or otherwise, that of the stack's words. */
static inline __attribute__((always_inline)) uint64_t
key_if_same(pb_known_stacks *known, uint16_t cell, pb_caller caller, uint64_t *print) {
    const stack_entry *entry = entry_at(known, cell);
    const size_t count = entry->count;
    if (entry->frame != (uint32_t)(uintptr_t)caller || count > PB_WALK_MAX_READS) {
        return 0;
    }
    const uint64_t key = entry->key;
    *print = fingerprint(known, caller, entry->places, count);
    return (*print ^ key) == entry->seal ? key : 0;
}

/* Many stacks have their words in the same places, so a wrong guess may still give the right
 * fingerprint. Without one, the latest stack that ended like this one is tried first. */
static __attribute__((noinline)) uint64_t guess_again(pb_known_stacks *known, pb_caller caller,
                                                      uint64_t print, _Atomic uint16_t *sequel) {
    uint16_t cell = 0;
    uint64_t key = 0;
    if (print == 0) {
        cell = cell_for(known, clue_of(caller));
        key = key_if_same(known, cell, caller, &print);
    }
    if (key == 0) {
        cell = cell_for(known, print);
        key = key_if_same(known, cell, caller, &print);
    }
    if (key != 0) {
        atomic_store_explicit(sequel, cell, memory_order_release);
    }
    return key;
}

/* A game repeats itself, so the best guess is the stack that came at this point before. */
uint64_t pb_known_stack_find(pb_known_stacks *known, pb_caller caller, uint64_t history) {
    _Atomic uint16_t *sequel = hint_for(known, clue_of(caller) ^ history);
    const uint16_t guess = atomic_load_explicit(sequel, memory_order_acquire);
    uint64_t print = 0;
    const uint64_t key = key_if_same(known, guess, caller, &print);
    return __builtin_expect(key != 0, 1) ? key : guess_again(known, caller, print, sequel);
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

void pb_known_stack_add(pb_known_stacks *known, pb_caller caller, uint64_t history,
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
    /* A seal is not enough: as the cells wrap round, the first entry can lose only its end. */
    uint64_t earlier_print = 0;
    if (key_if_same(known, cell, caller, &earlier_print) != key) {
        cell = write_entry(known, caller, reads, print, key);
        atomic_store_explicit(earlier, cell, memory_order_release);
    }
    atomic_store_explicit(hint_for(known, clue_of(caller)), cell, memory_order_release);
    atomic_store_explicit(hint_for(known, clue_of(caller) ^ history), cell, memory_order_release);
}

void pb_known_stacks_forget(pb_known_stacks *known) {
    atomic_fetch_add(&known->generation, 1);
}
