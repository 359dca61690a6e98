// A game that replaces only the four basic operators still gets every call.
#include "forms.hpp"

namespace {

alignas(256) char arena[64 * 256];
size_t new_count;
size_t delete_count;

void forms() {
    new_count = 0;
    delete_count = 0;
    use_every_form();
    REQUIRE(new_count == 12 && delete_count == 12);
}

} // namespace

__attribute__((noinline)) void *operator new(size_t) {
    return &arena[256 * new_count++];
}

__attribute__((noinline)) void *operator new(size_t, std::align_val_t) {
    return &arena[256 * new_count++];
}

__attribute__((noinline)) void operator delete(void *) noexcept {
    delete_count++;
}

__attribute__((noinline)) void operator delete(void *, std::align_val_t) noexcept {
    delete_count++;
}

int main(int count, char **words) {
    const test_case cases[] = {{"forms", forms}, {}};
    return run_case(cases, count, words);
}
