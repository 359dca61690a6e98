// Pairs of functions with one short name. One of each pair is busy. The other makes 4 allocations a
// frame, or 40 given an argument. REBUILT moves the lines and adds lambdas.
#include "poolbench_frame.h"

#include <cstdlib>

void *volatile kept;
static int quiet;
void busy_twin();
void quiet_twin(int count);

// The static keeps a compiler from merging equal functions.
#define CHURN(count)                                                                               \
    for (int i = 0; i < (count); i++) {                                                            \
        static volatile int last;                                                                  \
        last = i;                                                                                  \
        (void)last;                                                                                \
        kept = malloc(64);                                                                         \
        free(kept);                                                                                \
    }

#ifdef REBUILT
#line 100
void elsewhere();
void elsewhere() {
    [] { kept = nullptr; }();
}
#endif

namespace {
struct Gun {
    void fire(int count) {
        CHURN(count)
    }
    void fire(long count) {
        CHURN(count)
    }
};
struct Turret {
    void fire(int count) {
        CHURN(count)
    }
};
} // namespace

template <class Object> struct Pool {
    static void grow(int count) {
        CHURN(count)
    }
};

static void paths() {
    [] { CHURN(quiet) }();
}

static void jobs() {
#ifdef REBUILT
    [] { kept = nullptr; }();
#endif
    [] { CHURN(500) }();
    [] { CHURN(quiet) }();
}

int main(int count, char **) {
    quiet = count > 1 ? 40 : 4;
    for (int frame = 0; frame < 24; frame++) {
        Gun().fire(500);
        Gun().fire(static_cast<long>(quiet));
        Turret().fire(quiet);
        Pool<Gun>::grow(500);
        Pool<Turret>::grow(quiet);
        paths();
        jobs();
        busy_twin();
        quiet_twin(quiet);
        poolbench_frame();
    }
}
