#ifndef GAMEPOOL_MALLOC_FATAL_H
#define GAMEPOOL_MALLOC_FATAL_H

#pragma GCC visibility push(hidden)

/* Each writes one line to standard error, and aborts. free has no way to return an error, and to go
 * on would hand one block to two owners. */
__attribute__((cold)) _Noreturn void gpm_fatal(const char *reason);
__attribute__((cold)) _Noreturn void gpm_fatal_free(void);

#pragma GCC visibility pop

#endif
