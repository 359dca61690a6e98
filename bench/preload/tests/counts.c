/* Each site makes a known number of blocks; test_record_counts.sh has the expected rows. */
#include <poolbench_frame.h>

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __clang__
#define SITE static __attribute__((noinline))
#else
#define SITE static __attribute__((noipa)) /* gcc would merge sites whose code is the same */
#endif

enum {
    FRAMES = 100,
    THREADS = 4,
    PACKETS = 50000, /* of each thread: several laps of the ring in all */
    MAILBOXES = 64
};

static void *kept[FRAMES];
static _Atomic(void *) mailboxes[MAILBOXES];
static volatile size_t too_much = SIZE_MAX / 2;
static volatile size_t sizes[] = {72, 88};

SITE void *spawn_bullet(void) {
    return malloc(48);
}

SITE void *keep_score(void) {
    return calloc(3, 8);
}

SITE void use_aligned_calls(void) {
    void *block = NULL;
    free(posix_memalign(&block, 64, 100) == 0 ? block : NULL);
    free(aligned_alloc(64, 128));
    free(memalign(64, 136));
    free(valloc(144));
    free(reallocarray(NULL, 19, 8));
}

SITE void grow_path(void) {
    void *path = NULL;
    for (size_t bytes = 16; bytes <= 128; bytes *= 2) {
        void *grown = realloc(path, bytes);
        path = grown != NULL ? grown : path;
    }
    free(path);
}

/* Failed calls leave no trace, and the recorder leaves errno alone. */
SITE void fail_to_grow(void) {
    void *block = malloc(56);
    void *grown = realloc(block, too_much);
    if (grown != NULL || malloc(too_much) != NULL) {
        abort();
    }
    errno = EDOM;
    free(block);
    if (errno != EDOM) {
        abort();
    }
}

/* An engine's wrapper in two layers, which only its use gives away. */
SITE void *engine_inner(size_t bytes) {
    return malloc(bytes);
}

SITE void *engine_outer(size_t bytes) {
    return engine_inner(bytes);
}

SITE void *spawn_enemy(void) {
    return engine_outer(sizes[0]);
}

SITE void *spawn_pickup(void) {
    return engine_outer(sizes[1]);
}

/* With one size, this is a site until the user names it as a wrapper. */
SITE void *make_node(void) {
    return malloc(40);
}

SITE void *add_waypoint(void) {
    return make_node();
}

SITE void *add_timer(void) {
    return make_node();
}

SITE void *format_label(size_t bytes) {
    return calloc(bytes, 1);
}

SITE void *make_packet(void) {
    return malloc(200);
}

SITE void *extend_packet(void *packet) {
    return realloc(packet, 300);
}

/* Threads free and resize one another's blocks, whose addresses come round again at once. */
static void *exchange_packets(void *unused) {
    for (size_t i = 0; i < PACKETS; i++) {
        void *other = atomic_exchange(&mailboxes[i % MAILBOXES], make_packet());
        if (other != NULL) {
            free(extend_packet(other));
        }
    }
    return unused;
}

static void play_frame(size_t frame) {
    void *bullets[] = {spawn_bullet(), spawn_bullet(), spawn_bullet()};
    for (size_t i = 0; i < sizeof bullets / sizeof *bullets; i++) {
        free(bullets[i]);
    }
    kept[frame] = keep_score();
    use_aligned_calls();
    grow_path();
    fail_to_grow();
    free(spawn_enemy());
    free(spawn_pickup());
    free(add_waypoint());
    free(add_timer());
    free(format_label(frame + 1));
}

int main(void) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, exchange_packets, NULL);
    }
    for (size_t frame = 0; frame < FRAMES; frame++) {
        play_frame(frame);
        poolbench_frame();
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    return kept[0] == NULL;
}
