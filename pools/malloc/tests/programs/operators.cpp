// new and delete, with memory and without.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
#include "forms.hpp"

#include <sys/resource.h>

namespace {

volatile size_t too_much = SIZE_MAX - 8;
int handler_calls;
void *reserve;

void forms() {
    Dl_info library;
    REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "_Znwm"), &library) != 0);
    REQUIRE(strstr(library.dli_fname, "libgamepool_malloc.so") != nullptr);
    const size_t before_bytes = status_bytes("RssAnon:");
    for (int i = 0; i < 100000; i++) {
        use_every_form();
    }
    REQUIRE(status_bytes("RssAnon:") < before_bytes + 3 * MIB);
}

template <typename Call> bool throws_bad_alloc(Call call) {
    try {
        REQUIRE(call() != nullptr);
    } catch (const std::bad_alloc &) {
        return true;
    }
    return false;
}

void fail_in_every_form() {
    REQUIRE(throws_bad_alloc([] { return operator new(too_much); }));
    REQUIRE(throws_bad_alloc([] { return operator new[](too_much); }));
    REQUIRE(throws_bad_alloc([] { return operator new(too_much, wide); }));
    REQUIRE(throws_bad_alloc([] { return operator new[](too_much, wide); }));
    REQUIRE(operator new(too_much, std::nothrow) == nullptr);
    REQUIRE(operator new[](too_much, std::nothrow) == nullptr);
    REQUIRE(operator new(too_much, wide, std::nothrow) == nullptr);
    REQUIRE(operator new[](too_much, wide, std::nothrow) == nullptr);
}

} // namespace

extern "C" void failure() {
    fail_in_every_form();
    std::set_new_handler([] {
        handler_calls++;
        throw std::bad_alloc();
    });
    fail_in_every_form();
    REQUIRE(handler_calls == 8);

    const size_t most_bytes = status_bytes("VmSize:") + 60 * MIB;
    const rlimit limit = {most_bytes, most_bytes};
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
    reserve = operator new(40 * MIB);
    std::set_new_handler([] {
        operator delete(reserve);
        reserve = nullptr;
        std::set_new_handler(nullptr);
    });
    REQUIRE(!throws_bad_alloc([] { return operator new(40 * MIB); }) && reserve == nullptr);
}

int main(int count, char **words) {
    const test_case cases[] = {{"forms", forms}, {"failure", failure}, {}};
    return run_case(cases, count, words);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
