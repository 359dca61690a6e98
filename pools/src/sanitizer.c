#include "sanitizer.h"

#include <stdint.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZER_ASAN_BUILD
#endif
#if __has_feature(thread_sanitizer)
#define SANITIZER_TSAN_BUILD
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(SANITIZER_ASAN_BUILD)
#include <sanitizer/asan_interface.h>
#define SANITIZER_ASAN_LINKED true
#elif defined(__ELF__)
/* Weak, so that an ordinary build of the library still serves a game built with the sanitizer. */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
#define SANITIZER_ASAN_LINKED (__asan_poison_memory_region != NULL)
#endif

#if defined(__has_include) && !defined(_WIN32) && !defined(NVALGRIND)
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define SANITIZER_MEMCHECK
#endif
#endif

#ifdef __ELF__
__attribute__((weak)) void __lsan_do_leak_check(void);
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *address);
#define SANITIZER_LSAN_LINKED (__lsan_do_leak_check != NULL)
#if !defined(__SANITIZE_THREAD__) && !defined(SANITIZER_TSAN_BUILD)
__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);
#define SANITIZER_TSAN_LINKED (__tsan_acquire != NULL)
#endif
#endif

/* AddressSanitizer keeps one mark for this many bytes. Forbidding rounds inwards and allowing
 * outwards, so two threads never write different marks for bytes that their objects share. */
#define SANITIZER_GRANULE ((uintptr_t)8)

bool gp_sanitizer_is_watching(void) {
    bool watching = false;
#ifdef SANITIZER_ASAN_LINKED
    watching = SANITIZER_ASAN_LINKED;
#endif
#ifdef SANITIZER_MEMCHECK
    /* Only Memcheck answers this request, so Callgrind still profiles the ordinary path. */
    char byte = 0;
    char validity = 0;
    watching = watching || VALGRIND_GET_VBITS(&byte, &validity, 1) == 1;
#endif
    return watching;
}

void gp_sanitizer_forbid(const void *start, size_t size) {
    (void)start;
    (void)size;
#ifdef SANITIZER_ASAN_LINKED
    uintptr_t low = ((uintptr_t)start + SANITIZER_GRANULE - 1) & ~(SANITIZER_GRANULE - 1);
    uintptr_t high = ((uintptr_t)start + size) & ~(SANITIZER_GRANULE - 1);
    if (SANITIZER_ASAN_LINKED && low < high) {
        __asan_poison_memory_region((void *)low, high - low);
    }
#endif
#ifdef SANITIZER_MEMCHECK
    (void)VALGRIND_MAKE_MEM_NOACCESS(start, size);
#endif
}

void gp_sanitizer_allow(const void *start, size_t size) {
    (void)start;
    (void)size;
#ifdef SANITIZER_ASAN_LINKED
    uintptr_t low = (uintptr_t)start & ~(SANITIZER_GRANULE - 1);
    uintptr_t high = ((uintptr_t)start + size + SANITIZER_GRANULE - 1) & ~(SANITIZER_GRANULE - 1);
    if (SANITIZER_ASAN_LINKED) {
        __asan_unpoison_memory_region((void *)low, high - low);
    }
#endif
#ifdef SANITIZER_MEMCHECK
    /* Defined, because an object's bytes survive its return. */
    (void)VALGRIND_MAKE_MEM_DEFINED(start, size);
#endif
}

void gp_sanitizer_probe(const void *address) {
    /* A real call to memcpy is checked even when this file is not instrumented. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    char byte;
    copy(&byte, address, 1);
}

bool gp_sanitizer_seeks_leaks(void) {
#ifdef SANITIZER_LSAN_LINKED
    return SANITIZER_LSAN_LINKED;
#else
    return false;
#endif
}

#ifdef SANITIZER_LSAN_LINKED
/* The word may be one that the game has forbidden, or has never written. */
__attribute__((no_sanitize_address)) static bool sanitizer_holds_block(uintptr_t word,
                                                                       bool has_members) {
    typedef uintptr_t __attribute__((may_alias)) any_word;
    uintptr_t value = *(const volatile any_word *)word;
#ifdef SANITIZER_MEMCHECK
    (void)VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
#endif
    if (value < (uintptr_t)1 << 20 || (uint64_t)value >> 48 != 0) {
        return false;
    }
    return has_members ||
           (__sanitizer_get_ownership != NULL && __sanitizer_get_ownership((void *)value) != 0);
}
#endif

void gp_sanitizer_forbid_idle(const void *object, size_t size, size_t stride, bool has_members) {
    uintptr_t start = (uintptr_t)object;
#ifdef SANITIZER_LSAN_LINKED
    uintptr_t word = (start + sizeof word - 1) & ~(sizeof word - 1);
    for (; word + sizeof word <= (uintptr_t)object + size; word += sizeof word) {
        if (sanitizer_holds_block(word, has_members)) {
            gp_sanitizer_forbid((void *)start, word - start);
            start = word + sizeof word;
        }
    }
#else
    (void)size;
    (void)has_members;
#endif
    gp_sanitizer_forbid((void *)start, (uintptr_t)object + stride - start);
}

bool gp_sanitizer_seeks_races(void) {
#ifdef SANITIZER_TSAN_LINKED
    return SANITIZER_TSAN_LINKED;
#else
    return false;
#endif
}

void gp_sanitizer_acquire(void *address) {
    (void)address;
#ifdef SANITIZER_TSAN_LINKED
    if (SANITIZER_TSAN_LINKED) {
        __tsan_acquire(address);
    }
#endif
}

void gp_sanitizer_release(void *address) {
    (void)address;
#ifdef SANITIZER_TSAN_LINKED
    if (SANITIZER_TSAN_LINKED) {
        __tsan_release(address);
    }
#endif
}
