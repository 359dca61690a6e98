/* Pools that an engine shares with plug-ins, which come and go. */
#include "support.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "calls.h"
#include "helper_thread.h"

static const calls engine = OWN_CALLS;
static const gp_pool_desc plain = {.object_size = sizeof(size_t), .capacity = 64};

static void *library;

static const calls *load(void) {
    library = dlopen(PLUGIN, RTLD_NOW);
    assert_non_null(library);
    const calls *plugin = dlsym(library, "plugin_calls");
    assert_true(plugin->concurrent_get != engine.concurrent_get);
    return plugin;
}

static void unload(void) {
    assert_int_equal(dlclose(library), 0);
    assert_null(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
}

typedef struct job {
    const calls *get_by, *return_by;
    gp_concurrent *concurrent;
    gp_thread_local *local;
    size_t rounds, faults;
} job;

static void churn(void *user) {
    job *j = user;
    for (size_t round = 0; round < j->rounds; round++) {
        uintptr_t *held[16];
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            held[i] = i % 2 == 0 ? j->get_by->concurrent_get(j->concurrent)
                                 : j->get_by->local_get(j->local);
            *held[i] = (uintptr_t)&held[i];
        }
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            j->faults += *held[i] != (uintptr_t)&held[i];
            j->faults += (i % 2 == 0 ? j->return_by->concurrent_return(j->concurrent, held[i])
                                     : j->return_by->local_return(j->local, held[i])) != GP_OK;
        }
    }
}

static job start(const calls *maker, const gp_pool_desc *desc) {
    job made = {.get_by = maker, .return_by = maker, .rounds = 1};
    assert_int_equal(maker->concurrent_create(&made.concurrent, desc), GP_OK);
    assert_int_equal(maker->local_create(&made.local, desc), GP_OK);
    return made;
}

static void finish(const calls *by, const job *j) {
    assert_int_equal(j->faults, 0);
    assert_int_equal(by->concurrent_destroy(j->concurrent), 0);
    assert_int_equal(by->local_destroy(j->local), 0);
}

/* What a thread that has ended still holds. */
static size_t stranded(const job *j) {
    gp_concurrent_trim(j->concurrent, 0);
    return gp_concurrent_stats(j->concurrent).idle + gp_thread_local_stats(j->local).idle;
}

/* More threads than the table's first row has seats. */
static void two_copies_never_give_one_object_to_two_threads(void **state) {
    (void)state;
    const calls *copies[] = {&engine, load()};
    job pools = start(&engine, &plain);
    job jobs[48];
    test_thread threads[COUNT_OF(jobs)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (job){copies[i % 2], copies[i / 2 % 2], pools.concurrent, pools.local, 3000, 0};
        assert_true(test_thread_start(&threads[i], churn, &jobs[i]));
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        test_thread_join(&threads[i]);
        pools.faults += jobs[i].faults;
    }
    assert_int_equal(stranded(&pools), 0);
    finish(copies[1], &pools);
    unload();
}

static void every_thread_finds_its_own_entry_when_many_are_alive(void **state) {
    (void)state;
    job pools = start(&engine, &plain);
    static helper_thread helpers[80];
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        helper_start(&helpers[i]);
        helper_run(&helpers[i], churn, &pools);
    }
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        helper_run(&helpers[i], churn, &pools);
    }
    assert_int_equal(gp_thread_local_stats(pools.local).created, 64 * COUNT_OF(helpers));
    assert_int_equal(gp_concurrent_stats(pools.concurrent).live, 0);
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        helper_finish(&helpers[i]);
    }
    assert_int_equal(stranded(&pools), 0);
    finish(&engine, &pools);
}

static void a_plugin_unloads_before_the_threads_that_used_its_pools(void **state) {
    (void)state;
    for (int ended_by_engine = 0; ended_by_engine < 2; ended_by_engine++) {
        const calls *plugin = load();
        job pools = start(plugin, &plain);
        helper_thread worker;
        helper_start(&worker);
        helper_run(&worker, churn, &pools);
        finish(ended_by_engine ? &engine : plugin, &pools);
        unload();
        helper_finish(&worker);
    }
}

