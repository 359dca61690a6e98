#include "record/session.h"

#include "game/environment.h"
#include "game/executable.h"
#include "game/foreground.h"
#include "record/beats.h"
#include "record/calibration.h"
#include "record/collector.h"
#include "record/destination.h"
#include "record/symbols.h"
#include "system/clock.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORDER_LIBRARY "libpoolbench_recorder.so"
#define MS INT64_C(1000000)

enum {
    IDLE_BEATS = 4,
    MOST_FRAMES_BETWEEN_COLLECTIONS = 60, /* in a sizing run */
    FLUSH_MS = 200,                       /* the most that is lost if poolbench itself is killed */
    ANNOUNCE_WAIT_MS = 1000,
    INTERRUPTED_WAIT_MS = 2000,
    IDLE_HELPERS_MS = 2000,
    STARTED_MS = 3000 /* a game that has run this long has started, and should have shown a frame */
};

typedef struct record_session {
    const pb_record_desc *desc;
    pb_destination destination;
    sc_recording *recording;
    pb_collector collector;
    pb_symbols symbols;
    pb_foreground game;
    int64_t started_ns;
    int64_t heard_ns; /* when a recorder last sent anything */
    bool reached_limit;
    bool announced_wait;
    bool announced_failure;
    bool checked_start;
} record_session;

/* The recorder goes first, so that it passes each call on to an allocator already preloaded. */
static bool start_game(record_session *session) {
    pb_environment environment = {0};
    const char *libraries[] = {RECORDER_LIBRARY, NULL};
    if (!pb_environment_preload(&environment, libraries, getenv("LD_PRELOAD"))) {
        return false;
    }
    if (!pb_environment_offer_profiler(&environment, RECORDER_LIBRARY)) {
        pb_environment_free(&environment);
        return false;
    }
    pb_environment_add(&environment, SC_CHANNEL_VARIABLE "=%d", session->collector.segment);
    const bool started =
        pb_foreground_start(&session->game, session->desc->argv, environment.items);
    pb_environment_free(&environment);
    return started;
}

static void add_status(void *recording, pid_t pid, int status) {
    sc_recording_add_status(recording, (uint32_t)pid, status);
}

static void start_recording(record_session *session, pb_calibration machine) {
    session->recording = sc_recording_create(session->destination.stream);
    sc_recording_add_method(session->recording, session->desc->depth, machine.fault_ns);
    sc_recording_set_quickest_call(session->recording, machine.quickest_call_ns);
    for (size_t i = 0; i < session->desc->wrappers.count; i++) {
        sc_recording_add_wrapper(session->recording, session->desc->wrappers.items[i]);
    }
    if (session->desc->is_sizing_run) {
        sc_recording_mark_sizing_run(session->recording, MOST_FRAMES_BETWEEN_COLLECTIONS);
    }
    session->game.on_end = add_status;
    session->game.context = session->recording;
    session->collector.recording = session->recording;
    session->collector.only_process = session->desc->only_process;
    session->collector.frame_limit = session->desc->frames;
}

/* A launcher may end before the game that it started, and may have shown frames of its own. What
 * is left after a process with frames is only its helpers if it stays idle. */
static bool game_goes_on(record_session *session) {
    if (!session->game.ended) {
        return true;
    }
    int64_t waited_ms = (pb_now_ns() - session->game.ended_ns) / MS;
    bool only_helpers = session->collector.game.totals.frames >= SC_LEAST_LOOP_FRAMES &&
                        pb_now_ns() - session->heard_ns > IDLE_HELPERS_MS * MS;
    if (!session->game.has_descendants || only_helpers ||
        (session->game.interrupted && waited_ms > INTERRUPTED_WAIT_MS)) {
        return false;
    }
    if (!session->announced_wait && !session->game.interrupted && waited_ms > ANNOUNCE_WAIT_MS) {
        session->announced_wait = true;
        pb_notice("%s has ended; recording the processes that it started until they end, or until "
                  "Ctrl-C",
                  session->desc->argv[0]);
    }
    return true;
}

