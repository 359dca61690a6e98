/* The calls that end a game's frames, for a library that links poolbench_frame_hooks. */
#ifndef BENCH_PRELOAD_HOOKING_FRAMES_H
#define BENCH_PRELOAD_HOOKING_FRAMES_H

#include <scenarios/frame_source.h>

#include <stdint.h>

/* The library defines this. It runs on the game's thread, after the call, which took
 * `presenting_ns`. Where one such call makes another, only the outermost counts; a game may still
 * use several, such as the marker and SDL. `target` is the argument that says
 * where the frame went, or 0: a window, a renderer, a surface or Vulkan's description. */
void pb_frame_ended(sc_frame_source source, uint64_t presenting_ns, uintptr_t target);

#endif
