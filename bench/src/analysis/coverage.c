#include "analysis/coverage.h"

#include <scenarios/game_frames.h>

#include <signal.h>
#include <sys/param.h>

enum {
    LEAST_GAME_ALLOCATIONS = 100, /* of a program without frames */
    LEAST_ESCAPED_MS = 100,       /* to rival a program that has frames */
    /* Resident memory also gains the recorder's ring, stacks and code that runs for the first
     * time, and malloc keeps freed memory: about a part in SLACK_DIVISOR of what it has held. */
    SLACK_BYTES = 8 << 20,
    SLACK_DIVISOR = 4,
    LEAST_OUTSIDE_BYTES = 64 << 20,
    LARGE_BLOCK_BYTES = 4 << 20
};

/* These ask a program to stop, as Ctrl-C and timeout do. */
static bool is_request_to_stop(uint32_t signal) {
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
}

static void judge_ending(const sc_coverage *facts, rp_coverage *coverage) {
    const sc_ending ending = facts->ending;
    coverage->ending = ending;
    coverage->spots[RP_BLIND_CUT_OFF] = facts->cut_off;
    coverage->spots[RP_BLIND_CRASH] =
        ending.kind == SC_ENDING_SIGNAL && !is_request_to_stop(ending.code);
    coverage->spots[RP_BLIND_STATUS] = ending.kind == SC_ENDING_EXIT && ending.code != 0;
}

static void judge_program(const pb_model *model, rp_coverage *coverage) {
    const sc_coverage *facts = &model->facts->coverage;
    const bool has_frames = model->facts->frame_source != NULL;
    uint64_t escaped_ms = 0;
    for (size_t i = 0; i < facts->escaped_count; i++) {
        if (coverage->escaped == NULL || facts->escaped[i].cpu_ms > escaped_ms) {
            coverage->escaped = facts->escaped[i].name;
            escaped_ms = facts->escaped[i].cpu_ms;
        }
    }
    const bool is_idle =
        !has_frames && (sc_is_shell(facts->program) || facts->allocations < LEAST_GAME_ALLOCATIONS);
    const bool is_outdone =
        escaped_ms * 1000000 > model->run_cpu_ns && (!has_frames || escaped_ms >= LEAST_ESCAPED_MS);
    coverage->spots[RP_BLIND_ESCAPE] = coverage->escaped != NULL && (is_idle || is_outdone);
    coverage->spots[RP_BLIND_LAUNCHER] = is_idle && rp_saw_the_run(coverage);
}

static void judge_runtimes(const sc_coverage *facts, rp_coverage *coverage) {
    for (sc_runtime runtime = 0; runtime < SC_RUNTIME_COUNT; runtime++) {
        if (sc_has_unrecorded_runtime(facts, runtime)) {
            coverage->runtime = sc_runtime_name(runtime);
            coverage->spots[RP_BLIND_RUNTIME] = true;
        }
    }
}

/* Pages of a block that was allocated earlier may be touched only in play, so growth counts only
 * where it leaves more resident than the heaps have ever held. */
static void judge_growth(const pb_model *model, rp_coverage *coverage) {
    const pb_footprint start = model->footprint_at_start;
    const pb_footprint end = model->footprint_at_end;
    coverage->resident_bytes = end.resident_bytes;
    coverage->known_bytes = end.known_bytes;
    if (start.resident_bytes == 0) {
        return;
    }
    const int64_t growth = (int64_t)(end.resident_bytes - start.resident_bytes);
    const int64_t unexplained = growth - (int64_t)(end.known_bytes - start.known_bytes);
    const int64_t unseen = MIN(unexplained, (int64_t)(end.resident_bytes - end.known_bytes));
    coverage->resident_growth_bytes = growth;
    coverage->unseen_growth_bytes = (uint64_t)MAX(unseen, 0);
    coverage->spots[RP_BLIND_GROWTH] =
        !model->facts->coverage.has_collected_heap &&
        coverage->unseen_growth_bytes > SLACK_BYTES + end.known_bytes / SLACK_DIVISOR;
}

static bool hardly_allocates(const pb_model *model) {
    uint64_t allocations = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        allocations += model->sites[i].is_system ? 0 : model->sites[i].play.allocations;
    }
    return allocations < model->phases.play_frames;
}

/* Gives whether large blocks hold three quarters of the game's own memory. */
static bool find_zone(const pb_model *model, rp_coverage *coverage) {
    int64_t held_bytes = 0;
    int64_t most_bytes = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        const pb_site *site = &model->sites[i];
        const pb_live held = site->at_start;
        if (site->is_system || held.blocks <= 0) {
            continue;
        }
        held_bytes += held.bytes;
        if (held.bytes / held.blocks < LARGE_BLOCK_BYTES) {
            continue;
        }
        coverage->zone_bytes += (uint64_t)held.bytes;
        if (held.bytes > most_bytes) {
            most_bytes = held.bytes;
            coverage->zone_site = site->label;
        }
    }
    return most_bytes > 0 && coverage->zone_bytes / 3 >= (uint64_t)held_bytes / 4;
}

/* A game whose objects come and go without malloc looks the same as one that has none. */
static void look_for_own_heap(const pb_model *model, rp_coverage *coverage) {
    const bool reports_heaps = model->facts->coverage.heap_count > 0;
    if (reports_heaps || !rp_saw_the_heap(coverage) || !hardly_allocates(model)) {
        return;
    }
    const uint64_t known = coverage->known_bytes;
    coverage->spots[RP_BLIND_ZONE] = find_zone(model, coverage);
    coverage->spots[RP_BLIND_OUTSIDE] =
        !coverage->spots[RP_BLIND_ZONE] &&
        coverage->resident_bytes > known + MAX(3 * known, (uint64_t)LEAST_OUTSIDE_BYTES);
}

rp_coverage pb_coverage_of(const pb_model *model) {
    if (model->game == NULL) {
        return (rp_coverage){0};
    }
    const sc_coverage *facts = &model->facts->coverage;
    rp_coverage coverage = {.spots[RP_BLIND_GAP] = facts->gap != NULL,
                            .program = facts->program,
                            .allocations = facts->allocations,
                            .gap = facts->gap};
    judge_ending(facts, &coverage);
    judge_program(model, &coverage);
    judge_runtimes(facts, &coverage);
    judge_growth(model, &coverage);
    look_for_own_heap(model, &coverage);
    return coverage;
}
