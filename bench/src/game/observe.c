#include "game/observe.h"

#include "game/copy.h"
#include "game/proof.h"
#include "game/settings.h"

#include <math.h>

enum {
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
                        pb_observation *observation) {
    pb_looks looks = {0};
    for (size_t sample = 1; !pb_copy_over(copy); sample++) {
        pb_census_update(census, fileno(log->file));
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
    const pb_waiting waiting = watch(copy, log, &census, observation);
    observation->result = pb_copy_end(copy);
    count_calls(copy, observation);
    if (!copy->game->known) {
        pb_game_learn(copy->game, &observation->result, waiting);
    } else if (observation->result.failure == NULL) {
        pb_game_learn_waiting(copy->game, &observation->result, waiting);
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
