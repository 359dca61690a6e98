#include "hooking/frames.h"

#include "hooking/hook.h"

#include <scenarios/ticks.h>

#include <errno.h>

enum {
    VK_PRESENT_INFO_TYPE = 1000001001,
    /* The words of a VkPresentInfoKHR. */
    VK_TYPE_WORD = 0,
    VK_SWAPCHAINS_WORD = 5
};

/* Each call takes at most four integers or pointers and returns at most one, all in registers, so
 * one signature forwards them all. */
typedef uintptr_t presenter(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static _Thread_local bool presenting;

static uintptr_t target_of(sc_frame_source source, uintptr_t first, uintptr_t second) {
    switch (source) {
    case SC_FRAME_SDL_GL_SWAP_BUFFERS:
    case SC_FRAME_RAYLIB_END_DRAWING:
        return 0;
    case SC_FRAME_GLX_SWAP_BUFFERS:
    case SC_FRAME_EGL_SWAP_BUFFERS:
    case SC_FRAME_EGL_SWAP_WITH_DAMAGE_KHR:
    case SC_FRAME_EGL_SWAP_WITH_DAMAGE_EXT:
    case SC_FRAME_VK_QUEUE_PRESENT:
        return second;
    default:
        return first;
    }
}

uint64_t pb_window_of(sc_frame_source source, uintptr_t target,
                      uintptr_t (*word_at)(uintptr_t address, size_t index)) {
    if (source != SC_FRAME_VK_QUEUE_PRESENT) {
        return target;
    }
    if ((uint32_t)word_at(target, VK_TYPE_WORD) != VK_PRESENT_INFO_TYPE) {
        return 0;
    }
    return word_at(word_at(target, VK_SWAPCHAINS_WORD), 0);
}

static void end_frame(sc_frame_source source, uint64_t presenting_ns, uintptr_t target) {
    int saved_errno = errno;
    pb_frame_ended(source, presenting_ns, target);
    errno = saved_errno;
}

static __attribute__((noinline)) uintptr_t present(presenter *real, uintptr_t a, uintptr_t b,
                                                   uintptr_t c, uintptr_t d,
                                                   sc_frame_source source) {
    if (presenting) {
        return real(a, b, c, d);
    }
    presenting = true;
    uint64_t start_ns = sc_clock_ns(CLOCK_MONOTONIC);
    uintptr_t result = real(a, b, c, d);
    presenting = false;
    end_frame(source, sc_clock_ns(CLOCK_MONOTONIC) - start_ns, target_of(source, a, b));
    return result;
}

/* Any library might have an EndDrawing. */
static bool is_raylib(const pb_image *definer) {
    return pb_image_function(definer, "rlglInit", NULL) != NULL;
}

#define HOOK_PRESENT(name, filter, source)                                                         \
    PB_HOOK(name, present, filter, uintptr_t,                                                      \
            (uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d), (a, b, c, d, source))

HOOK_PRESENT(SDL_RenderPresent, NULL, SC_FRAME_SDL_RENDER_PRESENT)
HOOK_PRESENT(SDL_GL_SwapWindow, NULL, SC_FRAME_SDL_GL_SWAP_WINDOW)
HOOK_PRESENT(SDL_Flip, NULL, SC_FRAME_SDL_FLIP)
HOOK_PRESENT(SDL_UpdateWindowSurface, NULL, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE)
HOOK_PRESENT(SDL_UpdateWindowSurfaceRects, NULL, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE_RECTS)
HOOK_PRESENT(SDL_GL_SwapBuffers, NULL, SC_FRAME_SDL_GL_SWAP_BUFFERS)
HOOK_PRESENT(glXSwapBuffers, NULL, SC_FRAME_GLX_SWAP_BUFFERS)
HOOK_PRESENT(eglSwapBuffers, NULL, SC_FRAME_EGL_SWAP_BUFFERS)
HOOK_PRESENT(eglSwapBuffersWithDamageKHR, NULL, SC_FRAME_EGL_SWAP_WITH_DAMAGE_KHR)
HOOK_PRESENT(eglSwapBuffersWithDamageEXT, NULL, SC_FRAME_EGL_SWAP_WITH_DAMAGE_EXT)
HOOK_PRESENT(glfwSwapBuffers, NULL, SC_FRAME_GLFW_SWAP_BUFFERS)
HOOK_PRESENT(vkQueuePresentKHR, NULL, SC_FRAME_VK_QUEUE_PRESENT)
HOOK_PRESENT(EndDrawing, is_raylib, SC_FRAME_RAYLIB_END_DRAWING)

/* Vulkan, GLX and EGL hand out functions that are no symbols, these look-ups among them. */
static pb_function fetch(pb_function (*real)(const char *), const char *name) {
    return pb_hook_wrap(name, real(name));
}

static pb_function fetch_from(pb_function (*real)(void *, const char *), void *owner,
                              const char *name) {
    return pb_hook_wrap(name, real(owner, name));
}

PB_HOOK(glXGetProcAddress, fetch, NULL, pb_function, (const char *name), (name))
PB_HOOK(glXGetProcAddressARB, fetch, NULL, pb_function, (const char *name), (name))
PB_HOOK(eglGetProcAddress, fetch, NULL, pb_function, (const char *name), (name))
PB_HOOK(vkGetInstanceProcAddr, fetch_from, NULL, pb_function, (void *owner, const char *name),
        (owner, name))
PB_HOOK(vkGetDeviceProcAddr, fetch_from, NULL, pb_function, (void *owner, const char *name),
        (owner, name))

/* What poolbench_frame.h looks up. */
PB_EXPORT void poolbench_recorder_frame(void);
void poolbench_recorder_frame(void) {
    end_frame(SC_FRAME_MARKER, 0, 0);
}
