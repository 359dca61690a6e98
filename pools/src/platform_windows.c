#include "platform.h"

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <malloc.h>
#include <stdlib.h>
#include <windows.h>

void *gp_aligned_allocate(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void gp_aligned_release(void *block) {
    _aligned_free(block);
}

/* Windows gives large pages only with a special privilege, and its heap keeps its pages to itself.
 */
void gp_advise_pages(void *block, size_t size, gp_page_advice advice) {
    (void)advice;
    (void)block;
    (void)size;
}

size_t gp_page_bytes(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *gp_pages_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

bool gp_pages_commit(void *start, size_t size) {
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void gp_pages_decommit(void *start, size_t size) {
    (void)VirtualFree(start, size, MEM_DECOMMIT);
}

void gp_pages_release(void *start, size_t size) {
    (void)size;
    (void)VirtualFree(start, 0, MEM_RELEASE);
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

bool gp_mutex_try_lock(gp_mutex *mutex) {
    return TryAcquireSRWLockExclusive((PSRWLOCK)&mutex->native) != 0;
}

void gp_mutex_unlock(gp_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)&mutex->native);
}

void gp_thread_yield(void) {
    SwitchToThread();
}

bool gp_fence_all_prepare(void) {
    return true;
}

void gp_fence_all_threads(void) {
    FlushProcessWriteBuffers();
}

uintptr_t gp_private_thread_self(void) {
    return GetCurrentThreadId();
}

/* Fibre-local storage is the only kind whose slots have a destructor. */
bool gp_exit_key_create(gp_exit_key *key, void(GP_EXIT_CALL *on_exit)(void *value)) {
    *key = FlsAlloc(on_exit);
    return *key != FLS_OUT_OF_INDEXES;
}

void gp_exit_key_delete(gp_exit_key key) {
    FlsFree(key);
}

bool gp_exit_key_set(gp_exit_key key, void *value) {
    return FlsSetValue(key, value) != 0;
}

bool gp_exit_key_defer(gp_exit_key key, void *value) {
    (void)key;
    (void)value;
    return false;
}

/* Windows has no fork. */
void gp_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before;
    (void)in_parent;
    (void)in_child;
}

/* A DLL's C library runs these when the DLL is unloaded. */
void gp_at_unload(void (*run)(void)) {
    atexit(run);
}

#endif
