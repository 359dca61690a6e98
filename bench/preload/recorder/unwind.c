#include "unwind.h"

#ifdef __x86_64__

#include "frame_rule.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reading the unwind tables takes about a microsecond a frame, so each return address's rule is
 * cached. An entry is one word, which threads share without a lock. From the top: the address less
 * the bits that chose its set, the frame's size, where rbp was saved, and whether rbp is the base.
 * Sizes are in words, and a size of 0 ends the walk. */
enum {
    SET_BITS = 14,
    WAYS = 2,
    SAVED_SHIFT = 1,
    SAVED_BITS = 8,
    SIZE_SHIFT = SAVED_SHIFT + SAVED_BITS,
    SIZE_BITS = 21,
    TAG_SHIFT = SIZE_SHIFT + SIZE_BITS,
    PAGE_BITS = 12,
    KNOWN_PAGES = 32
};

static _Atomic uint64_t rules[1 << SET_BITS][WAYS];
static _Thread_local uintptr_t readable_pages[KNOWN_PAGES];

static __attribute__((noinline)) uint64_t learn_rule(uintptr_t address, _Atomic uint64_t *set) {
    uint64_t entry = address >> SET_BITS << TAG_SHIFT;
    pb_frame_rule rule;
    if (pb_frame_rule_find(address, &rule) && rule.frame_words < 1 << SIZE_BITS &&
        rule.saved_rbp_words < 1 << SAVED_BITS) {
        entry |= rule.frame_words << SIZE_SHIFT | rule.saved_rbp_words << SAVED_SHIFT |
                 (uint64_t)rule.from_rbp;
    }
    atomic_store_explicit(&set[1], atomic_load_explicit(&set[0], memory_order_relaxed),
                          memory_order_relaxed);
    atomic_store_explicit(&set[0], entry, memory_order_relaxed);
    return entry;
}

static inline uint64_t rule_for(uintptr_t address) {
    _Atomic uint64_t *set = rules[address % (1 << SET_BITS)];
    for (size_t way = 0; way < WAYS; way++) {
        uint64_t entry = atomic_load_explicit(&set[way], memory_order_relaxed);
        if (__builtin_expect(entry >> TAG_SHIFT == address >> SET_BITS, 1)) {
            return entry;
        }
    }
    return learn_rule(address, set);
}

/* The kernel reads the signal set before it rejects the invalid request, and changes nothing. */
static __attribute__((noinline)) bool probe_page(uintptr_t page) {
    int saved_errno = errno;
    syscall(SYS_rt_sigprocmask, -1, page << PAGE_BITS, NULL, sizeof(uint64_t));
    bool readable = page != 0 && errno != EFAULT;
    errno = saved_errno;
    if (readable) {
        readable_pages[page % KNOWN_PAGES] = page;
    }
    return readable;
}

/* Hand-written code, such as the entry of a fiber, can have tables that lead off its stack. */
static inline bool is_readable(const uintptr_t *word) {
    uintptr_t page = (uintptr_t)word >> PAGE_BITS;
    return __builtin_expect(readable_pages[page % KNOWN_PAGES] == page, 1) || probe_page(page);
}

size_t pb_unwind(pb_caller caller, uint64_t *addresses, size_t depth) {
    const uintptr_t *rbp = (const uintptr_t *)caller[0];
    const uintptr_t *rsp = caller + 2;
    uintptr_t address = caller[1];
    size_t count = 0;
    do {
        addresses[count++] = address;
        if (count == depth) {
            break;
        }
        uint64_t rule = rule_for(address);
        size_t frame_words = (rule >> SIZE_SHIFT) % (1 << SIZE_BITS);
        size_t saved_words = (rule >> SAVED_SHIFT) % (1 << SAVED_BITS);
        const uintptr_t *frame_end = (rule & 1 ? rbp : rsp) + frame_words;
        /* Selecting the address spares a branch that would be hard to predict. */
        const uintptr_t *saved = frame_end - (saved_words != 0 ? saved_words : 1);
        if (frame_words == 0 || saved < rsp || (uintptr_t)saved % sizeof *saved != 0 ||
            !is_readable(saved) || !is_readable(frame_end - 1)) {
            break;
        }
        uintptr_t saved_value = *saved;
        rbp = saved_words != 0 ? (const uintptr_t *)saved_value : rbp;
        rsp = frame_end;
        address = frame_end[-1];
    } while (address != 0);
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

#include <scenarios/channel.h>

#include <execinfo.h>

/* Other processors take libc's unwinder, which is many times slower. */
size_t pb_unwind(pb_caller caller, uint64_t *addresses, size_t depth) {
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
    return count;
}

void pb_unwind_forget(void) {
}

#endif