/* Nobody should play for an hour to learn that it was in vain. */
static void warn_early(const record_session *session, const pb_recorded_program *game) {
    if (session->collector.processes_seen == 0) {
        pb_warning("nothing is being recorded so far: the recorder has not loaded into %s",
                   session->desc->argv[0]);
    } else if (session->desc->frames > 0 && game->totals.frames == 0) {
        pb_warning("no frame has been presented or marked in %d seconds, and without any --frames "
                   "never ends the game; call poolbench_frame(), or use --seconds",
                   STARTED_MS / 1000);
    }
}

static void watch_start(record_session *session, int64_t now_ns) {
    pb_recorded_program game = pb_collector_game(&session->collector);
    bool late = now_ns - session->started_ns > STARTED_MS * MS;
    if (game.totals.frames >= SC_LEAST_LOOP_FRAMES ||
        (late && game.totals.allocations > 0 && !sc_is_shell(game.name))) {
        pb_destination_commit(&session->destination);
    }
    if (late && !session->checked_start) {
        session->checked_start = true;
        warn_early(session, &game);
    }
}

/* NULL while all is well. */
static const char *write_failure(const record_session *session) {
    return session->destination.error != 0 ? strerror(session->destination.error)
                                           : sc_recording_failure(session->recording);
}

static bool has_limit_to_keep(const pb_record_desc *desc) {
    return (desc->frames > 0 || desc->seconds > 0) && !desc->keep_running;
}

/* Goes on after a failure to write only to find when a limit is reached. */
static void collect(record_session *session) {
    session->started_ns = pb_now_ns();
    session->heard_ns = session->started_ns;
    int64_t flushed_ns = session->started_ns;
    while (game_goes_on(session) && !session->reached_limit) {
        if (!session->announced_failure && write_failure(session) != NULL) {
            session->announced_failure = true;
            if (!has_limit_to_keep(session->desc)) {
                return;
            }
            pb_warning("%s cannot be written: %s. The game goes on to its limit",
                       session->desc->path, write_failure(session));
        }
        uint64_t slots_taken = session->collector.slots_taken;
        bool busy = pb_collector_poll(&session->collector);
        /* At once, before the game can overwrite a library that it has loaded. */
        pb_symbols_add_functions(&session->symbols, session->recording);
        if (!busy) {
            pb_beats_sleep(IDLE_BEATS);
        }
        pb_foreground_poll(&session->game);
        int64_t now_ns = pb_now_ns();
        session->heard_ns =
            session->collector.slots_taken != slots_taken ? now_ns : session->heard_ns;
        if (now_ns - flushed_ns > FLUSH_MS * MS) {
            sc_recording_flush(session->recording);
            watch_start(session, now_ns);
            flushed_ns = now_ns;
        }
        session->reached_limit =
            session->collector.reached_frame_limit ||
            (session->desc->seconds > 0 &&
             (double)(now_ns - session->started_ns) > session->desc->seconds * 1e9);
    }
}

/* Whether the run was a failed start, which must not replace an earlier recording. */
static bool failed_to_start(const record_session *session) {
    bool failed = session->game.ended && session->game.status != 0 && !session->game.interrupted &&
                  !session->reached_limit;
    return session->collector.processes_seen == 0 ||
           (failed && session->collector.game.totals.frames < SC_LEAST_LOOP_FRAMES);
}

