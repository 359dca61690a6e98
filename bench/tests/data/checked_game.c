/* A game for `check`. Its arguments are NAME=NUMBER pairs, and all are 0 unless given. */
#include <poolbench_frame.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SITE __attribute__((noinline))

static char **arguments;
static void *volatile block;

static long given(const char *name) {
    for (char **at = arguments; *at != NULL; at++) {
        if (strncmp(*at, name, strlen(name)) == 0 && (*at)[strlen(name)] == '=') {
            return strtol(*at + strlen(name) + 1, NULL, 10);
        }
    }
    return 0;
}

/* It is a site while all its callers ask for one size, and a wrapper once one does not. */
SITE static void make(size_t bytes) {
    block = malloc(bytes);
    free(block);
}

SITE static void keep(long count, size_t bytes) {
    for (long i = 0; i < count; i++) {
        block = malloc(bytes);
    }
}

SITE static void shoot(void) {
    for (int i = 0; i < 10; i++) {
        make(48);
    }
}

SITE static void smoke(void) {
    for (int i = 0; i < 10; i++) {
        make(48);
    }
}

SITE static void show_menu(void) {
    block = malloc(24 + (size_t)given("title"));
    free(block);
    poolbench_frame();
}

SITE static void fight_boss(void) {
    for (int i = 0; i < 50; i++) {
        block = malloc(96);
        free(block);
    }
}

static void grow_unseen(size_t bytes) {
    memset(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, bytes);
    usleep(2500); /* so that resident memory is read */
}

int main(int count, char **values) {
    arguments = values + (count > 0);
    keep(1000 + given("level"), 64 + (size_t)given("larger"));
    if (given("odd_size")) {
        make(4000);
    }
    if (given("zone")) {
        block = malloc(16 << 20);
    }
    for (long frame = 0; frame < given("menu"); frame++) {
        show_menu();
    }
    const long frames = given("frames") ? given("frames") : 200;
    for (long frame = 0; frame < frames; frame++) {
        if (!given("zone")) {
            shoot();
            smoke();
        }
        if (given("smokier")) {
            smoke();
        }
        if (given("boss") && frame >= given("boss")) {
            fight_boss();
        }
        keep(frame < 60 ? given("early_leak") : 0, 64);
        if (given("mapped")) {
            grow_unseen(1 << 20);
        }
        if (given("slow")) {
            usleep(1000);
        }
        if (!given("unmarked")) {
            poolbench_frame();
        }
    }
    if (given("crash")) {
        abort();
    }
    return (int)given("status");
}
