#include "genre_facts.h"
#include "recording/function_name.h"

#include <stdlib.h>

static void shortens_demangled_names(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"spawn_bullet", "spawn_bullet"},
        {"spawn.constprop.0", "spawn"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"Level::load(char const*) const [clone .cold]", "Level::load"},
        {"void std::vector<A, std::allocator<A> >::_M_realloc_insert<A>(A*, A&&)",
         "std::vector::_M_realloc_insert"},
        {"std::vector<int, std::allocator<int> > game::collect<int>(int)", "game::collect"},
        {"(anonymous namespace)::Pool::grow()", "Pool::grow"},
        {"game::(anonymous namespace)::make()", "game::make"},
        {"Label::text[abi:cxx11]() const", "Label::text"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"Node::operator new(unsigned long)", "Node::operator new"},
        {"String::operator+=(String const&)", "String::operator+="},
        {"Log& operator<< <int>(Log&, int)", "operator<<"},
        {"operators_table(int)", "operators_table"},
        {"Game::run(int) const::{lambda(int)#1}::operator()(int) const",
         "Game::run::{lambda#1}::operator()"},
        {"decltype ((a)<(b)) pick<Less<((1)>(2))> >(int)", "pick"},
        {"non-virtual thunk to Enemy::update(float)", "Enemy::update"},
        {"broken<(", "broken"},
        {"(", "("},
        {"", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char *name = sc_short_function_name(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shortens_demangled_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
