#include "allocators/heat.h"

#include "measure/crew.h"
#include "system/message.h"

#include <scenarios/base.h>

enum {
    POLL_US = 2000,
    /* Shorter turns are steadier, but at 10 ms the cold caches made Godot's runs 17% longer. */
    TURN_NS = 30 * 1000 * 1000
};

typedef enum stage {
    WAITING,
    RUNNING,
    DONE
} stage;

static bool take_turn(pb_copy *copy) {
    pb_family_resume(&copy->family);
    const int64_t end_ns = pb_family_running_ns(&copy->family) + TURN_NS;
    while (pb_family_running_ns(&copy->family) < end_ns) {
        usleep(POLL_US);
        if (copy->family.members.count > 1) {
            pb_family_resume(&copy->family);
        }
        if (pb_copy_over(copy)) {
            return true;
        }
    }
    pb_family_pause(&copy->family);
    return false;
}

bool pb_heat(const pb_runner *const *runners, size_t count, size_t round, pb_match *match,
             pb_lap *laps) {
    const bool turns = count > 1 && !match->paced;
    const cpu_set_t core = pb_process_cores(1);
    pb_copy *copies = sc_alloc(count, sizeof *copies);
    stage *stages = sc_alloc(count, sizeof *stages);
    bool sound = true;
    for (size_t left = count, turn = round; left > 0; turn++) {
        for (size_t place = 0; place < count; place++) {
            const size_t i = pb_crew_order(count, turn, place);
            if (stages[i] == WAITING) {
                laps[i] = (pb_lap){0};
                sound = sound &&
                        pb_copy_start(&copies[i], runners[i], match, NULL, turns ? &core : NULL);
                stages[i] = sound ? RUNNING : DONE;
                left -= !sound;
            }
            if (stages[i] == RUNNING &&
                (!sound || (turns ? take_turn(&copies[i]) : pb_copy_over(&copies[i])))) {
                laps[i] = pb_copy_end(&copies[i]);
                pb_copy_close(&copies[i]);
                stages[i] = DONE;
                left--;
            }
        }
        if (!turns) {
            usleep(POLL_US);
        }
    }
    free(stages);
    free(copies);
    return sound;
}

bool pb_wall_time_tells(const pb_match *match) {
    return match->seconds == 0 && !(match->paced && match->frames != 0);
}

bool pb_time_alone(const pb_runner *runner, pb_match *match, uint32_t runs, pb_timing *timing,
                   double *cost) {
    const bool tells = pb_wall_time_tells(match);
    if (tells && match->has_hyperfine && !match->backgrounded) {
        const bool timed = pb_hyperfine_time(runner, match, runs, timing);
        *cost = timed ? timing->wall_seconds : 0;
        return timed;
    }
    pb_lap lap = {0};
    const bool sound =
        pb_heat(&runner, 1, 0, match, &lap) && (lap.failure == NULL || pb_error("%s", lap.failure));
    free(lap.failure);
    *timing =
        (pb_timing){lap.ending.wall_seconds, lap.ending.user_seconds, lap.ending.system_seconds};
    *cost = tells ? timing->wall_seconds : lap.cost;
    return sound;
}
