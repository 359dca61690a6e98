#include "race/field.h"

#include "allocators/comparison.h"
#include "allocators/heat.h"
#include "measure/crew.h"
#include "system/message.h"

#include <reports/judge.h>
#include <scenarios/base.h>

#include <math.h>
#include <sys/wait.h>

static void fail(pb_racer *racer, const char *failure) {
    racer->running = false;
    racer->result.failed = true;
    racer->result.speedup = (rp_interval){NAN, NAN, NAN};
    pb_note(&racer->result, "%s", failure);
}

bool pb_field_enter(pb_field *field, pb_runner runner, char *name, rp_entrant_role role) {
    pb_racer racer = {runner, pb_enter(&runner, name, role), name, .running = true};
    racer.result.launch = pb_runner_launch(&runner);
    pb_observation seen = field->baseline;
    bool sound = true;
    if (role != RP_ENTRANT_CONTROL) {
        sound = pb_observe(&runner, &field->match, &seen) &&
                (seen.lap.failure == NULL || field->count > 0 || pb_error("%s", seen.lap.failure));
        pb_progress_advance(&field->progress, 1);
    }
    if (seen.lap.failure != NULL) {
        fail(&racer, seen.lap.failure);
        free(seen.lap.failure);
    } else if (sound && role != RP_ENTRANT_CONTROL) {
        pb_describe_observation(&runner, &field->match, &seen,
                                field->count > 0 ? &field->racers->result : NULL, &racer.result);
        field->baseline = field->count == 0 ? seen : field->baseline;
    }
    racer.alone_seconds = seen.lap.cpu_seconds;
    SC_APPEND(field->racers, field->count) = racer;
    return sound;
}

/* A second copy may refuse to start, or leave at once with a status of 0. A crash that comes only
 * now and then is still its entrant's result. */
static bool needs_the_machine(pb_field *field, const pb_racer *racer, const pb_lap *lap) {
    const bool crashed = WIFSIGNALED(lap->ending.status) &&
                         racer->result.role != RP_ENTRANT_BASELINE &&
                         racer->result.role != RP_ENTRANT_CONTROL;
    if (crashed || (lap->failure == NULL && lap->cpu_seconds > racer->alone_seconds / 4 - 0.01)) {
        return false;
    }
    const pb_runner *runner = &racer->runner;
    pb_lap alone = {0};
    const bool fares_better = pb_heat(&runner, 1, 0, &field->match, &alone) &&
                              alone.failure == NULL &&
                              (lap->failure != NULL || alone.cpu_seconds > 3 * lap->cpu_seconds);
    free(alone.failure);
    return fares_better;
}

/* `members` starts with the baseline. With room for one copy, they run one after another. */
static bool run_heat(pb_field *field, pb_racer *const *members, size_t count, size_t round) {
    const pb_runner **runners = sc_alloc(count, sizeof(const pb_runner *));
    pb_lap *laps = sc_alloc(count, sizeof *laps);
    for (size_t i = 0; i < count; i++) {
        runners[i] = &members[i]->runner;
    }
    const bool together = field->at_once > 1;
    bool sound = !together || pb_heat(runners, count, round, &field->match, laps);
    for (size_t place = 0; sound && !together && place < count; place++) {
        const size_t i = pb_crew_order(count, round, place);
        sound = pb_heat(&runners[i], 1, round, &field->match, &laps[i]);
    }
    for (size_t i = 0; sound && i < count; i++) {
        const char *failure = laps[i].failure;
        if (together && needs_the_machine(field, members[i], &laps[i])) {
            sound = pb_error("the game runs alone, but not beside other copies of itself; if it "
                             "holds a lock, a port or a save file, add --one-at-a-time (%s)",
                             failure != NULL ? failure : "a copy ended early");
        } else if (failure != NULL && (i == 0 || members[i]->result.role == RP_ENTRANT_CONTROL)) {
            sound = pb_error("%s", failure);
        } else if (failure != NULL) {
            fail(members[i], failure);
        } else {
            SC_APPEND(members[i]->rounds, members[i]->round_count) =
                (struct pb_pairing){laps[i], laps[0].cost};
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(laps[i].failure);
    }
    pb_progress_advance(&field->progress, (double)count);
    free(laps);
    free((void *)runners);
    return sound;
}

#define TIMES(racer, member) RP_TIMES_OF((racer)->rounds, (racer)->round_count, member)

static void sum_up(pb_racer *racer, bool has_frames) {
    rp_entrant *result = &racer->result;
    result->rounds = (uint32_t)racer->round_count;
    result->speedup = rp_speedup(TIMES(racer, lap.cost), TIMES(racer, baseline_cost));
    result->times.cpu_seconds = rp_typical_time(TIMES(racer, lap.cpu_seconds)).value;
    if (has_frames) {
        result->times.loading_seconds = rp_typical_time(TIMES(racer, lap.loading_seconds)).value;
        result->times.frame_p50_us = rp_typical_time(TIMES(racer, lap.frame_p50_us)).value;
        result->times.frame_p99_us = rp_typical_time(TIMES(racer, lap.frame_p99_us)).value;
        result->times.low_1_percent_fps =
            rp_typical_time(TIMES(racer, lap.low_1_percent_fps)).value;
    }
}

bool pb_field_run(pb_field *field, size_t rounds) {
    pb_racer **members = sc_alloc(field->count, sizeof(pb_racer *));
    members[0] = field->racers;
    bool sound = true;
    for (size_t round = 0; sound && round < rounds; round++) {
        size_t count = 1;
        for (size_t i = 1; sound && i < field->count; i++) {
            members[count] = &field->racers[i];
            count += field->racers[i].running;
            if (count > 1 && (count == field->at_once || i + 1 == field->count)) {
                sound = run_heat(field, members, count, round);
                count = 1;
            }
        }
    }
    for (pb_racer *racer = field->racers; racer < field->racers + field->count; racer++) {
        if (racer->running && racer->round_count > 0) {
            sum_up(racer, field->match.work == RP_WORK_FRAME);
        }
    }
    free((void *)members);
    return sound;
}

void pb_racer_forget(pb_racer *racer) {
    free(racer->rounds);
    racer->rounds = NULL;
    racer->round_count = 0;
}

double pb_racer_saving(const pb_racer *own, const pb_racer *other) {
    return other->result.times.cpu_seconds - own->result.times.cpu_seconds;
}

void pb_field_free(pb_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->racers[i].rounds);
        free(field->racers[i].name);
        free(field->racers[i].result.launch);
    }
    free(field->racers);
    free(field->match.helpers);
}
