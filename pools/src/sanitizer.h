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

/* Makes the tool report an error if the byte is forbidden. */
void gp_sanitizer_probe(const void *address);

#endif
