/* Whose frames are the game's, and whose code a module is. */
#include <scenarios/game_frames.h>
#include <scenarios/module_owner.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Gives how many of the presents ended a frame. */
static size_t show(sc_loop *loop, sc_frame_source source, uint64_t window, size_t times) {
    size_t frames = 0;
    for (size_t i = 0; i < times; i++) {
        frames += sc_loop_present(loop, source, window);
    }
    return frames;
}

static void a_marked_loop_beats_any_presents_but_one_mark_does_not(void **state) {
    (void)state;
    sc_loop loop = {0};
    show(&loop, SC_FRAME_SDL_FLIP, 1, 3);
    show(&loop, SC_FRAME_GLX_SWAP_BUFFERS, 1, 9);
    assert_int_equal(loop.source, SC_FRAME_GLX_SWAP_BUFFERS);
    show(&loop, SC_FRAME_MARKER, 0, 1);
    assert_int_equal(loop.source, SC_FRAME_GLX_SWAP_BUFFERS);
    show(&loop, SC_FRAME_MARKER, 0, 1);
    show(&loop, SC_FRAME_GLX_SWAP_BUFFERS, 1, 900);
    assert_int_equal(loop.source, SC_FRAME_MARKER);
}

static void a_frame_is_one_turn_whatever_windows_come_and_go(void **state) {
    (void)state;
    sc_loop loop = {0};
    for (size_t turn = 0; turn < 100; turn++) {
        show(&loop, SC_FRAME_SDL_FLIP, 1, turn % 10 == 0); /* a tool's window, seldom drawn */
        show(&loop, SC_FRAME_SDL_FLIP, 2, turn < 70);
        show(&loop, SC_FRAME_SDL_FLIP, 3, 1);
        show(&loop, SC_FRAME_SDL_FLIP, 4, turn > 20);
    }
    assert_int_equal(sc_frames_of_loop(&loop), 100);
}

static void a_splash_by_another_call_is_an_earlier_phase_however_long(void **state) {
    (void)state;
    sc_loop loop = {0};
    show(&loop, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE, 1, 5000);
    show(&loop, SC_FRAME_SDL_GL_SWAP_WINDOW, 2, 100);
    show(&loop, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE, 1, 5); /* a farewell */
    assert_int_equal(loop.source, SC_FRAME_SDL_GL_SWAP_WINDOW);
    assert_int_equal(sc_frames_of_loop(&loop), 100);
}

static void the_game_has_the_most_frames_or_else_the_most_allocations(void **state) {
    (void)state;
    const sc_recorded_totals game = {.allocations = 10, .frames = 2};
    const sc_recorded_totals splash = {.allocations = 50, .frames = 1};
    const sc_recorded_totals helper = {.allocations = 900};
    assert_true(sc_is_likelier_game(&game, &helper));
    assert_true(sc_is_likelier_game(&helper, &splash));
    assert_false(sc_is_likelier_game(&(sc_recorded_totals){.frames = 500}, &helper));
}

static void drivers_are_the_systems_wherever_they_lie(void **state) {
    (void)state;
    assert_int_equal(sc_module_owner_of("/usr/lib/x86_64-linux-gnu/libSDL2.so.0"),
                     SC_MODULE_SYSTEM);
    assert_int_equal(sc_module_owner_of("/opt/mesa/iris_dri.so"), SC_MODULE_SYSTEM);
    assert_int_equal(sc_module_owner_of("/usr/local/lib/libpoolbench_recorder.so"),
                     SC_MODULE_SYSTEM);
}

static void an_installed_game_is_neither_the_systems_nor_the_users_build(void **state) {
    (void)state;
    assert_int_equal(sc_module_owner_of("/usr/games/supertux2"), SC_MODULE_INSTALLED);
    assert_int_equal(sc_module_owner_of("/usr/lib/games/crawl"), SC_MODULE_INSTALLED);
    assert_int_equal(sc_module_owner_of("linux-vdso.so.1"), SC_MODULE_INSTALLED);
    assert_int_equal(sc_module_owner_of("/usr/local/lib/libengine.so"), SC_MODULE_GAME);
    assert_int_equal(sc_module_owner_of("/home/user/game/lib/libengine.so"), SC_MODULE_GAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_marked_loop_beats_any_presents_but_one_mark_does_not),
        cmocka_unit_test(a_frame_is_one_turn_whatever_windows_come_and_go),
        cmocka_unit_test(a_splash_by_another_call_is_an_earlier_phase_however_long),
        cmocka_unit_test(the_game_has_the_most_frames_or_else_the_most_allocations),
        cmocka_unit_test(drivers_are_the_systems_wherever_they_lie),
        cmocka_unit_test(an_installed_game_is_neither_the_systems_nor_the_users_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
