#include "support.h"

#include "helper_thread.h"

static void serve(void *user) {
    helper_thread *helper = user;
    for (;;) {
        while (!gp_atomic_load(&helper->busy)) {
            gp_thread_yield();
        }
        if (helper->job == NULL) {
            return;
        }
        helper->job(helper->user);
        gp_atomic_add(&helper->busy, (size_t)-1);
    }
}

void helper_start(helper_thread *helper) {
    *helper = (helper_thread){0};
    assert_true(test_thread_start(&helper->thread, serve, helper));
}

void helper_run(helper_thread *helper, void (*job)(void *user), void *user) {
    helper->job = job;
    helper->user = user;
    gp_atomic_add(&helper->busy, 1);
    while (gp_atomic_load(&helper->busy)) {
        gp_thread_yield();
    }
}

void helper_dismiss(helper_thread *helper) {
    if (!gp_atomic_load(&helper->busy)) {
        helper->job = NULL;
        gp_atomic_add(&helper->busy, 1);
    }
}

void helper_finish(helper_thread *helper) {
    helper_dismiss(helper);
    test_thread_join(&helper->thread);
}
