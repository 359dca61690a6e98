// Opened with RTLD_LOCAL by a C program, so the recorder cannot see its C++ runtime or its display
// library by ordinary means. It is built twice, and the two are loaded at the same addresses.
extern "C" int SDL_UpdateWindowSurface(void *window);

extern "C" [[gnu::noinline]] void *SITE() {
    return operator new(80);
}

extern "C" int play() {
    for (int frame = 0; frame < 20; frame++) {
        operator delete(SITE());
        if (SDL_UpdateWindowSurface(&frame) != -7) {
            return 1;
        }
    }
    return 0;
}
