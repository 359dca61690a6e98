/* Usage: poolbench-pairs [--properties] GAMES [FIRST_SEED]
 * Counts check's verdicts on pairs of runs of generated games, or tests what must hold for each
 * game. Every verdict that is not the true one goes to standard error. */
#include "analysis/model.h"
#include "analysis/open.h"
#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const double planted_rise = 0.3;

typedef struct tally {
    unsigned by_status[PB_EXIT_REGRESSION + 1];
} tally;

static pb_exit compare(const game *made, run how, const recorded *baseline, uint64_t seed) {
    recorded now = record(made, &how);
    pb_check_request request = request_for(&now);
    request.baseline_path = baseline->path;
    const bool is_planted = how.plant.rise > 0;
    char *label =
        sc_format("game %" PRIu64 ", %s +%.0f%%", seed,
                  is_planted ? habit_name(how.plant.site) : "unchanged", 100 * how.plant.rise);
    const pb_exit status = try_check(&request, is_planted ? PB_EXIT_REGRESSION : PB_EXIT_OK, label);
    free(label);
    discard(&now);
    return status;
}

static void print_tally(const char *pairs, const tally *verdicts) {
    printf("| %s | %u | %u | %u |\n", pairs, verdicts->by_status[PB_EXIT_OK],
           verdicts->by_status[PB_EXIT_REGRESSION], verdicts->by_status[PB_EXIT_FAILED]);
}

static void count_verdicts(uint64_t first, uint64_t end) {
    tally unchanged = {0};
    tally planted = {0};
    for (uint64_t seed = first; seed < end; seed++) {
        const game made = draw_game(seed);
        const run first_run = draw_run(3 * seed);
        recorded baseline = record(&made, &first_run);
        unchanged.by_status[compare(&made, draw_run(3 * seed + 1), &baseline, seed)]++;
        run worse = draw_run(3 * seed + 2);
        worse.plant = draw_plant(&made, seed, planted_rise);
        planted.by_status[compare(&made, worse, &baseline, seed)]++;
        discard(&baseline);
    }
    printf("| Pairs | Passed | Failed | Cannot tell |\n| --- | ---: | ---: | ---: |\n");
    print_tally("Unchanged", &unchanged);
    print_tally("With a rise of 30%", &planted);
}

typedef struct frame_audit {
    const truth *known;
    size_t matching;
} frame_audit;

static void audit_frame(void *context, const pb_frame *frame) {
    frame_audit *audit = context;
    const size_t index = (size_t)frame->number - audit->known->screen_frames;
    audit->matching += index < audit->known->play_frames &&
                       frame->use.allocations == audit->known->allocations[index];
}

static bool frames_are_true(const recorded *one) {
    pb_workload workload;
    pb_phases phases;
    if (!pb_open_for_model(one->path, &(pb_workload_request){0}, &workload, &phases)) {
        return false;
    }
    frame_audit audit = {.known = &one->known};
    const pb_frame_watcher watcher = {.context = &audit, .take_frame = audit_frame};
    pb_model model;
    sc_error error;
    const bool built = pb_model_build(workload.stream, phases, &watcher, &model, &error);
    pb_model_free(&model);
    pb_workload_close(&workload);
    return built && audit.matching == one->known.play_frames;
}

/* No screen, splash or second window moves the mean frame by a twentieth. */
static bool budget_is_true(const recorded *one, const char *label) {
    double mean = 0;
    for (size_t frame = 0; frame < one->known.play_frames; frame++) {
        mean += one->known.allocations[frame] / (double)one->known.play_frames;
    }
    pb_check_request request = request_for(one);
    request.most_per_frame = 0.95 * mean;
    if (try_check(&request, PB_EXIT_REGRESSION, label) == PB_EXIT_OK) {
        return false;
    }
    request.most_per_frame = 1.05 * mean;
    return try_check(&request, PB_EXIT_OK, label) != PB_EXIT_REGRESSION;
}

static bool larger_rises_fail(const game *made, const recorded *baseline, uint64_t seed) {
    static const double rises[] = {0.3, 2, 15};
    run worse = draw_run(3 * seed + 2);
    bool has_failed = false;
    for (size_t i = 0; i < SC_COUNT(rises); i++) {
        worse.plant = draw_plant(made, seed, rises[i]);
        const pb_exit status = compare(made, worse, baseline, seed);
        if (has_failed && status == PB_EXIT_OK) {
            return false;
        }
        has_failed |= status == PB_EXIT_REGRESSION;
    }
    return has_failed;
}

static bool slower_machine_agrees(const game *made, const recorded *baseline, uint64_t seed) {
    run slower = draw_run(3 * seed);
    slower.slowness *= 1.5;
    if (compare(made, slower, baseline, seed) == PB_EXIT_REGRESSION) {
        return false;
    }
    slower.plant = draw_plant(made, seed, planted_rise);
    return compare(made, slower, baseline, seed) != PB_EXIT_OK;
}

static unsigned report_unless(bool holds, const char *label, const char *fault) {
    if (!holds) {
        printf("%s: %s\n", label, fault);
    }
    return !holds;
}

static unsigned count_faults(uint64_t seed) {
    const game made = draw_game(seed);
    const run first_run = draw_run(3 * seed);
    recorded baseline = record(&made, &first_run);
    char *label = sc_format("game %" PRIu64, seed);
    unsigned faults = report_unless(frames_are_true(&baseline), label, "a frame's count is wrong");
    faults += report_unless(budget_is_true(&baseline, label), label, "the mean frame is wrong");
    faults +=
        report_unless(larger_rises_fail(&made, &baseline, seed), label, "a larger rise passes");
    faults += report_unless(slower_machine_agrees(&made, &baseline, seed), label,
                            "a slower machine turns the verdict");
    free(label);
    discard(&baseline);
    return faults;
}

int main(int count, char **arguments) {
    const bool tests_properties = count > 1 && strcmp(arguments[1], "--properties") == 0;
    const int at = 1 + tests_properties;
    const uint64_t games = at < count ? strtoull(arguments[at], NULL, 10) : 0;
    const uint64_t first = at + 1 < count ? strtoull(arguments[at + 1], NULL, 10) : 1;
    if (games == 0) {
        fputs("usage: poolbench-pairs [--properties] GAMES [FIRST_SEED]\n", stderr);
        return PB_EXIT_USAGE;
    }
    if (!tests_properties) {
        count_verdicts(first, first + games);
        return EXIT_SUCCESS;
    }
    unsigned faults = 0;
    for (uint64_t seed = first; seed < first + games; seed++) {
        faults += count_faults(seed);
    }
    printf("%u faults in %" PRIu64 " games\n", faults, games);
    return faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
