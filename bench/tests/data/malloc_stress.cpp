// Uses malloc in every way that the pools of `race --pools` must get right. Its argument is the
// library of the malloc that must lie beneath them. Exits with 0 if all held.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <random>
#include <thread>
#include <vector>

namespace {

void require(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "wrong: %s\n", what);
        _exit(1);
    }
}

bool aligned(const void *block, size_t alignment) {
    return reinterpret_cast<uintptr_t>(block) % alignment == 0;
}

// A block starts with its size, and the rest repeats that size's low byte.
size_t *fill(void *block, size_t bytes) {
    require(block != nullptr && aligned(block, 16), "alignment");
    require(malloc_usable_size(block) >= bytes, "usable size");
    std::memset(block, static_cast<int>(bytes), bytes);
    return &(*static_cast<size_t *>(block) = bytes);
}

void verify(const size_t *block, size_t bytes) {
    const auto *letters = reinterpret_cast<const unsigned char *>(block);
    for (size_t i = sizeof *block; i < bytes; i++) {
        require(letters[i] == static_cast<unsigned char>(*block), "contents");
    }
}

std::array<std::atomic<size_t *>, 4096> shared;

void churn(unsigned seed, int steps) {
    std::minstd_rand random(seed);
    for (int step = 0; step < steps; step++) {
        const size_t bytes = 16 + random() % 300;
        auto &slot = shared[random() % shared.size()];
        size_t *old = slot.exchange(nullptr);
        const size_t held = old != nullptr ? *old : 0;
        verify(old, held);
        void *block = nullptr;
        if (step % 3 == 0) {
            block = step % 2 == 0 ? realloc(old, bytes) : reallocarray(old, 1, bytes);
            verify(static_cast<size_t *>(block), std::min(held, bytes));
        } else {
            free(old);
            block = step % 3 == 1 ? malloc(bytes) : calloc(bytes, 1);
            verify(static_cast<size_t *>(block), step % 3 == 1 ? 0 : bytes);
        }
        free(slot.exchange(fill(block, bytes)));
    }
}

void use_operators() {
    constexpr std::align_val_t wide{64};
    operator delete(fill(operator new(48), 48));
    operator delete(fill(operator new(48), 48), 48);
    operator delete(fill(operator new(48, std::nothrow), 48), std::nothrow);
    operator delete[](fill(operator new[](48), 48));
    operator delete[](fill(operator new[](48), 48), 48);
    operator delete[](fill(operator new[](48, std::nothrow), 48), std::nothrow);
    for (int i = 0; i < 8; i++) {
        void *object = operator new(48, wide);
        void *block = memalign(64, 48);
        require(aligned(object, 64) && aligned(block, 64), "wide alignment");
        operator delete(object, 48, wide);
        free(fill(realloc(block, 32), 32));
    }
}

struct ending {
    ~ending() {
        churn(7, 100);
    }
};

} // namespace

int main(int count, char **words) {
    require(count == 2 && dlopen(words[1], RTLD_LAZY | RTLD_NOLOAD) != nullptr,
            "the malloc beneath is not loaded");
    void *volatile first = malloc(33);
    require(malloc_usable_size(first) == 48, "the pools do not serve");
    volatile size_t huge = SIZE_MAX / 2 + 17;
    require(calloc(huge, 2) == nullptr && reallocarray(first, huge, 2) == nullptr, "overflow");
    free(first);
    use_operators();
    for (unsigned wave = 0; wave < 10; wave++) {
        std::vector<std::thread> threads;
        threads.reserve(4);
        for (unsigned i = 1; i <= 4; i++) {
            threads.emplace_back([seed = wave * 4 + i] {
                thread_local ending last;
                churn(seed, 50000);
            });
        }
        const pid_t child = fork();
        if (child == 0) {
            churn(99, 20000);
            _exit(0);
        }
        int status = 1;
        require(waitpid(child, &status, 0) == child && status == 0, "the forked child");
        for (std::thread &thread : threads) {
            thread.join();
        }
    }
}
