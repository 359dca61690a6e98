/* A game whose frames wait for `simulate` on another thread, in the way that argv[1] names. They
 * never wait for `mix_audio`, though they wake it. Frame 20 also touches fresh memory. */
#include <poolbench_frame.h>

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FRAMES = 40,
    TOUCHED_BYTES = 16 << 20
};

static const char *way;
static sem_t turns[2], sound;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static _Atomic int turn, frame;

__attribute__((noinline)) static void *simulate(void *unused) {
    for (int i = 0; i < 2000; i++) {
        void *volatile block = malloc(48);
        free(block);
    }
    if (frame == 20) {
        char *fresh =
            mmap(NULL, TOUCHED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(fresh, TOUCHED_BYTES, MADV_NOHUGEPAGE);
        memset(fresh, 1, TOUCHED_BYTES);
        munmap(fresh, TOUCHED_BYTES);
    }
    usleep(1000);
    return unused;
}

static void *mix_audio(void *unused) {
    while (sem_wait(&sound) == 0) {
        for (int i = 0; i < 500; i++) {
            void *volatile block = malloc(512);
            free(block);
        }
    }
    return unused;
}

static void give_turn(int to) {
    pthread_mutex_lock(&lock);
    turn = to;
    pthread_mutex_unlock(&lock);
    if (strcmp(way, "semaphore") == 0) {
        sem_post(&turns[to]);
    } else if (strcmp(way, "condition") == 0) {
        pthread_cond_broadcast(&changed);
    } else if (strcmp(way, "barrier") == 0) {
        pthread_barrier_wait(&barrier);
    } else {
        syscall(SYS_futex, &turn, FUTEX_WAKE_PRIVATE, 1);
    }
}

static void await_turn(int own) {
    if (strcmp(way, "semaphore") == 0) {
        sem_wait(&turns[own]);
    } else if (strcmp(way, "condition") == 0) {
        pthread_mutex_lock(&lock);
        while (turn != own) {
            pthread_cond_wait(&changed, &lock);
        }
        pthread_mutex_unlock(&lock);
    } else if (strcmp(way, "barrier") == 0) {
        pthread_barrier_wait(&barrier);
    }
    while (turn != own) {
        syscall(SYS_futex, &turn, FUTEX_WAIT_PRIVATE, !own, NULL);
    }
}

static void *run_game(void *unused) {
    for (int i = 0; i < FRAMES; i++) {
        await_turn(1);
        simulate(NULL);
        give_turn(0);
    }
    return unused;
}

int main(int argc, char **argv) {
    way = argc > 1 ? argv[1] : "join";
    const int joins = strcmp(way, "join") == 0;
    sem_init(&turns[0], 0, 0);
    sem_init(&turns[1], 0, 0);
    sem_init(&sound, 0, 0);
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t thread;
    pthread_create(&thread, NULL, mix_audio, NULL);
    if (!joins) {
        pthread_create(&thread, NULL, run_game, NULL);
    }
    for (frame = 0; frame < FRAMES; frame++) {
        sem_post(&sound);
        if (joins) {
            pthread_create(&thread, NULL, simulate, NULL);
            pthread_join(thread, NULL);
        } else {
            give_turn(1);
            await_turn(0);
        }
        poolbench_frame();
    }
    return 0;
}
