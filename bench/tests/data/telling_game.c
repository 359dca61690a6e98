/* Does what its first argument names, for the facts that a recording keeps of it. */
#include <poolbench_frame.h>

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *volatile kept;

static void play(int frames, int allocations) {
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < allocations; i++) {
            kept = malloc(32);
            free(kept);
        }
        poolbench_frame();
    }
}

static void *present_on_thread(void *display) {
    int (*present)(void *queue, const void *info) = dlsym(display, "vkQueuePresentKHR");
    const uint64_t swapchains[] = {0x1000, 0x2000};
    for (int i = 0; i < 12; i++) {
        const uintptr_t info[8] = {1000001001, 0, 0, 0, 1, (uintptr_t)&swapchains[i % 3 == 0]};
        present(NULL, info);
    }
    return NULL;
}

static void windows(void) {
    void *display = dlopen("./display.so", RTLD_NOW);
    int (*swap)(void *window) = dlsym(display, "glfwSwapBuffers");
    char first, second;
    for (int i = 0; i < 30; i++) {
        swap(i % 3 == 2 ? &second : &first);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, present_on_thread, display);
    pthread_join(thread, NULL);
}

static void touch_memory(void) {
    const size_t bytes = 64 << 20;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(memory, 1, bytes);
    usleep(3000);
}

static void load(int frames) {
    void *volatile level = malloc(1 << 20);
    play(1, 1);
    poolbench_loading(1);
    free(level);
    play(frames, 500);
    poolbench_loading(0);
}

int main(int count, char **words) {
    const char *way = count > 1 ? words[1] : "";
    play(20, 2);
    if (strcmp(way, "windows") == 0) {
        windows();
    } else if (strcmp(way, "resident") == 0) {
        touch_memory();
    } else if (strcmp(way, "huge") == 0) {
        kept = malloc((size_t)5 << 28);
    } else if (strcmp(way, "loading") == 0) {
        load(5);
    } else if (strcmp(way, "open") == 0) {
        dlopen(words[2], RTLD_NOW);
    } else if (strcmp(way, "crash") == 0) {
        raise(SIGSEGV);
    } else if (strcmp(way, "fail") == 0) {
        _exit(7);
    } else if (strcmp(way, "stay") == 0) {
        pause();
    }
    play(20, 2);
    return 0;
}
