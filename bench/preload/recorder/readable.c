#include "readable.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    LARGEST_GROWTH_BYTES = 8 << 20 /* a frame further below the thread's stack is on another */
};

_Thread_local pb_readable pb_thread_stack;

/* An unreadable page below the thread's stack, which therefore starts above it. */
static _Thread_local uintptr_t highest_gap;

static uintptr_t page_of(uintptr_t address) {
    return address / PAGE_BYTES * PAGE_BYTES;
}

/* The kernel reads the signal set before it rejects the invalid request, and changes nothing. */
static bool is_readable(uintptr_t page) {
    const int saved_errno = errno;
    syscall(SYS_rt_sigprocmask, -1, page, NULL, sizeof(uint64_t));
    const bool readable = page != 0 && errno != EFAULT;
    errno = saved_errno;
    return readable;
}

/* A frame is on the thread's stack if no guard page or hole lies between them. */
static bool grow_thread_stack(uintptr_t first_page) {
    pb_readable *stack = &pb_thread_stack;
    if (stack->bytes == 0) {
        /* libc keeps a new thread's record at the top of its stack. */
        *stack = (pb_readable){page_of((uintptr_t)pthread_self()), PAGE_BYTES};
    }
    if (first_page <= highest_gap || stack->start - first_page > LARGEST_GROWTH_BYTES) {
        return false;
    }
    for (uintptr_t page = first_page; page < stack->start; page += PAGE_BYTES) {
        if (!is_readable(page)) {
            highest_gap = page;
            return false;
        }
    }
    stack->bytes += stack->start - first_page;
    stack->start = first_page;
    return true;
}

pb_readable pb_readable_find(uintptr_t frame) {
    const uintptr_t page = page_of(frame);
    return grow_thread_stack(page) ? pb_thread_stack : (pb_readable){page, PAGE_BYTES};
}

pb_readable pb_readable_extend(pb_readable known, uintptr_t word) {
    const uintptr_t page = page_of(word);
    if (!is_readable(page)) {
        return (pb_readable){0};
    }
    if (page == known.start + known.bytes) {
        return (pb_readable){known.start, known.bytes + PAGE_BYTES};
    }
    return (pb_readable){page, PAGE_BYTES};
}

/* The first thread's record is elsewhere, but the program's arguments lie above all its frames. */
__attribute__((constructor(101))) static void note_first_stack(int count, char **words) {
    (void)count;
    pb_thread_stack = (pb_readable){page_of((uintptr_t)words), PAGE_BYTES};
}