static void an_engines_pool_does_not_depend_on_the_plugin_that_used_it(void **state) {
    (void)state;
    job pools = start(&engine, &plain);
    pools.get_by = pools.return_by = load();
    helper_thread worker;
    helper_start(&worker);
    helper_run(&worker, churn, &pools);
    unload();
    helper_finish(&worker);
    assert_int_equal(stranded(&pools), 0);
    finish(&engine, &pools);
}

static void a_pool_outlives_the_code_that_made_it(void **state) {
    (void)state;
    size_t old_calls = 0;
    size_t new_calls = 0;
    const calls *plugin = load();
    gp_pool_desc desc = plain;
    job pools = start(plugin, &desc);
    desc.hooks = (gp_hooks){.on_get = plugin->count, .destruct = plugin->count, .user = &old_calls};
    assert_int_equal(plugin->local_set_hooks(pools.local, &desc.hooks), GP_OK);
    helper_thread early;
    helper_thread late;
    helper_start(&early);
    helper_start(&late);
    helper_run(&early, churn, &pools);
    unload();
    helper_finish(&early); /* no code is there to hear it */
    assert_int_equal(old_calls, 8);

    pools.get_by = pools.return_by = plugin = load();
    desc.hooks = (gp_hooks){.on_get = plugin->count, .destruct = plugin->count, .user = &new_calls};
    assert_int_equal(plugin->local_set_hooks(pools.local, &desc.hooks), GP_OK);
    helper_run(&late, churn, &pools);
    helper_finish(&late);
    assert_int_equal(new_calls, 8 + 64); /* the new code has heard this thread's end */
    finish(plugin, &pools);
    assert_int_equal(new_calls, 8 + 64 + 64);
    assert_int_equal(old_calls, 8);
    unload();
}

typedef struct nesting {
    const calls *by;
    gp_concurrent *pool;
    size_t refused;
} nesting;

static bool get_while_constructing(void *object, void *user) {
    (void)object;
    nesting *n = user;
    n->refused += n->by->concurrent_get(n->pool) == NULL;
    return true;
}

static void a_hook_in_another_copy_does_not_wait_for_its_own_caller(void **state) {
    (void)state;
    nesting n = {.by = load()};
    const gp_pool_desc desc = {.object_size = 8,
                               .max_live = 1,
                               .hooks = {.construct = get_while_constructing, .user = &n}};
    assert_int_equal(gp_concurrent_create(&n.pool, &desc), GP_OK);
    assert_non_null(gp_concurrent_get(n.pool));
    assert_int_equal(n.refused, 1);
    assert_int_equal(gp_concurrent_destroy(n.pool), 1);
    unload();
}

static void many_plugins_with_thread_locals_of_their_own_load(void **state) {
    (void)state;
    void *libraries[40];
    int files[COUNT_OF(libraries)];
    int original = open(PLUGIN, O_RDONLY);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        files[i] = memfd_create("plugin", 0);
        assert_true(sendfile(files[i], original, &(off_t){0}, 1 << 30) > 0);
        char path[64];
        snprintf(path, sizeof path, "/proc/self/fd/%d", files[i]);
        libraries[i] = dlopen(path, RTLD_NOW);
        assert_non_null(libraries[i]);
        const calls *plugin = dlsym(libraries[i], "plugin_calls");
        assert_int_equal(plugin->thread_scratch()[0]++, 0);
        job pools = start(plugin, &plain);
        churn(&pools);
        finish(plugin, &pools);
    }
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        dlclose(libraries[i]);
        close(files[i]);
    }
    close(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_copies_never_give_one_object_to_two_threads),
        cmocka_unit_test(every_thread_finds_its_own_entry_when_many_are_alive),
        cmocka_unit_test(a_plugin_unloads_before_the_threads_that_used_its_pools),
        cmocka_unit_test(an_engines_pool_does_not_depend_on_the_plugin_that_used_it),
        cmocka_unit_test(a_pool_outlives_the_code_that_made_it),
        cmocka_unit_test(a_hook_in_another_copy_does_not_wait_for_its_own_caller),
        cmocka_unit_test(many_plugins_with_thread_locals_of_their_own_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
