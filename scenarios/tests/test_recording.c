/* From a recorder's slots, through a file, to types and frames. */
#include "genre_facts.h"
#include "memory_file.h"

#include <scenarios/limits.h>
#include <scenarios/recording.h>

#include <stdlib.h>

typedef struct game {
    char *bytes;
    size_t length;
    FILE *file;
    sc_recording *recording;
    sc_recorded_process *process;
    uint64_t now_us;
    uint64_t last_address;
} game;

static void send(game *g, sc_slot_kind kind, uint64_t first, uint64_t second, uint64_t third) {
    sc_recording_add_slot(g->process, 1 << SC_SLOT_KIND_BITS | kind,
                          (uint64_t[]){first, second, third});
}

static void pass_time(game *g, uint64_t us) {
    send(g, SC_SLOT_CLOCK, (g->now_us += us) * 1000, 0, 0);
}

static void present(game *g, sc_frame_source source, uint64_t us) {
    send(g, SC_SLOT_FRAME, (g->now_us += us) * 1000, source, 0);
}

static void start(game *g) {
    *g = (game){0};
    g->file = open_memstream(&g->bytes, &g->length);
    g->recording = sc_recording_create(g->file);
    g->process = sc_recording_open_process(g->recording, "game");
    pass_time(g, 1);
}

/* From a stack of three calls outside any module, which are therefore named "0x1" and so on. */
static uint64_t allocate(game *g, uint64_t bytes, uint64_t inner, uint64_t middle, uint64_t outer) {
    uint64_t key = inner << 40 | middle << 20 | outer;
    send(g, SC_SLOT_MORE, key, 3, inner + 1);
    send(g, SC_SLOT_STACK, middle + 1, outer + 1, 0);
    send(g, SC_SLOT_ALLOCATE, g->last_address += 16, sc_slot_cost(bytes, 0), key);
    return g->last_address;
}

static void release(game *g, uint64_t address) {
    send(g, SC_SLOT_FREE, address, 0, 0);
}

static void finish(game *g) {
    sc_recording_close_process(g->process);
    uint64_t file_bytes;
    sc_error error;
    assert_true(sc_recording_finish(g->recording, &file_bytes, &error));
    fclose(g->file);
    assert_int_equal(file_bytes, g->length);
}

static sc_trace load(game *g) {
    finish(g);
    sc_trace trace = must_load_memory(g->bytes, g->length);
    free(g->bytes);
    return trace;
}

static void tells_wrappers_from_sites(void **state) {
    (void)state;
    game g;
    start(&g);
    for (uint64_t i = 0; i < 16; i++) {
        allocate(&g, 64, 0x1, 0x100 + i, 0);    /* one size for many callers */
        allocate(&g, 8 + i, 0x2, 0x200 + i, 0); /* a wrapper */
        allocate(&g, 8 + i, 0x3, 0x30 + i % 2,
                 0x300 + i);                       /* one with few callers, which have many */
        allocate(&g, 1 + i, 0x4, 0x40 + i % 2, 0); /* sizes of its own choosing */
    }
    sc_trace trace = load(&g);
    assert_int_equal(type_named(&trace, "0x1")->spawns, 16);
    assert_int_equal(type_named(&trace, "0x205")->size, 13);
    assert_int_equal(type_named(&trace, "0x305")->size, 13);
    assert_int_equal(type_named(&trace, "0x4")->spawns, 16);
    assert_int_equal(trace.outline.type_count, 34);
    sc_trace_free(&trace);
}

static void keeps_a_common_size_out_of_its_class(void **state) {
    (void)state;
    game g;
    start(&g);
    for (uint64_t bytes = 33; bytes <= 64; bytes++) {
        allocate(&g, bytes, 0x1, 0, 0);
        allocate(&g, 40, 0x1, 0, 0);
    }
    release(&g, allocate(&g, UINT64_C(1) << 40, 0x1, 0, 0));
    sc_trace trace = load(&g);
    assert_int_equal(trace.outline.type_count, 2);
    assert_int_equal(type_named(&trace, "0x1")->size, 40);
    assert_int_equal(type_named(&trace, "0x1")->spawns, 33);
    assert_int_equal(type_named(&trace, "0x1/64")->spawns, 31);
    assert_true(notes_mention(&trace, "Blocks above 1 GiB: 1, of up to"));
    sc_trace_free(&trace);
}

static void tells_growth_from_varied_sizes(void **state) {
    (void)state;
    game g;
    start(&g);
    for (uint64_t site = 0x1; site <= 0x3; site++) {
        uint64_t old = allocate(&g, 8, site, 0, 0);
        for (uint64_t i = 1; i < 200; i++) {
            const uint64_t bytes[] = {0, UINT64_C(8) << i % 4, 8 + i * 7919 % 500, 100 + i};
            uint64_t fresh = allocate(&g, bytes[site], site, 0, 0);
            release(&g, old);
            old = fresh;
        }
    }
    sc_trace trace = load(&g);
    assert_int_equal(type_named(&trace, "0x1")->traits, SC_TRAIT_GROWING_BUFFER);
    assert_int_equal(type_named(&trace, "0x2")->traits, 0);
    assert_int_equal(type_named(&trace, "0x3")->traits, 0);
    sc_trace_free(&trace);
}

static void merges_the_rarest_sites_at_the_limit_on_types(void **state) {
    (void)state;
    game g;
    start(&g);
    for (uint64_t site = 1; site <= 70000; site++) {
        allocate(&g, 8 + site % 100, site, 0, 0);
    }
    allocate(&g, 8, 70000, 0, 0);
    sc_trace trace = load(&g);
    assert_between(trace.outline.type_count, 65000, SC_MAX_TYPES);
    assert_int_equal(trace.event_count, 70001);
    assert_int_equal(type_named(&trace, "0x11170")->spawns, 2);
    assert_true(type_named(&trace, "other sites")->spawns > 1000);
    sc_trace_free(&trace);
}

