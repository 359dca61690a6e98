/* Starting and joining threads, which only the tests do. */
#ifndef GAMEPOOL_TESTS_START_THREAD_H
#define GAMEPOOL_TESTS_START_THREAD_H

#include "platform.h"

/* Must stay where it is from start to join. */
typedef struct test_thread {
#ifdef _WIN32
    uintptr_t native;
#else
    pthread_t native;
#endif
    void (*run)(void *user);
    void *user;
} test_thread;

bool test_thread_start(test_thread *thread, void (*run)(void *user), void *user);
void test_thread_join(test_thread *thread);

#endif
