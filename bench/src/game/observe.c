#include "game/observe.h"

#include "game/copy.h"
#include "game/proof.h"
#include "game/settings.h"

#include <math.h>

enum {
    SAMPLE_PERIOD_US = 1000,
    SAMPLES_PER_LOOK = 8, /* at what costs more to read */
    LEAST_LOOKS = 4       /* so that one look at a short run does not make it a sleeper */
};

typedef struct sleep_count {
    double looks;
    double asleep;
} sleep_count;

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

static bool all_asleep(const pb_descendants *processes) {
    for (size_t i = 0; i < processes->count; i++) {
        if (pb_descendant_awake(&processes->items[i])) {
            return false;
        }
    }
    return true;
}

static void look(pb_copy *copy, sleep_count *sleep, pb_observation *observation) {
    const pb_descendants *processes = pb_family_processes(&copy->family);
    sleep->looks++;
    if (!copy->game->known && all_asleep(processes)) {
        sleep->asleep++;
    }
    if (!observation->huge_pages && pb_asks_for_huge_pages(copy->launch->allocator)) {
        observation->huge_pages = any_has_huge_pages(processes);
    }
}

/* Follows the copy until it is over. Gives the share of its time that a game which is not yet known
 * slept: of play, if it has frames. */
static double watch(pb_copy *copy, const pb_scratch *log, pb_census *census,
                    pb_observation *observation) {
    sleep_count loading = {0};
    sleep_count play = {0};
    for (size_t sample = 1; !pb_copy_over(copy); sample++) {
        pb_census_update(census, fileno(log->file));
        if (sample % SAMPLES_PER_LOOK == 0) {
            look(copy, copy->board->mark_count > 0 ? &play : &loading, observation);
        }
        usleep(SAMPLE_PERIOD_US);
    }
    pb_census_update(census, fileno(log->file));
    const sleep_count *judged = play.looks > 0 ? &play : &loading;
    return judged->asleep / fmax(judged->looks, LEAST_LOOKS);
}

static void count_calls(const pb_copy *copy, pb_observation *observation) {
    for (size_t size_class = 0; size_class < PB_SIZE_CLASSES; size_class++) {
        observation->by_class[size_class] = pb_copy_allocations(copy, size_class);
    }
    const double allocations = observation->result.allocations;
    if (pb_allocator_library(copy->launch->allocator) != NULL && allocations > 0) {
        observation->glibc_share = pb_copy_glibc_allocations(copy) / allocations;
    }
}

/* For a copy that ended well. */
static bool prove_and_weigh(const pb_copy *copy, const pb_census *census,
                            pb_observation *observation) {
    const pb_launch *launch = copy->launch;
    if (!pb_prove_programs(census, launch, copy->game->only_program)) {
        return false;
    }
    if (!pb_prove_settings_accepted(launch->allocator, &copy->errors)) {
        return false;
    }
    observation->memory = pb_census_peak_memory(census, copy->game->only_program);
    if (launch->pools != NULL && !copy->board->pools_served) {
        observation->result.failure =
            sc_copy_text("the pools served nothing: the game asked for none of their "
                         "sizes, or a limit on addresses kept them from opening");
    }
    return true;
}

static bool observe_copy(pb_copy *copy, const pb_scratch *log, pb_observation *observation) {
    pb_census census = {0};
    pb_census_expect(&census, copy->family.command, copy->launch->argv[0]);
    const double sleep_share = watch(copy, log, &census, observation);
    observation->result = pb_copy_end(copy);
    count_calls(copy, observation);
    if (!copy->game->known) {
        pb_game_learn(copy->game, &observation->result, sleep_share);
    }
    bool proven = true;
    if (observation->result.failure == NULL) {
        proven = prove_and_weigh(copy, &census, observation);
    }
    pb_census_free(&census);
    return proven;
}

bool pb_observe(const pb_launch *launch, pb_game *game, pb_observation *observation) {
    *observation = (pb_observation){.memory = {NAN, NAN}};
    pb_scratch log;
    if (!pb_scratch_open(&log)) {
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
