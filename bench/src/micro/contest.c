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
    pb_turn (*turns)[PB_MAX_TURNS]; /* by member */
    size_t turn;
} round_state;

static bool ask(pb_crew *crew, size_t member, call what, reply *answer) {
    static const char *const failures[] = {"could not be set up", "had a get or a return fail",
                                           "lost or mixed up its objects"};
    const pb_entrant *entrant = &((const round_state *)crew->user)->contest->entrants[member];
    const request question = {what, entrant->task};
    return pb_worker_ask(&crew->workers[member], &question, sizeof question, answer,
                         sizeof *answer) &&
           (answer->succeeded || pb_error("%s %s", entrant->label, failures[what]));
}

static bool start(pb_crew *crew, size_t member) {
    const pb_contest *contest = ((const round_state *)crew->user)->contest;
    const pb_entrant *entrant = &contest->entrants[member];
    const char *argv[] = {pb_self_path(), contest->worker_command, NULL};
    const pb_worker_desc desc = {.argv = argv,
                                 .label = entrant->label,
                                 .allocator = entrant->allocator,
                                 .cores = (int)entrant->task.load.threads};
    reply answer;
    return pb_worker_start(&crew->workers[member], &desc) &&
           ask(crew, member, CALL_PREPARE, &answer);
}

static bool play(pb_crew *crew, size_t member) {
    const round_state *now = crew->user;
    reply answer = {0};
    const bool played = ask(crew, member, CALL_PLAY, &answer);
    now->turns[member][now->turn] = answer.turn;
    return played;
}

static int by_time(const void *left, const void *right) {
    const double a = ((const pb_turn *)left)->operation_ns;
    const double b = ((const pb_turn *)right)->operation_ns;
    return (a > b) - (a < b);
}

static bool score(pb_crew *crew, size_t member) {
    const round_state *now = crew->user;
    const pb_contest *contest = now->contest;
    pb_entrant *entrant = &contest->entrants[member];
    reply answer;
    if (!ask(crew, member, CALL_FINISH, &answer)) {
        return false;
    }
    qsort(now->turns[member], contest->turns, sizeof(pb_turn), by_time);
    const pb_turn *median = &now->turns[member][(contest->turns - 1) / 2];
    entrant->checksum = answer.checksum;
    entrant->round_ns[entrant->rounds++] = median->operation_ns;
    return contest->keep == NULL || contest->keep(contest->user, entrant, median);
}

static bool play_and_score(pb_crew *crew) {
    round_state *now = crew->user;
    bool sound = true;
    for (; sound && now->turn < now->contest->turns; now->turn++) {
        sound = pb_crew_turn(crew, play);
    }
    for (size_t member = 0; sound && member < crew->count; member++) {
        sound = score(crew, member);
    }
    return sound;
}

bool pb_contest_round(const pb_contest *contest) {
    round_state now = {contest, sc_alloc(contest->entrant_count, sizeof *now.turns), 0};
    pb_crew crew = {
        .count = contest->entrant_count, .turn = contest->entrants[0].rounds, .user = &now};
    const bool sound = pb_crew_round(&crew, start, play_and_score);
    free(now.turns);
    return sound;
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