static void takes_the_games_frames_and_their_rate(void **state) {
    (void)state;
    game g;
    start(&g);
    present(&g, SC_FRAME_SDL_FLIP, 1000);
    for (int frame = 0; frame < 5; frame++) {
        allocate(&g, 8, 0x1, 0, 0);
        present(&g, SC_FRAME_GLX_SWAP_BUFFERS, frame == 2 ? 900000 : 40000);
        present(&g, SC_FRAME_SDL_GL_SWAP_WINDOW, 0);
    }
    sc_trace trace = load(&g);
    assert_int_equal(trace.outline.frame_count, 6);
    assert_between(trace.outline.frame_seconds, 0.03999, 0.04001);
    assert_true(
        notes_mention(&trace, "SDL_GL_SwapWindow: 5 calls, 4 a second on average and 25 by the"));
    const bool *loading = trace.outline.loading;
    assert_memory_equal(loading, ((bool[]){true, false, false, false, false, true}), 6);
    sc_trace_free(&trace);
}

static void takes_the_clock_after_a_splash_screen_and_finds_the_shutdown(void **state) {
    (void)state;
    game g;
    start(&g);
    for (int i = 0; i < 500; i++) {
        allocate(&g, 8, 0x1, 0, 0);
    }
    present(&g, SC_FRAME_SDL_FLIP, 1000);
    present(&g, SC_FRAME_SDL_FLIP, 1000);
    for (int i = 0; i < 1000; i++) {
        release(&g, allocate(&g, 16, 0x2, 0, 0));
        pass_time(&g, 10000);
    }
    for (uint64_t i = 1; i <= 500; i++) {
        release(&g, 16 * i);
    }
    sc_trace trace = load(&g);
    assert_int_equal(trace.outline.frame_count, 601);
    assert_true(notes_mention(&trace, "only at its start"));
    const bool *loading = trace.outline.loading;
    assert_true(loading[0] && !loading[1] && !loading[599] && loading[600]);
    sc_trace_free(&trace);
}

static void churn_for(game *g, int slices) {
    for (int i = 0; i < 10 * slices; i++) {
        release(g, allocate(g, 16, 0x2, 0, 0));
        pass_time(g, 1667);
    }
}

/* It builds in 300 slices, plays in 100, frees in 50, and shows a menu for 20 before it frees the
 * rest. */
static void finds_a_long_start_and_a_shutdown_that_passes_a_menu(void **state) {
    (void)state;
    game g;
    start(&g);
    for (int i = 0; i < 15000; i++) {
        allocate(&g, 8, 0x1, 0, 0);
        pass_time(&g, 333);
    }
    churn_for(&g, 100);
    for (uint64_t i = 1; i <= 15000; i++) {
        release(&g, 16 * i);
        pass_time(&g, i <= 14000 ? 60 : 0);
        churn_for(&g, i == 14000 ? 20 : 0);
    }
    sc_trace trace = load(&g);
    const bool *loading = trace.outline.loading;
    assert_true(loading[280] && !loading[301] && !loading[398] && loading[401] && loading[460]);
    sc_trace_free(&trace);
}

/* A game with a wild pointer can write anything into its channel. */
static void makes_a_readable_file_of_any_slots(void **state) {
    (void)state;
    game g;
    start(&g);
    uint64_t random = 1;
    for (int i = 0; i < 50000; i++) {
        uint64_t words[4];
        for (int w = 0; w < 4; w++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            words[w] = random >> (i % 50 == 0 ? 33 : 58);
        }
        uint32_t thread = (uint32_t)(random >> 20) % 4;
        sc_recording_add_slot(g.process, thread << SC_SLOT_KIND_BITS | (uint32_t)(words[3] % 11),
                              i % 50 == 0 ? (uint64_t[]){words[0], 3, words[2]} : words);
    }
    sc_recorded_totals totals = *sc_recording_totals(g.process);
    sc_trace trace = load(&g);
    assert_int_equal(trace.event_count, totals.allocations + totals.frees);
    sc_trace_free(&trace);
}

/* recorded_lifecycle, started by a shell, with --wrapper spawn_spark. */
static void opens_the_first_version(void **state) {
    (void)state;
    sc_trace trace = must_load_sample("formats/recording-v1.pbt");
    const sc_type *sparks = type_named(&trace, "play");
    assert_string_equal(sparks->site, "play at ./lifecycle.c:19");
    assert_true(sparks->size == 32 && sparks->spawns == 1000 && sparks->despawns == 1000);
    assert_int_equal(trace.outline.frame_count, 11);
    assert_true(notes_mention(&trace, "the process 'game'"));
    assert_true(notes_mention(&trace, "poolbench_frame: 10 calls"));
    sc_trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_wrappers_from_sites),
        cmocka_unit_test(keeps_a_common_size_out_of_its_class),
        cmocka_unit_test(tells_growth_from_varied_sizes),
        cmocka_unit_test(merges_the_rarest_sites_at_the_limit_on_types),
        cmocka_unit_test(takes_the_games_frames_and_their_rate),
        cmocka_unit_test(finds_a_long_start_and_a_shutdown_that_passes_a_menu),
        cmocka_unit_test(takes_the_clock_after_a_splash_screen_and_finds_the_shutdown),
        cmocka_unit_test(makes_a_readable_file_of_any_slots),
        cmocka_unit_test(opens_the_first_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
