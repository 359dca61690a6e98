#include "sanitizer.h"

#include <stdint.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZER_ASAN_BUILD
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
