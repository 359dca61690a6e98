/* The calls that end a frame in a recorded game. The values are stored in recordings. */
#ifndef SCENARIOS_FRAME_SOURCE_H
#define SCENARIOS_FRAME_SOURCE_H

typedef enum sc_frame_source {
    SC_FRAME_MARKER,
    SC_FRAME_SDL_RENDER_PRESENT,
    SC_FRAME_SDL_GL_SWAP_WINDOW,
    SC_FRAME_SDL_FLIP,
    SC_FRAME_SDL_UPDATE_WINDOW_SURFACE,
    SC_FRAME_SDL_GL_SWAP_BUFFERS,
    SC_FRAME_GLX_SWAP_BUFFERS,
    SC_FRAME_EGL_SWAP_BUFFERS,
    SC_FRAME_SDL_UPDATE_WINDOW_SURFACE_RECTS,
    SC_FRAME_GLFW_SWAP_BUFFERS,
    SC_FRAME_VK_QUEUE_PRESENT,
    SC_FRAME_RAYLIB_END_DRAWING,
    SC_FRAME_EGL_SWAP_WITH_DAMAGE_KHR,
    SC_FRAME_EGL_SWAP_WITH_DAMAGE_EXT,
    SC_FRAME_SOURCE_COUNT
} sc_frame_source;

static inline const char *sc_frame_source_function(sc_frame_source source) {
    static const char *const functions[SC_FRAME_SOURCE_COUNT] = {"poolbench_frame",
                                                                 "SDL_RenderPresent",
                                                                 "SDL_GL_SwapWindow",
                                                                 "SDL_Flip",
                                                                 "SDL_UpdateWindowSurface",
                                                                 "SDL_GL_SwapBuffers",
                                                                 "glXSwapBuffers",
                                                                 "eglSwapBuffers",
                                                                 "SDL_UpdateWindowSurfaceRects",
                                                                 "glfwSwapBuffers",
                                                                 "vkQueuePresentKHR",
                                                                 "EndDrawing",
                                                                 "eglSwapBuffersWithDamageKHR",
                                                                 "eglSwapBuffersWithDamageEXT"};
    return functions[source];
}

#endif
