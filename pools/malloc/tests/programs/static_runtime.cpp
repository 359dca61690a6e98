// A game that links its C++ runtime statically, and so has only the parts that it names.
#include "cases.h"

#include <new>

namespace {

volatile size_t too_much = SIZE_MAX - 8;

void failure() {
    bool thrown = false;
    try {
        operator delete(operator new(too_much));
    } catch (const std::bad_alloc &) {
        thrown = true;
    }
    REQUIRE(thrown);
}

} // namespace

int main(int count, char **words) {
    const test_case cases[] = {{"failure", failure}, {}};
    return run_case(cases, count, words);
}
