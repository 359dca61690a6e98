#include "game/observe.h"

#include "game/copy.h"
#include "game/first_run.h"
#include "game/proof.h"
#include "game/settings.h"
#include "system/message.h"

#include <math.h>
#include <sys/wait.h>

enum {
    LEAST_BUSY_TICKS = 3,
    SAMPLE_PERIOD_US = 1000,
    SAMPLES_PER_LOOK = 8 /* at what costs more to read */
};

static bool has_huge_pages(pid_t id) {
    char text[2048];
    snprintf(text, sizeof text, "/proc/%d/smaps_rollup", (int)id);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return pb_status_field(text, "\nAnonHugePages:") + pb_status_field(text, "\nPrivate_Hugetlb:") >
           0;
}

static bool any_has_huge_pages(const pb_descendants *processes) {
    for (size_t i = 0; i < processes->count; i++) {
        if (has_huge_pages(processes->items[i].id)) {
            return true;
        }
    }
    return false;
}

static void look(pb_copy *copy, pb_looks *looks, pb_observation *observation) {
    const pb_descendants *processes = pb_family_processes(&copy->family);
    pb_look now = pb_look_at(processes, copy->board->frame_thread);
    now.wall_seconds = (double)pb_family_running_ns(&copy->family) * 1e-9;
    now.frames = copy->board->frames_ended;
    pb_looks_add(looks, now);
    if (!observation->huge_pages && pb_asks_for_huge_pages(copy->launch->allocator)) {
        observation->huge_pages = any_has_huge_pages(processes);
    }
}

/* Follows the copy until it is over. */
static pb_waiting watch(pb_copy *copy, const pb_scratch *log, pb_census *census,
                        pb_weighing *weighing, pb_observation *observation) {
    pb_looks looks = {0};
    for (size_t sample = 1; !pb_copy_over(copy); sample++) {
        if (pb_census_update(census, fileno(log->file))) {
            pb_family_expect_change(&copy->family);
        }
        pb_weigh(weighing, pb_family_processes(&copy->family));
        if (sample % SAMPLES_PER_LOOK == 0) {
            look(copy, &looks, observation);
        }
        usleep(SAMPLE_PERIOD_US);
    }
    pb_census_update(census, fileno(log->file));
    const pb_waiting waiting = pb_waiting_of(&looks);
    pb_looks_free(&looks);
    return waiting;
}

static void count_calls(const pb_copy *copy, pb_observation *observation) {
    const double allocations = observation->result.allocations;
    if (pb_allocator_library(copy->launch->allocator) != NULL && allocations > 0) {
        observation->glibc_share = pb_copy_glibc_allocations(copy) / allocations;
    }
}

/* For a copy that ended well. */
static bool prove_and_weigh(const pb_copy *copy, pb_census *census, pb_weighing *weighing,
                            pb_observation *observation) {
    const pb_launch *launch = copy->launch;
    /* A sandbox may hide the probe's log from the game, and with it the call that started it. */
    if (weighing->busiest_ticks >= LEAST_BUSY_TICKS && weighing->busiest[0] == '/' &&
        strstr(weighing->busiest, " (deleted)") == NULL) {
        pb_census_saw(census, weighing->busiest);
    }
    if (!pb_prove_programs(census, launch, copy->game->only_program)) {
        return false;
    }
    if (!pb_prove_settings_accepted(launch->allocator, &copy->errors)) {
        return false;
    }
    for (size_t i = 0; i < census->count; i++) {
        pb_weighing_take(weighing, census->programs[i].path, &census->programs[i].highest);
    }
    observation->memory = pb_counted_peak(weighing);
    const double held_bytes =
        pb_whole_peak(weighing).rss_bytes + observation->result.ending.written_bytes;
    copy->game->copy_bytes = fmax(copy->game->copy_bytes, held_bytes);
    return true;
}

