/* The symbols are as gcc, clang, rustc, Zig, Go and heaptrack write them. */
#include "genre_facts.h"

#include <scenarios/function_name.h>

#include <stdlib.h>
#include <string.h>

static void assert_short(const char *symbol, unsigned keep, const char *expected) {
    char *whole = sc_whole_function_name(symbol);
    char *name = sc_short_function_name(whole, keep);
    char *again = sc_whole_function_name(whole);
    assert_string_equal(name, expected);
    assert_string_equal(again, whole);
    free(whole);
    free(name);
    free(again);
}

#define ASSERT_ALL_SHORT(cases)                                                                    \
    for (size_t i = 0; i < SC_COUNT(cases); i++) {                                                 \
        assert_short((cases)[i][0], 0, (cases)[i][1]);                                             \
    }

static void shortens_c_and_cpp(void **state) {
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
        {"Job::operator()(int) const", "Job::operator()"},
        {"Game::run(int) const::{lambda(int)#1}::operator()(int) const", "Game::run::{lambda}"},
        {"queue(int)::$_0::operator()() const", "queue::{lambda}"},
        {"game::World::name[abi:cxx11]() const &::{lambda(auto:1)#1}::operator()<int>(int) "
         "const::{lambda()#1}::operator()() const",
         "game::World::name::{lambda}::{lambda}"},
        {"game::World::step()::Local::go()", "game::World::step::Local::go"},
        {"_ZNW4gameW4guns3Gun4fireEi", "Gun@game.guns::fire"},
        {"reload@game.guns()", "reload@game.guns"},
        {"decltype ((a)<(b)) pick<Less<((1)>(2))> >(int)", "pick"},
        {"non-virtual thunk to Enemy::update(float)", "Enemy::update"},
        {"broken<(", "broken"},
        {"(", "("},
        {"", ""}};
    ASSERT_ALL_SHORT(cases)
}

static void shortens_rust(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"_RNvXCs6GmmlP4bgsG_1rNtB2_3GunNtB2_4Tick4tick", "r::Gun::tick"},
        {"_RNvXs0_Cs6GmmlP4bgsG_1rAhj3_NtB5_4Tick4tick", "[u8; 3]::tick"},
        {"_ZN34_$LT$r..Gun$u20$as$u20$r..Tick$GT$4tick17h1e3119a5e06adc8eE.llvm.4417",
         "r::Gun::tick"},
        {"_$LT$r..Gun$u20$as$u20$r..Tick$GT$::tick::h1e3119a5e06adc8e", "r::Gun::tick"},
        {"r::Tick::dflt::h6003d6fc888da113", "r::Tick::dflt"},
        {"<r::Pool<u8>>::grow", "r::Pool::grow"},
        {"<r::Pool<fn() -> u8>>::grow", "r::Pool::grow"},
        {"r::call::<r::main::{closure#0}>", "r::call"},
        {"r::main::{closure#1}", "r::main::{closure}"},
        {"r::main::{{closure}}", "r::main::{closure}"}};
    ASSERT_ALL_SHORT(cases)
}

static void keeps_the_dots_of_zig_and_go(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"z.Gun.fire", "z.Gun.fire"},
        {"z.Ship.part", "z.Ship.part"},
        {"z.Pool(z.Big).grow", "z.Pool.grow"},
        {"z.make__anon_1622", "z.make"},
        {"z.odd name", "z.odd name"},
        {"main.(*Gun).Fire", "main.(*Gun).Fire"},
        {"main.(*Gun).Fire.func1", "main.(*Gun).Fire.{closure}"}};
    ASSERT_ALL_SHORT(cases)
}

static void keeps_what_tells_namesakes_apart(void **state) {
    (void)state;
    assert_short("void Pool<int>::grow<2>(char) const", SC_KEEP_ARGUMENTS, "Pool<int>::grow<2>");
    assert_short("Gun::fire(char const*) const", SC_KEEP_PARAMETERS,
                 "Gun::fire(char const*) const");
    assert_short("queue(int)::{lambda()#2}::operator()() const", SC_KEEP_NUMBERS,
                 "queue::{lambda#2}");
    assert_short("<r::Gun as r::Tick>::tick", SC_KEEP_ARGUMENTS, "<r::Gun as r::Tick>::tick");
    assert_short("z.Pool(u64).grow", SC_KEEP_ARGUMENTS, "z.Pool(u64).grow");
    assert_short("helper.lto_priv.1.constprop.0", SC_KEEP_NUMBERS, "helper#1");
}