static void summarise(const record_session *session, uint64_t file_bytes) {
    const pb_recorded_program *game = &session->collector.game;
    if (game->totals.allocations == 0) {
        pb_warning(session->desc->only_process != NULL
                       ? "nothing was recorded: no process that --process matches called malloc"
                       : "nothing was recorded: the program never called the shared malloc; it may "
                         "have an allocator of its own linked in");
        return;
    }
    pb_notice("recorded %s to %s: %" PRIu64 " allocations, %" PRIu64 " frees, %" PRIu64
              " frames, %.2f bytes an event",
              game->name, session->desc->path, game->totals.allocations, game->totals.frees,
              game->totals.frames, (double)file_bytes / (double)session->collector.event_count);
    if (sc_is_shell(game->name) && session->desc->only_process == NULL) {
        pb_warning("%s is a shell. If it started a game, that is static or setuid, was given its "
                   "own LD_PRELOAD, or allocated less than the shell (name it with --process)",
                   game->name);
    }
    if (session->desc->is_sizing_run && !game->has_collected_heap) {
        pb_warning("--lifetimes had no effect, since no managed heap was recorded");
    } else if (session->desc->is_sizing_run && game->totals.frames == 0) {
        pb_warning("--lifetimes forces collections as frames end, and no frame was presented or "
                   "marked, so this recording gives no sizes");
    }
    if (session->desc->frames > 0 && game->totals.frames == 0) {
        pb_warning("--frames had no effect, since no frame was presented or marked; use --seconds");
    }
}

static bool finish_recording(record_session *session) {
    if (!failed_to_start(session)) {
        pb_destination_commit(&session->destination);
    }
    bool kept_earlier = session->destination.keeps_earlier;
    if (sc_recording_failure(session->recording) == NULL && !kept_earlier) {
        pb_symbols_add_functions(&session->symbols, session->recording);
        sc_recording_flush(session->recording);
        pb_symbols_add_lines(&session->symbols, session->recording);
    }
    pb_symbols_free(&session->symbols);
    uint64_t file_bytes;
    sc_error error;
    bool written = sc_recording_finish(session->recording, &file_bytes, &error);
    bool loaded = session->collector.processes_seen > 0;
    const bool missed_game = written && !loaded;
    if (!pb_destination_close(&session->destination, !missed_game) && written) {
        written = sc_fail(&error, "%s", strerror(errno));
    }
    if (!written) {
        return pb_error("the recording stopped, since %s cannot be written: %s. %s%s",
                        session->desc->path, error.message,
                        kept_earlier ? "It still holds the earlier recording"
                                     : "Its complete parts are readable",
                        session->game.ended ? "" : ", and the game goes on");
    }
    if (!loaded && pb_preload_reaches(session->desc->argv[0])) {
        pb_error("nothing was recorded: the recorder did not load into %s", session->desc->argv[0]);
    }
    if (kept_earlier) {
        pb_warning("%s still holds the earlier recording%s", session->desc->path,
                   loaded ? ", since the command failed as it started" : "");
    } else if (loaded) {
        summarise(session, file_bytes);
    }
    return loaded && !session->collector.ended_early;
}

int pb_record(const pb_record_desc *desc) {
    record_session session = {.desc = desc};
    pb_calibration machine = pb_calibrate();
    if (!pb_command_runs(desc->argv[0])) {
        return EXIT_FAILURE;
    }
    if (!pb_collector_open(&session.collector, desc->depth, machine.ns_per_tick)) {
        return EXIT_FAILURE;
    }
    session.collector.shared->is_sizing_run = desc->is_sizing_run;
    if (!pb_destination_open(&session.destination, desc->path)) {
        return EXIT_FAILURE;
    }
    if (!start_game(&session)) {
        pb_destination_close(&session.destination, false);
        return EXIT_FAILURE;
    }
    start_recording(&session, machine);
    pb_beats_start(session.collector.shared, machine.quickest_call_ns);
    collect(&session);
    pb_beats_stop();
    session.game.on_end = NULL; /* what follows is no part of the recording */
    pb_collector_stop(&session.collector);
    bool ends_game = session.reached_limit && !desc->keep_running;
    if (ends_game) {
        pb_symbols_add_functions(&session.symbols, session.recording);
        sc_recording_flush(session.recording);
        pb_foreground_end(&session.game);
    }
    bool recorded = finish_recording(&session);
    if (ends_game) {
        return recorded ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    pb_foreground_wait(&session.game);
    int status = pb_foreground_exit_status(&session.game);
    return status == 0 && !recorded ? EXIT_FAILURE : status;
}
