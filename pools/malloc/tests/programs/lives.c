/* Processes and threads that begin and end while the heap is in use. */
#include "cases.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

enum {
    THREADS = 3,
    BLOCKS = 400
};

static atomic_bool stopping;

/* Enough at once to reach every lock. */
static void churn(void) {
    size_t *blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = malloc(i % 50 == 0 ? 100 * KIB : i % 2 == 0 ? 16 * KIB : 8 + i);
        REQUIRE(blocks[i] != NULL);
        *blocks[i] = i;
    }
    for (size_t i = 0; i < BLOCKS; i++) {
        REQUIRE(*blocks[i] == i);
        free(blocks[i]);
    }
}

static void *churn_until_stopped(void *unused) {
    while (!stopping) {
        churn();
    }
    return unused;
}

static void *churn_and_flush(void *unused) {
    churn();
    fflush(NULL);
    return unused;
}

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool fork_begun;

static void lock_library(void) {
    fork_begun = 1;
    pthread_mutex_lock(&library_lock);
}

static void unlock_library(void) {
    pthread_mutex_unlock(&library_lock);
}

/* As a library's constructor may, before the heap's has run and before anything has allocated. */
static void register_fork_handlers(void) {
    pthread_atfork(churn, churn, churn);
    pthread_atfork(lock_library, unlock_library, unlock_library);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const early)(void) = register_fork_handlers;

static void run_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, argument) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static void fork_and_use_the_child(void) {
    alarm(120); /* ends a deadlock */
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        churn();
        run_thread(churn_and_flush, NULL);
        _exit(0);
    }
    int status = 1;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void fork_among_threads(void) {
    fork_and_use_the_child(); /* the C library takes no locks while there is one thread */
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, churn_until_stopped, NULL) == 0);
    }
    for (int i = 0; i < 40; i++) {
        fork_and_use_the_child();
    }
    stopping = 1;
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static atomic_bool holding;

/* The pause lets the fork get as far as it can. */
static void churn_during_the_fork(void) {
    holding = 1;
    while (!fork_begun) {
        usleep(1000);
    }
    usleep(50000);
    churn();
}

static pthread_t start_holder(void *(*hold)(void *)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, hold, NULL) == 0);
    while (!holding) {
        usleep(1000);
    }
    return thread;
}

static void *hold_library(void *unused) {
    pthread_mutex_lock(&library_lock);
    churn_during_the_fork();
    unlock_library();
    return unused;
}

static void fork_beside_a_library(void) {
    const pthread_t holder = start_holder(hold_library);
    fork_and_use_the_child();
    pthread_join(holder, NULL);
}

/* As getline does. */
static void *hold_stream(void *unused) {
    flockfile(stdout);
    churn_during_the_fork();
    funlockfile(stdout);
    return unused;
}

/* Flushing holds the list of streams, which fork needs, while it waits for the held one. */
static void fork_beside_streams(void) {
    const pthread_t holder = start_holder(hold_stream);
    pthread_t flusher;
    REQUIRE(pthread_create(&flusher, NULL, churn_and_flush, NULL) == 0);
    usleep(50000);
    fork_and_use_the_child();
    pthread_join(holder, NULL);
    pthread_join(flusher, NULL);
}

static pthread_key_t key;

/* It asks to run again, and so outlasts the heap's own destructor. */
static void free_late(void *block) {
    free(block);
    static _Thread_local int round;
    if (++round < 4) {
        pthread_setspecific(key, memset(malloc(30 * KIB), 1, 30 * KIB));
    }
}

static void *live_briefly(void *block) {
    pthread_setspecific(key, block);
    for (size_t bytes = 16; bytes < 2000; bytes += 16) {
        free(memset(malloc(bytes), 1, bytes));
    }
    return NULL;
}

static void *only_end(void *block) {
    pthread_setspecific(key, block);
    return NULL;
}

static void thread_exit(void) {
    /* The C library allocates room for the values of all but its first 32 keys. */
    for (int i = 0; i < 40; i++) {
        REQUIRE(pthread_key_create(&key, free_late) == 0);
    }
    size_t early_bytes = 0;
    for (int i = 0; i < 1000; i++) {
        run_thread(i % 2 == 0 ? live_briefly : only_end, memset(malloc(30 * KIB), 1, 30 * KIB));
        early_bytes = i == 20 ? status_bytes("RssAnon:") : early_bytes;
    }
    REQUIRE(status_bytes("RssAnon:") < early_bytes + 3 * MIB);
}

int main(int count, char **words) {
    const test_case cases[] = {{"fork", fork_among_threads},
                               {"fork_library", fork_beside_a_library},
                               {"fork_streams", fork_beside_streams},
                               {"thread_exit", thread_exit},
                               {0}};
    return run_case(cases, count, words);
}
