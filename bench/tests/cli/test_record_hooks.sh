#!/usr/bin/env bash
# Frames are counted however the game reaches the call, and what we preload changes nothing else.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
# shellcheck source=mallocs.sh
source "$root/bench/tests/cli/mallocs.sh"
cc=${CC:-cc}

cat >display.c <<'C'
#include <string.h>
static int shown;
#define SHOW(name) int name(void *window) { return ++shown + (window != 0); }
SHOW(SDL_UpdateWindowSurfaceRects) SHOW(glfwSwapBuffers) SHOW(EndDrawing) SHOW(vkQueuePresentKHR)
static SHOW(drivers_present)
void *vkGetDeviceProcAddr(void *device, const char *name) {
    return strcmp(name, "vkQueuePresentKHR") == 0 ? (void *)drivers_present : device;
}
#ifdef RAYLIB
void rlglInit(void) {}
#endif
C
cat >game.c <<'C'
#include <dlfcn.h>
#include <stdlib.h>
int main(int count, char **words) {
    void *library = dlopen(words[1], RTLD_NOW);
    void *(*fetch)(void *, const char *) = dlsym(library, "vkGetDeviceProcAddr");
    int (*show)(void *) = count > 3 ? fetch(0, words[2]) : dlsym(library, words[2]);
    for (int i = 1; i <= 40; i++) {
        void *volatile block = malloc(32);
        free(block);
        if (show(0) != i) return 1;
    }
    return 0;
}
C
"$cc" -shared -fPIC -DRAYLIB display.c -o display.so
"$cc" -shared -fPIC display.c -o other.so
"$cc" game.c -o game -ldl
for call in SDL_UpdateWindowSurfaceRects glfwSwapBuffers EndDrawing vkQueuePresentKHR "vkQueuePresentKHR fetched"; do
    # shellcheck disable=SC2086
    expect 0 record -o a.pbt -- ./game ./display.so $call
    load a.pbt
    contains notes "Frames come from ${call% *}: 40 calls"
done
expect 0 record -o a.pbt -- ./game ./other.so EndDrawing
contains stderr " 0 frames"
expect 0 record -o a.pbt --frames 5 --seconds 4 -- sleep 60
grep -qi "warning.*no frame" stderr || fail "record --frames did not say that it sees none"

# A name that the game would not have found stays unknown, and each plug-in keeps its own functions.
cat >plugin.cpp <<'C'
#include <cstdlib>
static int own_calls;
#ifdef OWN_NEW
void *operator new(std::size_t size) { ++own_calls; return static_cast<char *>(malloc(size + 16)) + 16; }
void operator delete(void *block, std::size_t) noexcept { free(static_cast<char *>(block) - 16); }
#endif
extern "C" int play() {
    for (int i = 0; i < 300; i++) { int *volatile number = new int; delete number; }
    return own_calls;
}
C
cat >host.c <<'C'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int eglSwapBuffers(void) __attribute__((weak));
int main(int count, char **words) {
    int (*play)(void) = dlsym(dlopen(words[1], RTLD_NOW | (count > 2 ? RTLD_DEEPBIND : 0)), "play");
    int found = (eglSwapBuffers != 0) + (dlsym(RTLD_DEFAULT, "glXSwapBuffers") != 0) +
                (dlsym(RTLD_DEFAULT, "_Znwm") != 0) + (dlsym(RTLD_DEFAULT, "mallocx") != 0);
    return printf("%d %d\n", found, play()) < 0;
}
C
"${CXX:-c++}" -std=c++17 -O1 -g -shared -fPIC plugin.cpp -o plain.so
"${CXX:-c++}" -std=c++17 -O1 -g -shared -fPIC -DOWN_NEW plugin.cpp -o own.so
"$cc" host.c -o host -ldl
expect 0 record -o a.pbt -- ./host ./own.so
equal "$(<stdout)" "0 300"
expect 0 record -o a.pbt -- ./host ./plain.so deep
equal "$(<stdout)" "0 0"
load a.pbt
row play 4 300 300

# An overlay that hooks dlsym and allocates inside it, as MangoHud does.
cat >overlay.c <<'C'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
void *dlsym(void *library, const char *name) {
    void *volatile block = malloc(100);
    free(block);
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    if (real == NULL) real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return real(library, name);
}
C
"$cc" -shared -fPIC overlay.c -o overlay.so -ldl
expect_preloaded ./overlay.so 0 record -o a.pbt -- ./game ./display.so glfwSwapBuffers
contains stderr " 40 frames"

# mimalloc's strdup does not call malloc.
echo 'char *strdup(const char *); void free(void *); int main(void) { for (int i = 0; i < 70; i++) free(strdup("name")); }' |
    "$cc" -g -fno-builtin -x c - -o names
mimalloc=$(malloc_library mimalloc)
expect_preloaded "$mimalloc" 0 record -o a.pbt -- ./names
load a.pbt
row main 5 70 70
