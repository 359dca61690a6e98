/* Call poolbench_frame() at the end of each frame, from one thread, to tell `poolbench record`
 * where frames end. There is nothing to link (before glibc 2.34, -ldl). Without the recorder the
 * call costs one branch, and on other systems than Linux nothing. Copy this file freely. */
#ifndef POOLBENCH_FRAME_H
#define POOLBENCH_FRAME_H

#ifdef __linux__
#include <dlfcn.h>
#include <string.h>

static inline void poolbench_frame(void) {
    static void (*mark)(void);
    static int looked_up;
    if (!looked_up) {
        void *program = dlopen(NULL, RTLD_LAZY);
        void *found = program ? dlsym(program, "poolbench_recorder_frame") : program;
        memcpy(&mark, &found, sizeof mark);
        looked_up = 1;
    }
    if (mark) {
        mark();
    }
}
#else
static inline void poolbench_frame(void) {
}
#endif

#endif
