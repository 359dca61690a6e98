#include "platform.h"

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <malloc.h>
#include <windows.h>

void *gp_aligned_allocate(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void gp_aligned_release(void *block) {
    _aligned_free(block);
}

/* Windows gives large pages only to a process with a special privilege. */
void gp_prefer_huge_pages(void *block, size_t size) {
    (void)block;
    (void)size;
}

uint64_t gp_clock_ns(void) {
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart;
    uint64_t ticks_per_s = (uint64_t)frequency.QuadPart;
    return ticks / ticks_per_s * 1000000000u + ticks % ticks_per_s * 1000000000u / ticks_per_s;
}

bool gp_mutex_init(gp_mutex *mutex) {
    InitializeSRWLock((PSRWLOCK)&mutex->native);
    return true;
}

void gp_mutex_destroy(gp_mutex *mutex) {
    (void)mutex;
}

void gp_mutex_lock(gp_mutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)&mutex->native);
}

void gp_mutex_unlock(gp_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)&mutex->native);
}

void gp_thread_yield(void) {
    SwitchToThread();
}

/* Fibre-local storage is the only kind whose slots have a destructor. */
static INIT_ONCE windows_exit_once = INIT_ONCE_STATIC_INIT;
static DWORD windows_exit_slot = FLS_OUT_OF_INDEXES;

static void WINAPI windows_run_exit_hooks(void *first) {
    for (gp_exit_hook *hook = first, *next; hook != NULL; hook = next) {
        next = hook->next;
        hook->run();
    }
}

static BOOL CALLBACK windows_create_exit_slot(PINIT_ONCE once, void *parameter, void **context) {
    (void)once;
    (void)parameter;
    (void)context;
    windows_exit_slot = FlsAlloc(windows_run_exit_hooks);
    return windows_exit_slot != FLS_OUT_OF_INDEXES;
}

bool gp_at_thread_exit(gp_exit_hook *hook) {
    if (!InitOnceExecuteOnce(&windows_exit_once, windows_create_exit_slot, NULL, NULL)) {
        return false;
    }
    gp_exit_hook *first = FlsGetValue(windows_exit_slot);
    if (first == hook) {
        return true; /* it ran early, when another fibre of this thread was deleted */
    }
    hook->next = first;
    return FlsSetValue(windows_exit_slot, hook) != 0;
}

#endif
