/* Tells AddressSanitizer and Valgrind's Memcheck which objects are off limits. */
#ifndef GAMEPOOL_SANITIZER_H
#define GAMEPOOL_SANITIZER_H

#include <stdbool.h>
#include <stddef.h>

/* Whether either watches this process. The other calls are harmless when neither does. */
bool gp_sanitizer_is_watching(void);

/* Threads may call these at the same time for ranges that do not overlap. */
void gp_sanitizer_forbid(const void *start, size_t size);
void gp_sanitizer_allow(const void *start, size_t size);

/* Forbids an idle object, but for the words that may point at heap blocks which it still holds:
 * leak checkers do not read forbidden memory. Those are the words that point at the start of a
 * block, or any that look like an address if the object `has_members` which outlast a use. With an
 * alignment below 8, AddressSanitizer can also miss an access to its first or last few bytes. */
void gp_sanitizer_forbid_idle(const void *object, size_t size, size_t stride, bool has_members);

/* Makes the tool report an error if the byte is forbidden. */
void gp_sanitizer_probe(const void *address);

/* Whether LeakSanitizer is in this process. */
bool gp_sanitizer_seeks_leaks(void);

/* Whether ThreadSanitizer is, and cannot see this library's atomic accesses. If so, an acquire
 * tells it that the thread has come after each earlier release of the same address. */
bool gp_sanitizer_seeks_races(void);
void gp_sanitizer_acquire(void *address);
void gp_sanitizer_release(void *address);

#endif
