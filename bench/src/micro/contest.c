#include "micro/contest.h"

#include "measure/crew.h"
#include "system/message.h"
#include "system/preload.h"

#include <scenarios/base.h>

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

/* The crew's user. */
typedef struct round_state {
    const pb_contest *contest;
    pb_turn (*turns)[PB_MAX_TURNS]; /* by entrant */
    size_t turn;
} round_state;

static bool ask(pb_crew *crew, size_t index, call what, reply *answer) {
    static const char *const failures[] = {[CALL_PREPARE] = "could not be set up",
                                           [CALL_PLAY] = "had a get or a return fail",
                                           [CALL_FINISH] = "lost or mixed up its objects"};
    const round_state *now = crew->user;
    const pb_entrant *entrant = &now->contest->entrants[index];
    const request question = {what, entrant->task};
    if (!pb_worker_ask(&crew->workers[index], &question, sizeof question, answer, sizeof *answer)) {
        return false;
    }
    if (!answer->succeeded) {
        return pb_error("%s %s", entrant->label, failures[what]);
    }
    return true;
}

static bool start(pb_crew *crew, size_t index) {
    const pb_contest *contest = ((const round_state *)crew->user)->contest;
    const pb_entrant *entrant = &contest->entrants[index];
    const char *argv[] = {pb_self_path(), contest->worker_command, NULL};
    const pb_worker_desc desc = {.argv = argv,
                                 .label = entrant->label,
                                 .allocator = entrant->allocator,
                                 .cores = (int)entrant->task.load.threads};
    if (!pb_worker_start(&crew->workers[index], &desc)) {
        return false;
    }
    reply answer;
    return ask(crew, index, CALL_PREPARE, &answer);
}

static bool play(pb_crew *crew, size_t index) {
    const round_state *now = crew->user;
    reply answer = {0};
    const bool played = ask(crew, index, CALL_PLAY, &answer);
    now->turns[index][now->turn] = answer.turn;
    return played;
}

static int by_time(const void *left, const void *right) {
    const double a = ((const pb_turn *)left)->operation_ns;
    const double b = ((const pb_turn *)right)->operation_ns;
    return (a > b) - (a < b);
}

static bool score(pb_crew *crew, size_t index) {
    const round_state *now = crew->user;
    const pb_contest *contest = now->contest;
    pb_entrant *entrant = &contest->entrants[index];
    reply answer;
    if (!ask(crew, index, CALL_FINISH, &answer)) {
        return false;
    }
    qsort(now->turns[index], contest->turns, sizeof(pb_turn), by_time);
    const pb_turn *median = &now->turns[index][(contest->turns - 1) / 2];
    entrant->checksum = answer.checksum;
    entrant->round_ns[entrant->rounds++] = median->operation_ns;
    return contest->keep == NULL || contest->keep(contest->user, entrant, median);
}

static bool play_and_score(pb_crew *crew) {
    round_state *now = crew->user;
    for (; now->turn < now->contest->turns; now->turn++) {
        if (!pb_crew_turn(crew, play)) {
            return false;
        }
    }
    for (size_t index = 0; index < crew->count; index++) {
        if (!score(crew, index)) {
            return false;
        }
    }
    return true;
}

bool pb_contest_round(const pb_contest *contest) {
    round_state now = {contest, sc_alloc(contest->entrant_count, sizeof *now.turns), 0};
    pb_crew crew = {
        .count = contest->entrant_count, .turn = contest->entrants[0].rounds, .user = &now};
    const bool played = pb_crew_round(&crew, start, play_and_score);
    free(now.turns);
    return played;
}

double pb_entrant_quantile_ns(const pb_entrant *entrant, double fraction) {
    double sorted[PB_MAX_ROUNDS];
    memcpy(sorted, entrant->round_ns, sizeof sorted);
    return rp_quantile(sorted, entrant->rounds, fraction);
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
