/* A game with faults that its arguments plant: profiled_game FRAMES [FAULT=FRAME]... */
#include <poolbench_frame.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define SITE __attribute__((noinline)) static void

#ifndef BULLETS
#define BULLETS 100
#endif
#ifndef SPARK_BYTES
#define SPARK_BYTES 112
#endif

static void *volatile kept;
static char **faults;

static long fault(const char *name) {
    for (char **word = faults; *word != NULL; word++) {
        if (strncmp(*word, name, strlen(name)) == 0) {
            return strtol(*word + strlen(name) + 1, NULL, 10);
        }
    }
    return -1;
}

static void work_for(long ns) {
    struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < ns);
}

#ifdef MOVE_LINES
#line 500
#endif

/* With a leak, one bullet a frame is never freed. */
SITE fire_gun(int leaks) {
    for (int i = 0; i < BULLETS; i++) {
        kept = malloc(48);
        if (i > 0 || !leaks) {
            free(kept);
        }
    }
}

SITE emit_sparks(void) {
    for (int i = 0; i < 20; i++) {
        kept = malloc(SPARK_BYTES);
        free(kept);
    }
}

SITE format_score(void) {
    kept = malloc(24);
    free(kept);
}

/* Keeps less than the leak does. */
SITE fill_cache(void) {
    kept = malloc(16);
}

/* About 2 ms in the allocator. */
SITE explode(void) {
    static void *volatile debris[16000];
    for (size_t i = 0; i < sizeof debris / sizeof *debris; i++) {
        debris[i] = malloc(200);
    }
    for (size_t i = 0; i < sizeof debris / sizeof *debris; i++) {
        free(debris[i]);
    }
}

static void touch_fresh_pages(void) {
    const size_t bytes = 32 << 20;
    char *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < bytes; at += 4096) {
        ((volatile char *)pages)[at] = 1;
    }
}

__attribute__((noinline)) static void *stream_audio(void *unused) {
    for (int i = 0; i < 500; i++) {
        void *volatile block = malloc(512);
        free(block);
    }
    return unused;
}

static char *volatile level;

SITE load_level(void) {
    const size_t bytes = 64 << 20;
    level = malloc(bytes);
    madvise(level - (size_t)level % 4096, bytes, MADV_NOHUGEPAGE);
    memset(level, 1, bytes);
}

/* One slow free, after so many quick calls that it is unlikely to be timed. */
SITE unload_level(void) {
    for (int i = 0; i < 20; i++) {
        emit_sparks();
    }
    free(level);
}

SITE update(long frame) {
    fire_gun(fault("leak") >= 0);
    emit_sparks();
    if (fault("leak") >= 0) {
        fill_cache();
    }
    if (fault("score") >= 0) {
        format_score();
    }
    if (frame == fault("explode")) {
        explode();
    }
    if (frame == 0 && fault("unload") >= 0) {
        load_level();
    }
    if (frame == fault("unload")) {
        unload_level();
    }
    if (frame == fault("sleep")) {
        nanosleep(&(struct timespec){.tv_nsec = 120000000}, NULL);
    }
    if (frame == fault("touch")) {
        touch_fresh_pages();
    }
    pthread_t worker;
    if (frame == fault("worker") && pthread_create(&worker, NULL, stream_audio, NULL) == 0) {
        pthread_join(worker, NULL);
    }
    work_for(500000);
}

int main(int count, char **words) {
    faults = words + 1;
    for (long frame = 0; count > 1 && frame < strtol(words[1], NULL, 10); frame++) {
        update(frame);
        if (fault("unmarked") < 0) {
            poolbench_frame();
        }
    }
    return 0;
}
