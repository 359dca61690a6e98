/* The C interface, used rightly and wrongly. */
// NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)
#include "cases.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

void free_sized(void *block, size_t bytes);
void free_aligned_sized(void *block, size_t alignment, size_t bytes);

static volatile size_t too_much = SIZE_MAX;
static char *from_constructor;

static void allocate_early(void) {
    from_constructor = strdup("early");
}

/* This runs before the constructors of every library. */
__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = allocate_early;

#define FAILS_WITH(call, error) REQUIRE((errno = 0, (call) == NULL) && errno == (error))

static void refusals(void) {
    char *block = strdup("kept");
    for (size_t less = 0; less < 70 * KIB; less += less < 64 ? 1 : 4001) {
        FAILS_WITH(malloc(too_much - less), ENOMEM);
        FAILS_WITH(realloc(block, too_much - less), ENOMEM);
        FAILS_WITH(memalign(4096, too_much - less), ENOMEM);
        FAILS_WITH(pvalloc(too_much - less), ENOMEM);
    }
    FAILS_WITH(malloc(too_much / 4), ENOMEM);
    FAILS_WITH(calloc(too_much / 2 + 9, 2), ENOMEM);
    FAILS_WITH(reallocarray(block, too_much / 2 + 9, 2), ENOMEM);
    FAILS_WITH(aligned_alloc(too_much % 1000, 48), EINVAL);
    FAILS_WITH(memalign(too_much, 48), EINVAL);
    void *result = block;
    REQUIRE(posix_memalign(&result, 4, 8) == EINVAL && posix_memalign(&result, 24, 8) == EINVAL);
    REQUIRE(posix_memalign(&result, 64, too_much) == ENOMEM && result == block);
    REQUIRE(strcmp(block, "kept") == 0);
    free(block);
}

static void alignments(void) {
    const size_t sizes[] = {0, 1, 100, 5000, 65537, 3 * MIB};
    for (size_t alignment = sizeof(void *); alignment <= 8 * MIB; alignment *= 2) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            void *blocks[3] = {memalign(alignment, sizes[i]), aligned_alloc(alignment, sizes[i])};
            REQUIRE(posix_memalign(&blocks[2], alignment, sizes[i]) == 0);
            for (size_t j = 0; j < 3; j++) {
                REQUIRE(is_aligned(blocks[j], alignment) &&
                        malloc_usable_size(blocks[j]) >= sizes[i]);
                free_aligned_sized(blocks[j], alignment, sizes[i]);
            }
        }
    }
    const size_t page_bytes = (size_t)getpagesize();
    REQUIRE(is_aligned(valloc(1), page_bytes) && is_aligned(memalign(too_much % 100 + 33, 1), 64));
    REQUIRE(malloc_usable_size(pvalloc(page_bytes + 1)) >= 2 * page_bytes);
}

static void interface(void) {
    REQUIRE(strcmp(from_constructor, "early") == 0);
    free_sized(from_constructor, 6);
    void *empty = malloc(0);
    REQUIRE(is_aligned(empty, 16) && empty != malloc(0) && is_aligned(calloc(0, 0), 16));
    REQUIRE(realloc(empty, 0) == NULL && malloc_usable_size(NULL) == 0);
    free(NULL);
    refusals();
    alignments();

    /* Through every kind of block, and back. */
    char *block = strdup("kept");
    errno = EDOM;
    for (size_t bytes = 5; bytes < 400 * MIB; bytes *= 3) {
        block = realloc(block, bytes);
        REQUIRE(block != NULL && strcmp(block, "kept") == 0 && malloc_usable_size(block) >= bytes);
    }
    block = realloc(block, 5);
    REQUIRE(strcmp(block, "kept") == 0);
    free(block);
    free(memset(malloc(8 * MIB), 1, 8 * MIB));
    REQUIRE(malloc_trim(0) == 1 && errno == EDOM);
}

static void foreign(void) {
    void *(*c_library_malloc)(size_t) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "malloc");
    REQUIRE(c_library_malloc != NULL && c_library_malloc != malloc);
    const size_t held_bytes = mallinfo2().uordblks;
    char *block = memcpy(c_library_malloc(5000), "kept", 5);
    REQUIRE(mallinfo2().uordblks > held_bytes && malloc_usable_size(block) >= 5000);
    block = realloc(block, 9000);
    REQUIRE(strcmp(block, "kept") == 0);
    free(block);
    REQUIRE(mallinfo2().uordblks < held_bytes + 5000);
}

/* What the thread did before decides which way a free takes. */
static void free_twice(size_t bytes, size_t earlier_frees) {
    void *neighbour = malloc(bytes);
    for (size_t i = 0; i < earlier_frees; i++) {
        free(malloc(bytes));
    }
    void *volatile block = malloc(bytes);
    free(block);
    free(block);
    (void)neighbour;
}

static void double_free(void) {
    const size_t sizes[] = {1, 1000, 9000, 64 * KIB, MIB};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (size_t earlier_frees = 0; earlier_frees < 80; earlier_frees++) {
            int ends[2];
            REQUIRE(pipe(ends) == 0);
            const pid_t child = fork();
            if (child == 0) {
                setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
                dup2(ends[1], STDERR_FILENO);
                if (earlier_frees % 2 == 0) {
                    (void)!malloc(1);
                }
                free_twice(sizes[i], earlier_frees < 30 ? earlier_frees / 2 : earlier_frees);
                _exit(0);
            }
            int status = 0;
            REQUIRE(waitpid(child, &status, 0) == child);
            REQUIRE(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
            char message[100] = "";
            REQUIRE(read(ends[0], message, sizeof message - 1) > 0);
            REQUIRE(strstr(message, "gamepool_malloc: double free") != NULL);
            close(ends[0]);
            close(ends[1]);
        }
    }
}

int main(int count, char **words) {
    const test_case cases[] = {
        {"interface", interface}, {"foreign", foreign}, {"double_free", double_free}, {0}};
    return run_case(cases, count, words);
}
// NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)
