/* Stands in for the calls that show a frame. One may call another, so all are sent, and the reader
 * of the recording chooses among them. */
#include "events.h"
#include "hooks.h"
#include "next.h"

static sc_next presenters[SC_FRAME_SOURCE_COUNT];

__attribute__((constructor)) static void prepare_presenters(void) {
    for (sc_frame_source source = SC_FRAME_MARKER + 1; source < SC_FRAME_SOURCE_COUNT; source++) {
        presenters[source].name = sc_frame_source_function(source);
        sc_next_prepare(&presenters[source]);
    }
}

static void end_frame(sc_frame_source source) {
    if (sc_enter()) {
        sc_send_frame(source);
        sc_leave();
    }
}

/* Each of them takes at most two integers or pointers and returns at most one, all in registers,
 * so one signature forwards them all, for SDL 1, 2 and 3. */
static uintptr_t present(sc_frame_source source, uintptr_t first, uintptr_t second) {
    /* Another library's constructor may present before ours has run. */
    if (presenters[source].name == NULL) {
        prepare_presenters();
    }
    sc_function real = sc_next_get(&presenters[source]);
    uintptr_t result = real ? ((uintptr_t(*)(uintptr_t, uintptr_t))real)(first, second) : 0;
    end_frame(source);
    return result;
}

#define HOOK_PRESENT(symbol, source)                                                               \
    SC_EXPORT uintptr_t symbol(uintptr_t first, uintptr_t second);                                 \
    uintptr_t symbol(uintptr_t first, uintptr_t second) {                                          \
        return present(source, first, second);                                                     \
    }

HOOK_PRESENT(SDL_RenderPresent, SC_FRAME_SDL_RENDER_PRESENT)
HOOK_PRESENT(SDL_GL_SwapWindow, SC_FRAME_SDL_GL_SWAP_WINDOW)
HOOK_PRESENT(SDL_Flip, SC_FRAME_SDL_FLIP)
HOOK_PRESENT(SDL_UpdateWindowSurface, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE)
HOOK_PRESENT(SDL_GL_SwapBuffers, SC_FRAME_SDL_GL_SWAP_BUFFERS)
HOOK_PRESENT(glXSwapBuffers, SC_FRAME_GLX_SWAP_BUFFERS)
HOOK_PRESENT(eglSwapBuffers, SC_FRAME_EGL_SWAP_BUFFERS)

/* What poolbench_frame.h looks up. */
SC_EXPORT void poolbench_recorder_frame(void);
void poolbench_recorder_frame(void) {
    end_frame(SC_FRAME_MARKER);
}