static bool observe_copy(pb_copy *copy, const pb_scratch *log, pb_observation *observation) {
    pb_census census = {0};
    pb_census_expect(&census, copy->family.command, copy->launch->argv[0]);
    pb_weighing weighing = {.only_program = copy->game->only_program};
    observation->waiting = watch(copy, log, &census, &weighing, observation);
    observation->result = pb_copy_end(copy);
    count_calls(copy, observation);
    bool proven = true;
    if (observation->result.failure == NULL) {
        proven = prove_and_weigh(copy, &census, &weighing, observation);
    }
    pb_weighing_free(&weighing);
    pb_census_free(&census);
    return proven;
}

static bool observe_once(const pb_launch *launch, pb_game *game, pb_observation *observation) {
    *observation = (pb_observation){.memory = {NAN, NAN}};
    pb_scratch log;
    if (!pb_scratch_open_for(&log, game->isolation.view)) {
        return false;
    }
    bool observed = false;
    pb_copy copy;
    if (pb_copy_start(&copy, launch, game, &log, NULL)) {
        observed = observe_copy(&copy, &log, observation);
        pb_copy_close(&copy);
    }
    pb_scratch_close(&log);
    return observed;
}

/* One failure may be chance. */
static bool observe_surely(const pb_launch *launch, pb_game *game, pb_observation *observation) {
    if (!observe_once(launch, game, observation)) {
        return false;
    }
    char *mishap = observation->result.failure;
    if (mishap == NULL || observation->result.endless) {
        return true;
    }
    const bool observed = observe_once(launch, game, observation);
    snprintf(observation->mishap, sizeof observation->mishap, "%s", mishap);
    free(mishap);
    return observed;
}

/* A game may refuse what its first run left, such as a lock file or an output that exists. */
static bool try_start(const pb_launch *launch, pb_game *game, pb_observation *observation) {
    pb_start *start = pb_launch_start(launch, game);
    const pb_copy_result *result = &observation->result;
    const bool left_early = start->cut_short && !result->at_limit && result->frames.count == 0 &&
                            result->ending.wall_seconds < start->wall_seconds / 4;
    start->stage = PB_START_PROVEN;
    if (game->isolation.view == NULL || (result->failure == NULL && !left_early)) {
        return true;
    }
    free(result->failure);
    pb_isolation_forget(&game->isolation, start);
    if (!observe_once(launch, game, observation)) {
        return false;
    }
    if (result->failure == NULL) {
        pb_notice("%s does not run from the files that its first run left, so each copy starts "
                  "from yours",
                  launch->argv[0]);
    }
    return true;
}

/* Says what the user can do about a command that has never run well. */
static void add_remedies(const pb_game *game, pb_copy_result *result) {
    const int status = result->ending.status;
    sc_string text = {0};
    sc_append(&text, "%s", result->failure);
    if (WIFEXITED(status) && status != 0) {
        sc_append(&text, "\nIf it exits so when all is well, add --status %d.",
                  WEXITSTATUS(status));
    }
    if (game->isolation.view != NULL) {
        sc_append(&text, "\nIt ran in a throw-away view of the files. If it needs the network, add "
                         "--network; if it fails only in that view, see --real-files.");
    }
    free(result->failure);
    result->failure = sc_string_finish(&text);
}

bool pb_observe(const pb_launch *launch, pb_game *game, pb_observation *observation) {
    if (!pb_warm_up(launch, game)) {
        return false;
    }
    if (!observe_surely(launch, game, observation)) {
        return false;
    }
    if (pb_launch_start(launch, game)->stage == PB_START_ON_TRIAL) {
        if (!try_start(launch, game, observation)) {
            return false;
        }
        observation->usual_status = pb_launch_start(launch, game)->status;
    }
    pb_copy_result *result = &observation->result;
    if (result->failure != NULL && !game->known) {
        add_remedies(game, result);
    } else if (!game->known) {
        pb_game_learn(game, result, observation->waiting);
    } else if (result->failure == NULL) {
        pb_game_learn_waiting(game, result, observation->waiting);
    }
    return true;
}
