/* A game whose memory grows in every way, of which only `drip` and `note_contact` leak. Its first
 * four frames load, and a second thread works in every frame. */
#include <poolbench_frame.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#define SITE __attribute__((noinline)) static void

enum {
    LOADING_FRAMES = 4,
    FRAMES = 604,
    GLYPHS = 1000
};

static void *volatile kept;
/* The frame wakes the worker and then only polls it, so the worker's time is not the frame's. */
static sem_t frame_began;
static _Atomic int mixed_frames;

SITE load_assets(void) {
    for (int i = 0; i < 3000; i++) {
        kept = malloc(72);
    }
}

SITE load_level(void) {
    for (int i = 0; i < 800; i++) {
        kept = malloc(400);
    }
}

/* One in forty is never freed. */
SITE drip(void) {
    for (int i = 0; i < 40; i++) {
        kept = malloc(48);
        if (i > 0) {
            free(kept);
        }
    }
}

/* A vector that is never cleared. */
SITE note_contact(void) {
    static void *contacts;
    static size_t count;
    count++;
    if ((count & (count - 1)) == 0) {
        void *larger = realloc(contacts, 128 * count);
        contacts = larger != NULL ? larger : contacts;
    }
}

SITE cache_glyph(void) {
    static void *volatile glyphs[GLYPHS];
    static unsigned seed = 1;
    seed = seed * 1103515245 + 12345;
    const unsigned key = (seed >> 16) % GLYPHS;
    if (glyphs[key] == NULL) {
        glyphs[key] = malloc(256);
    }
}

SITE mix_audio(void) {
    for (int i = 0; i < 30; i++) {
        void *volatile samples = malloc(320);
        free(samples);
    }
}

static void *work(void *unused) {
    for (int frame = 0; frame < FRAMES; frame++) {
        sem_wait(&frame_began);
        mix_audio();
        mixed_frames++;
    }
    return unused;
}

SITE play(int frame) {
    drip();
    for (int i = 0; i < 10; i++) {
        note_contact();
        cache_glyph();
    }
    if (frame == 300) {
        load_level();
    }
}

int main(void) {
    pthread_t worker;
    sem_init(&frame_began, 0, 0);
    if (pthread_create(&worker, NULL, work, NULL) != 0) {
        return 1;
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        sem_post(&frame_began);
        if (frame < LOADING_FRAMES) {
            load_assets();
        } else {
            play(frame);
        }
        while (mixed_frames <= frame) {
            usleep(10);
        }
        poolbench_frame();
    }
    return pthread_join(worker, NULL);
}
