/* Reports heaps of its own in the way that its first argument names. */
#include <gamepool/gamepool.h>
#include <poolbench_frame.h>
#include <poolbench_heap.h>
#include <poolbench_pool.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static char memory[4][4096];

static APART void free_twice(void) {
    poolbench_alloc("zone", memory[0], 16, "Twice");
    poolbench_free("zone", memory[0]);
    poolbench_free("zone", memory[0]);
}

static void mistakes(void) {
    for (int i = 0; i < 7; i++) {
        free_twice();
    }
    poolbench_alloc("zone", NULL, 16, "Null");
    poolbench_free("zone", NULL);
    poolbench_free_all("never used");
    poolbench_free_range("zone", memory[1], memory[0]);
    poolbench_alloc(NULL, memory[0], 0, "Nameless");
    /* The same address in two heaps, and again in one without a free. */
    poolbench_alloc("other", memory[1], 64, "Kept");
    poolbench_alloc("zone", memory[1] + 64, 24, "Replaced");
    poolbench_alloc("zone", memory[1] + 64, 24, "Replaced");
    poolbench_free("other", memory[1] + 64);
    /* One buffer holds two names in turn. */
    char name[300] = "first";
    poolbench_alloc(name, memory[2], 8, name);
    strcpy(name, "second");
    poolbench_alloc(name, memory[2] + 8, 8, name);
    poolbench_free_all("first");
    memset(name, 'x', sizeof name - 1);
    poolbench_alloc(name, memory[3], 8, "Long");
    poolbench_free(name, memory[3]);
}

/* Frees the objects that the main thread made for it, and makes its own. */
static void *work(void *part) {
    poolbench_free("jobs", part);
    for (int i = 0; i < 5000; i++) {
        poolbench_alloc("jobs", part, 32, "Job");
        poolbench_free("jobs", part);
    }
    return NULL;
}

static void threads(void) {
    pthread_t workers[4];
    for (int i = 0; i < 4; i++) {
        poolbench_alloc("jobs", memory[i], 32, "Job");
        pthread_create(&workers[i], NULL, work, memory[i]);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(workers[i], NULL);
    }
}

static void plugin(void) {
    void (*spawn)(void *) = dlsym(dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND), "spawn");
    spawn(memory[0]);
    poolbench_free("shared", memory[0]);
}

static void forked(void) {
    poolbench_alloc("zone", memory[0], 16, "Thing");
    if (fork() != 0) {
        wait(NULL);
        return;
    }
    for (int i = 0; i < 100; i++) {
        poolbench_alloc("zone", memory[1], 16, "Thing");
        poolbench_free("zone", memory[1]);
    }
}

/* An arena in a zone in a block from malloc, all at one address. */
static void nested(void) {
    char *block = malloc(1 << 20);
    poolbench_alloc("zone", block, 1 << 16, "Arena");
    for (int frame = 0; frame < 20; frame++) {
        poolbench_alloc("arena", block, 1000, "Inner");
        poolbench_frame();
        poolbench_free_all("arena");
    }
    poolbench_free("zone", block);
    free(block);
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): these blocks are meant to be live at the end
/* One heap's block is freed with its object unreported, and malloc gives it to another heap. */
static void reused(void) {
    char *block = malloc(500);
    poolbench_alloc("old", block, 500, "Stale");
    free(block);
    block = malloc(500);
    poolbench_alloc("new", block, 100, "Fresh");
}

/* Each frame takes a fresh block for the heap, and keeps it. */
static void grow(bool keeps_objects) {
    for (int frame = 0; frame < 101; frame++) {
        char *block = malloc(10000);
        poolbench_alloc("zone", block, 10000, "Chunk");
        if (!keeps_objects) {
            poolbench_free("zone", block);
        }
        poolbench_frame();
    }
}
// NOLINTEND(clang-analyzer-unix.Malloc)

static void rows(void) {
    gp_array sparks, smoke;
    gp_array_init(&sparks, &(gp_array_desc){.object_size = 40});
    gp_array_init(&smoke, &(gp_array_desc){.object_size = 56});
    poolbench_report_pool(gp_array_ref(&sparks), "Spark");
    poolbench_report_pool(gp_array_ref(&smoke), "Smoke");
    for (int frame = 0; frame < 50; frame++) {
        gp_array_get(&sparks);
        gp_array_get(&smoke);
        if (frame >= 10) {
            gp_array_return(&sparks, 0);
        }
        poolbench_frame();
    }
    gp_array_destroy(&sparks);
    gp_array_destroy(&smoke);
}

int main(int count, char **words) {
    const char *way = count > 1 ? words[1] : "";
    if (strcmp(way, "mistakes") == 0) {
        mistakes();
    } else if (strcmp(way, "threads") == 0) {
        threads();
    } else if (strcmp(way, "plugin") == 0) {
        plugin();
    } else if (strcmp(way, "forked") == 0) {
        forked();
    } else if (strcmp(way, "nested") == 0) {
        nested();
    } else if (strcmp(way, "reused") == 0) {
        reused();
    } else if (strcmp(way, "rows") == 0) {
        rows();
    } else {
        grow(strcmp(way, "objects") == 0);
    }
    return 0;
}
