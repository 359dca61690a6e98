/* A stand-in for SDL and EGL, where one call that shows a frame makes another. */
unsigned eglSwapBuffers(void *display, void *surface);
int SDL_UpdateWindowSurface(void *window);

unsigned eglSwapBuffers(void *display, void *surface) {
    return display == surface ? 7 : 0;
}

int SDL_UpdateWindowSurface(void *window) {
    return -(int)eglSwapBuffers(window, window);
}
