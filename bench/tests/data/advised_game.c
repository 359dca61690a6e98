/* A game with a site for each kind of advice. With DRIVER, it is the library that it calls. */
#include <poolbench_frame.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define SITE __attribute__((noinline)) static void

void draw(void);

static void *volatile kept;

#ifdef DRIVER
void draw(void) {
    for (int i = 0; i < 300; i++) {
        kept = malloc(96);
        free(kept);
    }
}
#else
SITE fire(void) {
    static void *live[2000];
    static size_t next;
    for (int i = 0; i < 200; i++, next = (next + 1) % 2000) {
        free(live[next]);
        live[next] = malloc(48);
    }
}

SITE gather(void) {
    for (int list = 0; list < 20; list++) {
        for (size_t bytes = 4; bytes <= 64; bytes *= 2) {
            void *old = bytes > 4 ? kept : NULL;
            kept = malloc(448 + bytes); /* a header hides that it doubles */
            free(old);
        }
        free(kept);
    }
}

SITE drip(void) {
    for (int i = 0; i < 50; i++) {
        kept = malloc(200);
        if (i > 0) {
            free(kept);
        }
    }
}

SITE stage_texture(void) {
    char *volatile pixels[20];
    for (int i = 0; i < 20; i++) {
        pixels[i] = malloc(60000);
        memset(pixels[i], 1, 60000);
    }
    for (int i = 0; i < 20; i++) {
        free(pixels[i]);
    }
}

__attribute__((noinline)) static void *mix(void *unused) {
    for (int i = 0; i < 20000; i++) {
        void *volatile samples = malloc(320);
        free(samples);
    }
    return unused;
}

/* With an argument, its bullets come from a pool; with two, it also churns pages. */
int main(int count, char **words) {
    (void)words;
    for (int frame = 0; frame < 300; frame++) {
        if (count < 2) {
            fire();
        }
        if (count > 2) {
            stage_texture();
        }
        gather();
        drip();
        draw();
        pthread_t worker;
        if (frame % 60 == 30 && pthread_create(&worker, NULL, mix, NULL) == 0) {
            pthread_join(worker, NULL);
        }
        poolbench_frame();
    }
    return 0;
}
#endif