static bool are_equal(const char *left, const char *right, bool without_numbers) {
    char *wholes[] = {sc_whole_function_name(left), sc_whole_function_name(right)};
    char *plain[] = {sc_unnumbered_function_name(wholes[0]),
                     sc_unnumbered_function_name(wholes[1])};
    char **names = without_numbers ? plain : wholes;
    const bool equal = strcmp(names[0], names[1]) == 0;
    for (size_t i = 0; i < 2; i++) {
        free(wholes[i]);
        free(plain[i]);
    }
    return equal;
}

static void a_clone_is_its_function_and_a_number_may_change(void **state) {
    (void)state;
    assert_true(are_equal("_Z4firei.isra.0", "fire(int) [clone .part.0] [clone .cold]", false));
    assert_true(are_equal("fire.llvm.123", "fire", false));
    assert_false(are_equal("fire(int)", "fire(float)", true));
    static const char *const renumbered[][2] = {
        {"f()::$_1::operator()() const", "f()::$_12::operator()() const"},
        {"void run<f()::{lambda()#1}>()", "void run<f()::{lambda()#2}>()"},
        {"r::call::h6003d6fc888da113", "r::call::h1e3119a5e06adc8e"},
        {"z.make__anon_1622", "z.make__anon_1700"}};
    for (size_t i = 0; i < SC_COUNT(renumbered); i++) {
        assert_false(are_equal(renumbered[i][0], renumbered[i][1], false));
        assert_true(are_equal(renumbered[i][0], renumbered[i][1], true));
    }
}

static void finds_the_lambda_in_a_std_function(void **state) {
    (void)state;
    char *lambda = sc_lambda_in_function_name(
        "std::_Function_handler<void (int, int), Q<a, b>::add(int, char)::{lambda(int, int)#2}>::"
        "_M_invoke(std::_Any_data const&)");
    assert_string_equal(lambda, "Q<a, b>::add(int, char)::{lambda(int, int)#2}");
    free(lambda);
    assert_null(sc_lambda_in_function_name("fire(int)"));
}

static void tells_rusts_runtime_from_the_game(void **state) {
    (void)state;
    assert_true(sc_is_rust_runtime("core::fmt::write"));
    assert_true(sc_is_rust_runtime("core::ptr::drop_in_place::<alloc::boxed::Box<fn()>>"));
    assert_true(sc_is_rust_runtime("<alloc::vec::Vec<T> as core::clone::Clone>::clone"));
    assert_true(sc_is_rust_runtime("<r::Gun as alloc::string::ToString>::to_string"));
    assert_true(sc_is_rust_runtime("<u8 as <[_]>::to_vec_in::ConvertVec>::to_vec"));
    assert_true(sc_is_rust_runtime("<[r::Gun]>::into_vec::<alloc::alloc::Global>"));
    assert_false(sc_is_rust_runtime("<r::Gun as core::clone::Clone>::clone"));
    assert_false(sc_is_rust_runtime("<alloc::vec::Vec<r::Gun> as r::Tick>::tick"));
    assert_false(sc_is_rust_runtime("<[u8; 3] as r::Tick>::tick"));
    assert_false(sc_is_rust_runtime("<r::Pool<u8>>::grow"));
    assert_false(sc_is_rust_runtime("core::Array<int>::grow(int)"));
}

/* Each parameter is a pair of two of the one before, so the last has a billion parts. */
static void a_name_that_explodes_is_cut_and_stays_its_own(void **state) {
    (void)state;
    sc_string symbol = {0};
    sc_append(&symbol, "_Z1f1PIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRST"; *digit != '\0'; digit++) {
        sc_append(&symbol, "S_IS%c_S%c_E", *digit, *digit);
    }
    char *first = sc_whole_function_name(symbol.text);
    sc_append(&symbol, "i");
    char *second = sc_whole_function_name(symbol.text);
    assert_memory_equal(first, "f(P<int, int>, P<P<", 19);
    assert_true(strlen(first) <= 4096);
    assert_string_not_equal(first, second);
    free(first);
    free(second);
    sc_string_free(&symbol);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortens_c_and_cpp),
        cmocka_unit_test(shortens_rust),
        cmocka_unit_test(keeps_the_dots_of_zig_and_go),
        cmocka_unit_test(keeps_what_tells_namesakes_apart),
        cmocka_unit_test(a_clone_is_its_function_and_a_number_may_change),
        cmocka_unit_test(finds_the_lambda_in_a_std_function),
        cmocka_unit_test(tells_rusts_runtime_from_the_game),
        cmocka_unit_test(a_name_that_explodes_is_cut_and_stays_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
