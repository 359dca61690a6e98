/* Makes 1,000 sparks in ten frames, and then ends, or goes on, as its arguments say. */
#include <poolbench_frame.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static __attribute__((noinline)) void *spawn_spark(void) {
    return malloc(32);
}

static void play(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 100; i++) {
            free(spawn_spark());
        }
        poolbench_frame();
    }
}

/* More than can be recorded at once, so channels must be taken back. */
static int fork_children(void) {
    for (int i = 0; i < 50; i++) {
        void *inherited = spawn_spark();
        pid_t child = fork();
        free(inherited);
        if (child == 0) {
            play(3);
            _exit(0);
        }
        int status;
        if (waitpid(child, &status, 0) != child || status != 0) {
            return 1;
        }
    }
    return 0;
}

static int play_plugins(char **paths) {
    for (; *paths != NULL; paths++) {
        void *plugin = dlopen(*paths, RTLD_NOW | RTLD_LOCAL);
        void *symbol = plugin != NULL ? dlsym(plugin, "play") : NULL;
        int (*play_plugin)(void);
        memcpy(&play_plugin, &symbol, sizeof symbol);
        if (symbol == NULL || play_plugin() != 0 || dlclose(plugin) != 0) {
            return 1;
        }
    }
    return 0;
}

static void announce(const char *text) {
    printf("%s\n", text);
    fflush(stdout);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "plugins") == 0) {
        return play_plugins(argv + 2);
    }
    play(10);
    if (strcmp(mode, "signal") == 0) {
        raise((int)strtol(argv[2], NULL, 10));
    } else if (strcmp(mode, "_exit") == 0) {
        _exit(5);
    } else if (strcmp(mode, "fork") == 0) {
        return fork_children();
    } else if (strcmp(mode, "exec") == 0) {
        execv(argv[2], argv + 2);
    } else if (strcmp(mode, "wait") == 0) {
        announce("waiting");
        getchar();
        play(10000); /* many times what the ring holds */
        announce("finished");
    } else if (strcmp(mode, "long") == 0) {
        play(10000);
        announce("finished");
    } else if (strcmp(mode, "endless") == 0) {
        for (;;) {
            play(1);
            usleep(1000);
        }
    }
    return 0;
}
