/* The calls that end a game's frames, for a library that links poolbench_frame_hooks. */
#ifndef BENCH_PRELOAD_HOOKING_FRAMES_H
#define BENCH_PRELOAD_HOOKING_FRAMES_H

#include <scenarios/frame_source.h>

#include <stddef.h>
#include <stdint.h>

/* The library defines this. It runs on the game's thread, after the call, which took
 * `presenting_ns`. Where one such call makes another, only the outermost counts; a game may still
 * use several, such as the marker and SDL. `target` is the argument that says
 * where the frame went, or 0: a window, a renderer, a surface or Vulkan's description. */
void pb_frame_ended(sc_frame_source source, uint64_t presenting_ns, uintptr_t target);

/* The window that a present went to. `word_at` gives 0 for a word that cannot be read. A Vulkan
 * present may go to several swapchains, and is taken for its first one's. */
uint64_t pb_window_of(sc_frame_source source, uintptr_t target,
                      uintptr_t (*word_at)(uintptr_t address, size_t index));

#endif
