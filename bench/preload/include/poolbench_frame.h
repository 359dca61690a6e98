/* Call poolbench_frame() at the end of each frame, from one thread, to tell `poolbench record`
 * where frames end. From poolbench_loading(1) until poolbench_loading(0), which any thread may
 * call, the game is loading and not playing.
 *
 * There is nothing to link (before glibc 2.34, -ldl). Without the recorder a call costs one branch,
 * and on other systems than Linux nothing. Copy this file freely. */
#ifndef POOLBENCH_FRAME_H
#define POOLBENCH_FRAME_H

#ifdef __linux__
#include <dlfcn.h>
#include <string.h>

/* Private. `known` holds its own address until the look-up, and then the function's or NULL. */
static inline void *poolbench_frame_find(void **known, const char *name) {
    void *found = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (found && found == known) {
        void *program = dlopen(NULL, RTLD_LAZY);
        found = program ? dlsym(program, name) : program;
        __atomic_store_n(known, found, __ATOMIC_RELAXED);
    }
    return found;
}

static inline void poolbench_frame(void) {
    static void *known = &known;
    void *found = poolbench_frame_find(&known, "poolbench_recorder_frame");
    if (found) {
        void (*mark)(void);
        memcpy(&mark, &found, sizeof mark);
        mark();
    }
}

static inline void poolbench_loading(int is_loading) {
    static void *known = &known;
    void *found = poolbench_frame_find(&known, "poolbench_recorder_loading");
    if (found) {
        void (*mark)(int);
        memcpy(&mark, &found, sizeof mark);
        mark(is_loading);
    }
}
#else
static inline void poolbench_frame(void) {
}

static inline void poolbench_loading(int is_loading) {
    (void)is_loading;
}
#endif

#endif
