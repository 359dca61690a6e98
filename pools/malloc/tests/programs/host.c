/* A program with no C++ runtime, whose plug-in runs out of memory. */
#include "cases.h"

static void failure(void) {
    REQUIRE(dlsym(RTLD_DEFAULT, "_ZSt15get_new_handlerv") == NULL);
    void (*run)(void) = (void (*)(void))dlsym(dlopen(PLUGIN, RTLD_NOW | RTLD_LOCAL), "failure");
    REQUIRE(run != NULL);
    run();
}

int main(int count, char **words) {
    const test_case cases[] = {{"failure", failure}, {0}};
    return run_case(cases, count, words);
}
