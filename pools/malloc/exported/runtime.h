/* The C++ runtime's own operators. When memory has run out they do what C cannot: call the
 * new-handler, and throw or catch std::bad_alloc. They allocate with malloc, and so from this heap.
 * This library therefore needs no C++ runtime, and suits whichever the game has. */
#ifndef GAMEPOOL_MALLOC_EXPORTED_RUNTIME_H
#define GAMEPOOL_MALLOC_EXPORTED_RUNTIME_H

#pragma GCC visibility push(hidden)

/* The operator with this mangled name that `caller`, a return address, would have had without this
 * library. NULL if there is none, as when the runtime is linked into the program. `known` keeps an
 * answer that holds for every caller. */
__attribute__((cold)) void *gpm_runtime_operator(const char *name, const void *caller,
                                                 void **known);

/* Runs the new-handler, or throws std::bad_alloc if there is none. For when there is no operator.
 */
__attribute__((cold)) void gpm_runtime_handle_failure(void);

#pragma GCC visibility pop

#endif
