#include "start_thread.h"

#ifdef _WIN32

#include <process.h>
#include <windows.h>

static unsigned __stdcall windows_thread_main(void *argument) {
    test_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

bool test_thread_start(test_thread *thread, void (*run)(void *user), void *user) {
    thread->run = run;
    thread->user = user;
    thread->native = _beginthreadex(NULL, 0, windows_thread_main, thread, 0, NULL);
    return thread->native != 0;
}

void test_thread_join(test_thread *thread) {
    WaitForSingleObject((HANDLE)thread->native, INFINITE);
    CloseHandle((HANDLE)thread->native);
}

#else

static void *posix_thread_main(void *argument) {
    test_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

bool test_thread_start(test_thread *thread, void (*run)(void *user), void *user) {
    thread->run = run;
    thread->user = user;
    return pthread_create(&thread->native, NULL, posix_thread_main, thread) == 0;
}

void test_thread_join(test_thread *thread) {
    pthread_join(thread->native, NULL);
}

#endif
