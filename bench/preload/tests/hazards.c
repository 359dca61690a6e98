/* Does what a careless hook would turn into a crash or a hang: hazards stack|fork LIBRARY */
#include <poolbench_frame.h>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define SITE static __attribute__((noinline))

enum {
    FIBER_BYTES = 64 << 10,
    PAINT = 0xa5
};

static void *volatile kept;
static const char *plugin_path;

/* Prints the bytes of stack that the job takes. */
static void measure(const char *name, void (*job)(void)) {
    static _Alignas(16) unsigned char stack[FIBER_BYTES];
    static ucontext_t scheduler;
    static ucontext_t fiber;
    memset(stack, PAINT, sizeof stack);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, job, 0);
    swapcontext(&scheduler, &fiber);
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    printf("%s %zu\n", name, sizeof stack - untouched);
    fflush(stdout);
}

SITE void allocate(void) {
    kept = malloc(64);
    kept = realloc(kept, 128);
    free(kept);
}

SITE void look_up(void) {
    kept = dlsym(RTLD_DEFAULT, "puts");
}

SITE void end_frame(void) {
    poolbench_frame();
}

static int wait_for(pid_t child) {
    int status;
    return waitpid(child, &status, 0) != child || status != 0;
}

/* A forked child's first allocation also claims a channel, and tells of each module again. */
static int measure_hooks(void) {
    free(malloc(1));
    poolbench_frame();
    measure("allocation", allocate);
    measure("frame", end_frame);
    kept = dlopen(plugin_path, RTLD_NOW);
    measure("dlsym", look_up);
    const pid_t child = fork();
    if (child == 0) {
        measure("child", allocate);
        _exit(0);
    }
    return wait_for(child);
}

static void *keep_looking_up(void *unused) {
    for (;;) {
        look_up();
    }
    return unused;
}

/* The hook of dlsym takes the loader's lock, which the child's dlopen needs. */
static int fork_beside_dlsym(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, keep_looking_up, NULL);
    for (int i = 0; i < 100; i++) {
        usleep(200);
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            look_up();
            _exit(dlopen(plugin_path, RTLD_NOW) == NULL);
        }
        if (wait_for(child) != 0) {
            return 1;
        }
    }
    return 0;
}

static _Atomic int holds_lock;

static int stay(struct dl_phdr_info *module, size_t size, void *context) {
    (void)module, (void)size, (void)context;
    holds_lock = 1;
    while (holds_lock) {
        usleep(1000);
    }
    return 1;
}

static void *hold_lock(void *unused) {
    dl_iterate_phdr(stay, NULL);
    return unused;
}

/* Here the game itself holds that lock, which a child that loads nothing never needs. */
static int fork_beside_a_visit(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, hold_lock, NULL);
    while (!holds_lock) {
        usleep(1000);
    }
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        kept = dlsym(dlopen(NULL, RTLD_NOW), "puts");
        _exit(kept == NULL);
    }
    holds_lock = 0;
    pthread_join(thread, NULL);
    return wait_for(child);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    plugin_path = argc > 2 ? argv[2] : NULL;
    if (strcmp(mode, "stack") == 0) {
        return measure_hooks();
    }
    return fork_beside_a_visit() != 0 || fork_beside_dlsym() != 0;
}
