/* A loading screen that warms the level's pools, and the proof that play then allocates nothing.
 *
 * The warmer gives the progress bar, the monitor counts allocations, and the diagnostics say
 * whether the hints fitted. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    POOLS = 3,
    OBJECTS_PER_FRAME = 100,
    BAR_WIDTH = 20,
    MOST_LIVE = 400
};

/* `poolbench tune` writes such a list from a log of the level. */
static const gp_warm_hint level_hints[POOLS] = {{"bullet", 480}, {"enemy", 48}, {"pickup", 200}};
static const size_t object_sizes[POOLS] = {128, 256, 64};
static const size_t level_peaks[POOLS] = {MOST_LIVE, 40, 6};

static int show_loading_screen(gp_warmer *warmer) {
    CHECK(gp_warmer_begin(warmer, level_hints, POOLS) == GP_OK);
    int frames = 0;
    for (; !gp_warmer_done(warmer); frames++) {
        /* Or give it a share of the frame: gp_warmer_step_for(warmer, 2000000). */
        CHECK(gp_warmer_step(warmer, OBJECTS_PER_FRAME) == GP_OK);
        const int filled = (int)(gp_warmer_progress(warmer) * BAR_WIDTH);
        printf("[%-*.*s]\n", BAR_WIDTH, filled, "####################");
    }
    return frames;
}

static void play_frame(gp_stack *pools) {
    void *objects[MOST_LIVE];
    for (size_t pool = 0; pool < POOLS; pool++) {
        CHECK(gp_stack_get_many(&pools[pool], objects, level_peaks[pool]) == level_peaks[pool]);
        CHECK(gp_stack_return_many(&pools[pool], objects, level_peaks[pool]) == GP_OK);
    }
}

int main(void) {
    gp_monitor monitor;
    gp_warmer *warmer = NULL;
    gp_diagnostics *diagnostics = NULL;
    gp_stack pools[POOLS];
    CHECK(gp_monitor_init(&monitor, NULL) == GP_OK);
    CHECK(gp_warmer_create(&warmer, NULL) == GP_OK);
    CHECK(gp_diagnostics_create(&diagnostics, NULL) == GP_OK);
    for (size_t pool = 0; pool < POOLS; pool++) {
        const gp_pool_desc desc = {.object_size = object_sizes[pool],
                                   .allocator = gp_monitor_allocator(&monitor)};
        CHECK(gp_stack_init(&pools[pool], &desc) == GP_OK);
        const gp_pool_ref ref = gp_stack_ref(&pools[pool]);
        CHECK(gp_warmer_register(warmer, level_hints[pool].name, ref) == GP_OK);
        CHECK(gp_diagnostics_register(diagnostics, level_hints[pool].name, ref) == GP_OK);
    }

    CHECK(show_loading_screen(warmer) == 8); /* 728 objects */
    CHECK(gp_monitor_end_frame(&monitor).allocations > 0);
    gp_diagnostics_reset(diagnostics);

    for (int frame = 0; frame < 60; frame++) {
        play_frame(pools);
        gp_diagnostics_end_frame(diagnostics);
        CHECK(gp_monitor_end_frame(&monitor).allocations == 0);
    }

    char overlay[512];
    CHECK(gp_diagnostics_overlay(diagnostics, overlay, sizeof overlay) < sizeof overlay);
    fputs(overlay, stdout);
    gp_snapshot seen[POOLS];
    CHECK(gp_diagnostics_snapshot(diagnostics, seen, POOLS) == POOLS);
    CHECK(seen[0].warnings == 0 && seen[1].warnings == 0);
    CHECK(seen[2].warnings == GP_WARNING_TOO_LARGE); /* 200 pickups for a peak of 6 */

    gp_diagnostics_destroy(diagnostics);
    gp_warmer_destroy(warmer);
    for (size_t pool = 0; pool < POOLS; pool++) {
        CHECK(gp_stack_destroy(&pools[pool]) == 0);
    }
    return 0;
}
