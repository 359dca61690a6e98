/* A thread that does one job at a time when asked and idles in between, so that a test can put
 * the steps of several threads in an exact order. */
#ifndef GAMEPOOL_TESTS_HELPER_THREAD_H
#define GAMEPOOL_TESTS_HELPER_THREAD_H

#include "start_thread.h"

typedef struct helper_thread {
    test_thread thread;
    void (*job)(void *user);
    void *user;
    size_t busy;
} helper_thread;

void helper_start(helper_thread *helper);

/* Waits until the job is done. The job must not use CMocka's assertions. */
void helper_run(helper_thread *helper, void (*job)(void *user), void *user);

/* Lets the thread end, and does not wait for that. */
void helper_dismiss(helper_thread *helper);

/* Lets the thread end, if it was not dismissed, and waits. */
void helper_finish(helper_thread *helper);

#endif
