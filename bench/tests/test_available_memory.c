/* Each test lays out a /proc and a /sys of its own in a scratch folder. */
#include "system/available_memory.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define V1 "sys/fs/cgroup/memory/"
#define V2 "sys/fs/cgroup/"

enum {
    HOST_BYTES = 1000 * 1024
};

static char root[PATH_MAX];

static void put(const char *name, const char *text) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int64_t available(void) {
    return llround(pb_available_memory_under(root));
}

static int make_tree(void **state) {
    (void)state;
    snprintf(root, sizeof root, "%s/poolbench memory.XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(root));
    put("proc/meminfo", "MemTotal:    4000 kB\nMemFree:      10 kB\nMemAvailable:    1000 kB\n");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_tree(void **state) {
    (void)state;
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void without_a_lower_limit_the_host_decides(void **state) {
    (void)state;
    assert_int_equal(available(), HOST_BYTES);
    put("proc/self/cgroup", "nonsense\n\n4:memory:/\n0::/job\n");
    put(V2 "job/memory.max", "max\n");
    put(V2 "job/memory.current", "5000\n");
    put(V2 "other/memory.max", "100\n");
    put(V1 "memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(available(), HOST_BYTES);
    put("proc/meminfo", "");
    put("proc/self/cgroup", "0::/job\n");
    assert_true(isinf(pb_available_memory_under(root)));
}

static void the_tightest_ancestor_decides(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/user.slice/a job:1.scope\n");
    put(V2 "user.slice/a job:1.scope/memory.max", "50000\n");
    put(V2 "user.slice/a job:1.scope/memory.current", "1000\n");
    assert_int_equal(available(), 49000);
    put(V2 "user.slice/memory.max", "90000\n");
    put(V2 "user.slice/memory.current", "60000\n");
    assert_int_equal(available(), 30000);
    put(V2 "memory.high", "20000\n");
    assert_int_equal(available(), 20000);
}

static void file_cache_is_not_in_use_and_shared_memory_is(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/\n");
    put(V2 "memory.max", "100000\n");
    put(V2 "memory.current", "95000\n");
    put(V2 "memory.stat",
        "anon 10000\nfile 85000\nshmem 15000\ninactive_file 50000\nactive_file 20000\n");
    assert_int_equal(available(), 75000);
}

static void a_group_over_its_limit_has_nothing(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/\n");
    put(V2 "memory.high", "1000\n");
    put(V2 "memory.current", "2000\n");
    assert_int_equal(available(), 0);
}

static void version_1_follows_the_memory_controller(void **state) {
    (void)state;
    put("proc/self/cgroup", "5:name=memory:/other\n4:cpu,memory:/ci/job\n3:pids:/other\n0::/\n");
    put(V1 "other/memory.limit_in_bytes", "100\n");
    put(V1 "ci/memory.limit_in_bytes", "80000\n");
    put(V1 "ci/memory.usage_in_bytes", "30000\n");
    put(V1 "ci/memory.stat", "active_file 1\ntotal_inactive_file 7000\ntotal_active_file 3000\n");
    assert_int_equal(available(), 60000);
    put(V1 "ci/job/memory.stat", "hierarchical_memory_limit 40000\n");
    assert_int_equal(available(), 40000);
}

static void a_container_has_its_group_at_the_root(void **state) {
    (void)state;
    put("proc/self/cgroup", "4:memory:/docker/0123abcd\n");
    put(V1 "memory.limit_in_bytes", "70000\n");
    assert_int_equal(available(), 70000);
}

#define ON_A_TREE(test) cmocka_unit_test_setup_teardown(test, make_tree, remove_tree)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_TREE(without_a_lower_limit_the_host_decides),
        ON_A_TREE(the_tightest_ancestor_decides),
        ON_A_TREE(file_cache_is_not_in_use_and_shared_memory_is),
        ON_A_TREE(a_group_over_its_limit_has_nothing),
        ON_A_TREE(version_1_follows_the_memory_controller),
        ON_A_TREE(a_container_has_its_group_at_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
