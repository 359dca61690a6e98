/* The heap on systems that give it less than it would like. */
// NOLINTBEGIN(clang-analyzer-unix.Malloc)
#include "cases.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum {
    THREADS = 16
};

/* Allocates until it has so much, or is refused. Each block starts with the address of the next. */
static size_t load(void **list, size_t most_bytes, size_t block_bytes) {
    size_t bytes = 0;
    for (void **block; bytes < most_bytes && (block = malloc(block_bytes)) != NULL;
         bytes += block_bytes) {
        *block = *list;
        *list = block;
    }
    return bytes;
}

static void unload(void **list) {
    while (*list != NULL) {
        void **block = *list;
        *list = *block;
        free(block);
    }
}

static pthread_barrier_t all_have_allocated;

static void *use_each_size(void *unused) {
    void *list = NULL;
    for (size_t bytes = 16; bytes <= 1024; bytes += 16) {
        load(&list, 1, bytes);
    }
    pthread_barrier_wait(&all_have_allocated);
    pthread_barrier_wait(&all_have_allocated);
    unload(&list);
    return unused;
}

static void small_program(void) {
    pthread_attr_t small_stack; /* so that the system gives it no huge page */
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 * KIB);
    pthread_barrier_init(&all_have_allocated, NULL, THREADS + 1);
    pthread_t threads[THREADS];
    REQUIRE(status_bytes("RssAnon:") < MIB);
    for (size_t i = 0; i < THREADS; i++) {
        REQUIRE(pthread_create(&threads[i], &small_stack, use_each_size, NULL) == 0);
    }
    pthread_barrier_wait(&all_have_allocated);
    REQUIRE(status_bytes("RssAnon:") < 3 * MIB);
    pthread_barrier_wait(&all_have_allocated);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

/* Nearly all that is allowed can be had, in any size after any other. */
static void use_up(int resource, const char *field) {
    const size_t room = 96 * MIB;
    const size_t used_bytes = status_bytes(field);
    REQUIRE(used_bytes < 32 * MIB);
    const struct rlimit limit = {used_bytes + room, used_bytes + room};
    REQUIRE(setrlimit(resource, &limit) == 0);
    const size_t sizes[] = {256, 80 * MIB, 4 * KIB, MIB};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        void *list = NULL;
        errno = 0;
        const size_t bytes = load(&list, 2 * room, sizes[i]);
        REQUIRE(bytes >= 80 * MIB && bytes < 2 * room && errno == ENOMEM);
        unload(&list);
    }
}

static void few_addresses(void) {
    use_up(RLIMIT_AS, "VmSize:");
}

/* Its blocks take most of the first 2 MiB of addresses, and touch a page each. */
static void sparse_small_program(void) {
    const size_t before_bytes = status_bytes("RssAnon:");
    void *list = NULL;
    REQUIRE(load(&list, 13 * (128 * KIB), 128 * KIB) > 0);
    REQUIRE(status_bytes("RssAnon:") < before_bytes + MIB);
    unload(&list);
}

/* This limit counts what strict overcommit counts: private memory that may be written. */
static void little_data(void) {
    use_up(RLIMIT_DATA, "VmData:");
}

static void no_huge_pages(void) {
    REQUIRE(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) == 0);
    void *list = NULL;
    errno = 0;
    REQUIRE(load(&list, 64 * MIB, 512) == 64 * MIB && errno == 0);
    REQUIRE(status_bytes("RssAnon:") > 64 * MIB && status_bytes("RssAnon:") < 67 * MIB);
    unload(&list);
    REQUIRE(status_bytes("RssAnon:") < 24 * MIB);
}

static void blocked(void) {
    const void *in_the_range = malloc(1);
    char *above = (char *)(((uintptr_t)in_the_range + 6 * MIB) & ~(2 * MIB - 1));
    REQUIRE(mmap(above, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == above);
    memset(above, 7, MIB);
    void *list = NULL;
    REQUIRE(load(&list, 16 * MIB, 4 * KIB) == 16 * MIB);
    void *last = malloc(4 * KIB); /* keeps the C library from shortening its own heap */
    unload(&list);
    REQUIRE(above[0] == 7 && memcmp(above, above + 1, MIB - 1) == 0);
    REQUIRE(malloc_trim(0) == 1 && status_bytes("RssAnon:") < 6 * MIB);
    free(last);
}

static void warm(void) {
    if (getenv("GAMEPOOL_MALLOC_WARM") == NULL) {
        setenv("GAMEPOOL_MALLOC_WARM", "256:65536", 1);
        REQUIRE(execl("/proc/self/exe", "system", "warm", (char *)NULL) == 0);
    }
    const size_t warmed_bytes = status_bytes("RssAnon:");
    REQUIRE(warmed_bytes >= 16 * MIB);
    void *list = NULL;
    load(&list, 16 * MIB, 256);
    REQUIRE(status_bytes("RssAnon:") < warmed_bytes + 3 * MIB);
}

int main(int count, char **words) {
    const test_case cases[] = {{"small_program", small_program},
                               {"sparse_small_program", sparse_small_program},
                               {"few_addresses", few_addresses},
                               {"little_data", little_data},
                               {"no_huge_pages", no_huge_pages},
                               {"blocked", blocked},
                               {"warm", warm},
                               {0}};
    return run_case(cases, count, words);
}
// NOLINTEND(clang-analyzer-unix.Malloc)
