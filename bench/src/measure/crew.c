#include "measure/crew.h"

#include "measure/schedule.h"
#include "system/message.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_all(int channel, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(channel, (const char *)data + done, size - done, MSG_NOSIGNAL));
        if (sent <= 0) {
            return false;
        }
        done += (size_t)sent;
    }
    return true;
}

static bool receive_all(int channel, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(recv(channel, (char *)data + done, size - done, 0));
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

static bool reap(pb_worker *worker, bool expected) {
    close(worker->channel);
    int status = pb_process_wait(worker->id);
    worker->id = 0;
    if (expected && status == 0) {
        return true;
    }
    char *ending = pb_process_describe(status);
    pb_error("the worker for %s %s", worker->label, ending);
    free(ending);
    return false;
}

bool pb_worker_start(pb_worker *worker, const pb_worker_desc *desc) {
    *worker = (pb_worker){.label = sc_copy_text(desc->label)};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return pb_error("cannot start the worker for %s: %s", desc->label, strerror(errno));
    }
    cpu_set_t cores = pb_process_cores(desc->cores);
    pb_process_desc process = {
        .argv = desc->argv,
        .environment = (const char *const *)desc->allocator->environment,
        .redirects = {{ends[1], PB_CREW_CHANNEL},
                      {desc->shared[0], PB_CREW_SHARED},
                      {desc->shared[1], PB_CREW_SHARED + 1}},
        .redirect_count = 1 + desc->shared_count,
        .cores = &cores,
    };
    pid_t id = pb_process_start(&process);
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return false;
    }
    worker->id = id;
    worker->channel = ends[0];

    pb_provider provider;
    if (!receive_all(worker->channel, &provider, sizeof provider)) {
        return reap(worker, false);
    }
    if (strcmp(provider.path, desc->allocator->provider.path) != 0) {
        return pb_error("the worker for %s got its malloc from '%s', not from %s", worker->label,
                        provider.path, desc->allocator->provider.path);
    }
    return true;
}

bool pb_worker_ask(pb_worker *worker, const void *request, size_t request_size, void *reply,
                   size_t reply_size) {
    if (!send_all(worker->channel, request, request_size)) {
        return reap(worker, false);
    }
    if (!receive_all(worker->channel, reply, reply_size)) {
        return reap(worker, false);
    }
    return true;
}

typedef struct crew_turn {
    pb_crew *crew;
    pb_crew_step *step;
} crew_turn;

static bool take_step(void *user, size_t entrant) {
    const crew_turn *turn = user;
    return turn->step(turn->crew, entrant);
}

bool pb_crew_turn(pb_crew *crew, pb_crew_step *step) {
    const size_t rotation = crew->turn;
    crew->turn++;
    return pb_schedule_turns(crew->count, rotation, take_step, &(crew_turn){crew, step});
}

static bool start_and_play(pb_crew *crew, pb_crew_step *start, bool (*play)(pb_crew *crew)) {
    /* Who starts first gets other physical pages, so that rotates too. */
    if (!pb_crew_turn(crew, start)) {
        return false;
    }
    if (!play(crew)) {
        return false;
    }
    for (size_t i = 0; i < crew->count; i++) {
        if (crew->workers[i].id != 0 && !reap(&crew->workers[i], true)) {
            return false;
        }
    }
    return true;
}

bool pb_crew_round(pb_crew *crew, pb_crew_step *start, bool (*play)(pb_crew *crew)) {
    crew->workers = sc_alloc(crew->count, sizeof *crew->workers);
    const bool played = start_and_play(crew, start, play);
    for (pb_worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        if (worker->id != 0) {
            kill(worker->id, SIGKILL);
            close(worker->channel);
            pb_process_wait(worker->id);
        }
        free(worker->label);
    }
    free(crew->workers);
    crew->workers = NULL;
    return played;
}

bool pb_crew_greet(void) {
    pb_provider provider;
    pb_provider_identify(&provider);
    return send_all(PB_CREW_CHANNEL, &provider, sizeof provider);
}

bool pb_crew_receive(void *request, size_t size) {
    return receive_all(PB_CREW_CHANNEL, request, size);
}

bool pb_crew_reply(const void *reply, size_t size) {
    return send_all(PB_CREW_CHANNEL, reply, size);
}
