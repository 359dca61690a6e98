#include "measure/crew.h"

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
    return (send_all(worker->channel, request, request_size) &&
            receive_all(worker->channel, reply, reply_size)) ||
           reap(worker, false);
}

bool pb_crew_turn(pb_crew *crew, pb_crew_step *step) {
    bool sound = true;
    for (size_t place = 0; sound && place < crew->count; place++) {
        sound = step(crew, pb_crew_order(crew->count, crew->turn, place));
    }
    crew->turn++;
    return sound;
}

bool pb_crew_round(pb_crew *crew, pb_crew_step *start, bool (*play)(pb_crew *crew)) {
    crew->workers = sc_alloc(crew->count, sizeof *crew->workers);
    /* Who starts first gets other physical pages, so that rotates too. */
    bool sound = pb_crew_turn(crew, start) && play(crew);
    for (pb_worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        if (worker->id != 0 && sound) {
            sound = reap(worker, true);
        } else if (worker->id != 0) {
            kill(worker->id, SIGKILL);
            close(worker->channel);
            pb_process_wait(worker->id);
        }
        free(worker->label);
    }
    free(crew->workers);
    crew->workers = NULL;
    return sound;
}

/* A Williams design: plain rotation would keep each worker behind the same neighbour, and hand it
 * that neighbour's effect on the caches every time. */
size_t pb_crew_order(size_t count, size_t turn, size_t place) {
    if (turn / count % 2 == 1) {
        place = count - 1 - place;
    }
    size_t first_row = place % 2 == 1 ? (place + 1) / 2 : count - place / 2;
    return (first_row + turn) % count;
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
