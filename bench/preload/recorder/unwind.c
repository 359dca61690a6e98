#include "unwind.h"

#ifdef __x86_64__

#include "frame_rule.h"
#include "readable.h"

#include <stdatomic.h>

/* Reading the unwind tables takes about a microsecond a frame, so each return address's rule is
 * cached. An entry is one word, which threads share without a lock. From the top: the address less
 * the bits that chose its set, then the rule's `words`, `saved_rbp_words` and `kind`. */
enum {
    ADDRESS_BITS = 47,
    SET_BITS = 14,
    WAYS = 2,
    KIND_BITS = 3,
    SAVED_BITS = 8,
    WORDS_SHIFT = KIND_BITS + SAVED_BITS,
    WORDS_BITS = 20,
    TAG_SHIFT = WORDS_SHIFT + WORDS_BITS
};

static _Atomic uint64_t rules[1 << SET_BITS][WAYS];

static __attribute__((noinline)) uint64_t learn_rule(uintptr_t address, _Atomic uint64_t *set) {
    if (address >> ADDRESS_BITS != 0) {
        return PB_FRAME_UNKNOWN;
    }
    uint64_t entry = address >> SET_BITS << TAG_SHIFT;
    const pb_frame_rule rule = pb_frame_rule_find(address);
    if (rule.words < 1 << WORDS_BITS && rule.saved_rbp_words < 1 << SAVED_BITS) {
        entry |= rule.words << WORDS_SHIFT | rule.saved_rbp_words << KIND_BITS | rule.kind;
    }
    atomic_store_explicit(&set[1], atomic_load_explicit(&set[0], memory_order_relaxed),
                          memory_order_relaxed);
    atomic_store_explicit(&set[0], entry, memory_order_relaxed);
    return entry;
}

static inline uint64_t entry_for(uintptr_t address) {
    _Atomic uint64_t *set = rules[address % (1 << SET_BITS)];
    for (size_t way = 0; way < WAYS; way++) {
        uint64_t entry = atomic_load_explicit(&set[way], memory_order_relaxed);
        if (__builtin_expect(entry >> TAG_SHIFT == address >> SET_BITS, 1)) {
            return entry;
        }
    }
    return learn_rule(address, set);
}

static inline pb_frame_rule rule_for(uintptr_t address) {
    const uint64_t entry = entry_for(address);
    return (pb_frame_rule){.kind = (pb_frame_kind)(entry % (1 << KIND_BITS)),
                           .words = (entry >> WORDS_SHIFT) % (1 << WORDS_BITS),
                           .saved_rbp_words = (entry >> KIND_BITS) % (1 << SAVED_BITS)};
}

typedef struct walker {
    pb_caller caller;
    const uintptr_t *rsp;
    const uintptr_t *saved_rbp; /* read only when a frame needs it, since it is often just data */
    pb_readable readable;
    uint16_t *places;
    size_t read_count;
} walker;

static inline bool read_word(walker *walk, const uintptr_t *word, uintptr_t *value) {
    if (!pb_can_read(&walk->readable, word)) {
        return false;
    }
    const size_t place = ((uintptr_t)word - (uintptr_t)walk->caller) / sizeof *word;
    if (place <= UINT16_MAX && walk->read_count < PB_WALK_MAX_READS) {
        walk->places[walk->read_count++] = (uint16_t)place;
    } else {
        walk->read_count = PB_WALK_MAX_READS + 1;
    }
    *value = *word;
    return true;
}

/* Reads a word that must point further up the stack. Gives NULL if it does not. */
static inline const uintptr_t *read_link(walker *walk, const uintptr_t *word) {
    uintptr_t link;
    if (!read_word(walk, word, &link) || link % sizeof link != 0 || link < (uintptr_t)walk->rsp) {
        return NULL;
    }
    return (const uintptr_t *)link;
}

/* Moves to the end of the frame. Gives false if that cannot be found. */
static inline bool leave_frame(walker *walk, pb_frame_rule rule) {
    const uintptr_t *base =
        rule.kind == PB_FRAME_FROM_RSP ? walk->rsp : read_link(walk, walk->saved_rbp);
    if (base == NULL) {
        return false;
    }
    const uintptr_t *end = base + rule.words;
    if (rule.kind == PB_FRAME_REALIGNED) {
        end = read_link(walk, base - rule.words);
        walk->saved_rbp = base;
    } else {
        walk->saved_rbp = rule.saved_rbp_words != 0 ? end - rule.saved_rbp_words : walk->saved_rbp;
    }
    const bool rises = (uintptr_t)end > (uintptr_t)walk->rsp;
    walk->rsp = end;
    return rises;
}

/* Gives the return address of the function that holds `address`, 0 if that is the outermost, or
 * SC_STACK_LOST. */
static inline uintptr_t step(walker *walk, uintptr_t address) {
    const pb_frame_rule rule = rule_for(address);
    if (rule.kind == PB_FRAME_OUTERMOST) {
        return 0;
    }
    if (rule.kind == PB_FRAME_UNKNOWN || !leave_frame(walk, rule)) {
        return SC_STACK_LOST;
    }
    return read_word(walk, walk->rsp - 1, &address) ? address : SC_STACK_LOST;
}

size_t pb_unwind(pb_caller caller, uint64_t *addresses, size_t depth, pb_walk_reads *reads) {
    walker walk = {.caller = caller,
                   .rsp = caller + 2,
                   .saved_rbp = caller,
                   .readable = pb_readable_around(caller),
                   .places = reads->places};
    uintptr_t address = SC_STACK_LOST;
    read_word(&walk, caller + 1, &address);
    size_t count = 0;
    do {
        addresses[count++] = address;
        address = count < depth && address != SC_STACK_LOST ? step(&walk, address) : 0;
    } while (address != 0);
    reads->count = walk.read_count;
    return count;
}

void pb_unwind_forget(void) {
    for (size_t set = 0; set < 1 << SET_BITS; set++) {
        for (size_t way = 0; way < WAYS; way++) {
            atomic_store_explicit(&rules[set][way], 0, memory_order_relaxed);
        }
    }
}

#else

#include <execinfo.h>

/* Other processors take libc's unwinder, which is many times slower. */
size_t pb_unwind(pb_caller caller, uint64_t *addresses, size_t depth, pb_walk_reads *reads) {
    enum {
        RECORDER_FRAMES = 8
    };
    void *frames[SC_CHANNEL_MAX_DEPTH + RECORDER_FRAMES];
    int found = backtrace(frames, (int)depth + RECORDER_FRAMES);
    int first = 0;
    while (first < found && (uintptr_t)frames[first] != caller[1]) {
        first++;
    }
    size_t count = 0;
    addresses[count++] = caller[1];
    for (int i = first + 1; i < found && count < depth; i++) {
        addresses[count++] = (uintptr_t)frames[i];
    }
    reads->count = PB_WALK_MAX_READS + 1;
    return count;
}

void pb_unwind_forget(void) {
}

#endif
