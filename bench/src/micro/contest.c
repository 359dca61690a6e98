#include "micro/contest.h"

#include "measure/crew.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/preload.h"

#include <stdlib.h>
#include <string.h>

typedef enum call {
    CALL_PREPARE,
    CALL_PLAY,
    CALL_FINISH
} call;

typedef struct request {
    call call;
    pb_task task;
} request;

typedef struct reply {
    bool succeeded;
    uint64_t checksum;
    pb_turn turn;
} reply;

typedef struct seat {
    pb_worker worker;
    pb_turn turns[PB_MAX_TURNS];
} seat;

static bool ask(seat *own, const pb_entrant *entrant, call what, reply *answer) {
    static const char *const failures[] = {"could not be set up", "had a get or a return fail",
                                           "lost or mixed up its objects"};
    const request question = {what, entrant->task};
    return pb_worker_ask(&own->worker, &question, sizeof question, answer, sizeof *answer) &&
           (answer->succeeded || pb_error("%s %s", entrant->label, failures[what]));
}

static bool seat_entrant(const pb_contest *contest, seat *own, const pb_entrant *entrant) {
    const char *argv[] = {pb_self_path(), contest->worker_command, NULL};
    const pb_worker_desc desc = {.argv = argv,
                                 .label = entrant->label,
                                 .allocator = entrant->allocator,
                                 .cores = (int)entrant->task.load.threads};
    reply answer;
    return pb_worker_start(&own->worker, &desc) && ask(own, entrant, CALL_PREPARE, &answer);
}

static bool take_turns(const pb_contest *contest, seat *seats) {
    const size_t count = contest->entrant_count;
    const size_t earlier_turns = (size_t)contest->entrants[0].rounds * contest->turns;
    for (size_t turn = 0; turn < contest->turns; turn++) {
        for (size_t place = 0; place < count; place++) {
            const size_t i = pb_crew_order(count, earlier_turns + turn, place);
            reply answer;
            if (!ask(&seats[i], &contest->entrants[i], CALL_PLAY, &answer)) {
                return false;
            }
            seats[i].turns[turn] = answer.turn;
        }
    }
    return true;
}

static int by_time(const void *left, const void *right) {
    const double a = ((const pb_turn *)left)->operation_ns;
    const double b = ((const pb_turn *)right)->operation_ns;
    return (a > b) - (a < b);
}

static bool score(const pb_contest *contest, seat *own, pb_entrant *entrant) {
    reply answer;
    if (!ask(own, entrant, CALL_FINISH, &answer)) {
        return false;
    }
    qsort(own->turns, contest->turns, sizeof own->turns[0], by_time);
    const pb_turn *median = &own->turns[(contest->turns - 1) / 2];
    entrant->checksum = answer.checksum;
    entrant->round_ns[entrant->rounds++] = median->operation_ns;
    return contest->keep == NULL || contest->keep(contest->user, entrant, median);
}

bool pb_contest_round(const pb_contest *contest) {
    const size_t count = contest->entrant_count;
    seat *seats = pb_alloc(count, sizeof *seats);
    bool sound = true;
    for (size_t place = 0; sound && place < count; place++) {
        /* Who starts first gets other physical pages, so that rotates too. */
        const size_t i = pb_crew_order(count, contest->entrants[0].rounds, place);
        sound = seat_entrant(contest, &seats[i], &contest->entrants[i]);
    }
    sound = sound && take_turns(contest, seats);
    for (size_t i = 0; i < count; i++) {
        sound = sound && score(contest, &seats[i], &contest->entrants[i]);
        sound = pb_worker_stop(&seats[i].worker) && sound;
    }
    free(seats);
    return sound;
}

double pb_entrant_median_ns(const pb_entrant *entrant) {
    double sorted[PB_MAX_ROUNDS];
    memcpy(sorted, entrant->round_ns, sizeof sorted);
    return rp_quantile(sorted, entrant->rounds, 0.5);
}

rp_interval pb_entrant_ratio(const pb_entrant *entrant, const pb_entrant *other) {
    return rp_paired_ratio(entrant->round_ns, other->round_ns, entrant->rounds);
}

const pb_entrant *pb_entrant_faster(const pb_entrant *best, const pb_entrant *other) {
    return best == NULL || pb_entrant_ratio(other, best).value < 1 ? other : best;
}

bool pb_contest_serve(const pb_player *player) {
    static reply answer;
    void *state = NULL;
    request question;
    bool connected = pb_crew_greet();
    while (connected && pb_crew_receive(&question, sizeof question)) {
        if (question.call == CALL_PREPARE) {
            state = player->prepare(&question.task);
            answer.succeeded = state != NULL;
        } else if (question.call == CALL_PLAY) {
            answer.succeeded = player->play(state, &question.task, &answer.turn);
        } else {
            answer.succeeded = player->finish(state, &answer.checksum);
            state = NULL;
        }
        connected = pb_crew_reply(&answer, sizeof answer);
    }
    if (state != NULL) {
        player->finish(state, &answer.checksum);
    }
    return connected;
}
