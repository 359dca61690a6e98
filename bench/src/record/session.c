#include "record/session.h"

#include "game/environment.h"
#include "game/executable.h"
#include "game/foreground.h"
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
    IDLE_US = 1000,
    FLUSH_MS = 200, /* the most that is lost if poolbench itself is killed */
    ANNOUNCE_WAIT_MS = 1000,
    INTERRUPTED_WAIT_MS = 2000,
    IDLE_HELPERS_MS = 2000,
    STARTED_MS = 3000 /* a game that has run this long has started, and should have shown a frame */
};

typedef struct session {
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
    bool checked_start;
    bool missed_game; /* the recorder loaded into no process */
} session;

/* The recorder goes first, so that it passes each call on to an allocator already preloaded. */
static bool start_game(session *s) {
    pb_environment environment = {0};
    const char *libraries[] = {RECORDER_LIBRARY, NULL};
    if (!pb_environment_preload(&environment, libraries, getenv("LD_PRELOAD"))) {
        return false;
    }
    pb_environment_add(&environment, SC_CHANNEL_VARIABLE "=%d", s->collector.segment);
    const bool started = pb_foreground_start(&s->game, s->desc->argv, environment.items);
    pb_environment_free(&environment);
    return started;
}

static void start_recording(session *s, pb_calibration machine) {
    s->recording = sc_recording_create(s->destination.stream);
    if (s->recording == NULL) {
        sc_out_of_memory();
    }
    sc_recording_add_method(s->recording, s->desc->depth, machine.fault_ns);
    for (size_t i = 0; i < s->desc->wrappers.count; i++) {
        sc_recording_add_wrapper(s->recording, s->desc->wrappers.items[i]);
    }
    s->collector.recording = s->recording;
    s->collector.only_process = s->desc->only_process;
    s->collector.frame_limit = s->desc->frames;
}

/* A launcher may end before the game that it started, and may have shown frames of its own. What
 * is left after a process with frames is only its helpers if it stays idle. */
static bool game_goes_on(session *s) {
    if (!s->game.ended) {
        return true;
    }
    int64_t waited_ms = (pb_now_ns() - s->game.ended_ns) / MS;
    bool only_helpers = s->collector.game.totals.frames >= SC_LEAST_LOOP_FRAMES &&
                        pb_now_ns() - s->heard_ns > IDLE_HELPERS_MS * MS;
    if (!s->game.has_descendants || only_helpers ||
        (s->game.interrupted && waited_ms > INTERRUPTED_WAIT_MS)) {
        return false;
    }
    if (!s->announced_wait && !s->game.interrupted && waited_ms > ANNOUNCE_WAIT_MS) {
        s->announced_wait = true;
        pb_notice("%s has ended; recording the processes that it started until they end, or until "
                  "Ctrl-C",
                  s->desc->argv[0]);
    }
    return true;
}

static bool is_shell(const char *name) {
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", "busybox", "env"};
    for (size_t i = 0; i < SC_COUNT(shells); i++) {
        if (strcmp(name, shells[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Nobody should play for an hour to learn that it was in vain. */
static void warn_early(const session *s, const pb_process_tally *game) {
    if (s->collector.processes_seen == 0) {
        pb_warning("nothing is being recorded so far: the recorder has not loaded into %s",
                   s->desc->argv[0]);
    } else if (s->desc->frames > 0 && game->totals.frames == 0) {
        pb_warning("no frame has been presented or marked in %d seconds, and without any --frames "
                   "never ends the game; call poolbench_frame(), or use --seconds",
                   STARTED_MS / 1000);
    }
}

static void watch_start(session *s, int64_t now_ns) {
    pb_process_tally game = pb_collector_game(&s->collector);
    bool late = now_ns - s->started_ns > STARTED_MS * MS;
    if (game.totals.frames >= SC_LEAST_LOOP_FRAMES ||
        (late && game.totals.allocations > 0 && !is_shell(game.name))) {
        pb_destination_commit(&s->destination);
    }
    if (late && !s->checked_start) {
        s->checked_start = true;
        warn_early(s, &game);
    }
}

static void collect(session *s) {
    int64_t flushed_ns = s->heard_ns = s->started_ns = pb_now_ns();
    while (game_goes_on(s) && !s->reached_limit && sc_recording_failure(s->recording) == NULL &&
           s->destination.error == 0) {
        uint64_t slots_taken = s->collector.slots_taken;
        bool busy = pb_collector_poll(&s->collector);
        /* At once, before the game can overwrite a library that it has loaded. */
        pb_symbols_add_functions(&s->symbols, s->recording);
        if (!busy) {
            usleep(IDLE_US);
        }
        pb_foreground_poll(&s->game);
        int64_t now_ns = pb_now_ns();
        s->heard_ns = s->collector.slots_taken != slots_taken ? now_ns : s->heard_ns;
        if (now_ns - flushed_ns > FLUSH_MS * MS) {
            sc_recording_flush(s->recording);
            watch_start(s, now_ns);
            flushed_ns = now_ns;
        }
        s->reached_limit =
            s->collector.reached_frame_limit ||
            (s->desc->seconds > 0 && (double)(now_ns - s->started_ns) > s->desc->seconds * 1e9);
    }
}

/* Whether the run was a failed start, which must not replace an earlier recording. */
static bool failed_to_start(const session *s) {
    bool failed = s->game.ended && s->game.status != 0 && !s->game.interrupted && !s->reached_limit;
    return s->collector.processes_seen == 0 ||
           (failed && s->collector.game.totals.frames < SC_LEAST_LOOP_FRAMES);
}

static void summarise(const session *s, uint64_t file_bytes) {
    const pb_process_tally *game = &s->collector.game;
    if (game->totals.allocations == 0) {
        pb_warning(s->desc->only_process != NULL
                       ? "nothing was recorded: no process that --process matches called malloc"
                       : "nothing was recorded: the program never called the shared malloc; it may "
                         "have an allocator of its own linked in");
        return;
    }
    pb_notice("recorded %s to %s: %" PRIu64 " allocations, %" PRIu64 " frees, %" PRIu64
              " frames, %.2f bytes an event",
              game->name, s->desc->path, game->totals.allocations, game->totals.frees,
              game->totals.frames, (double)file_bytes / (double)s->collector.event_count);
    if (is_shell(game->name) && s->desc->only_process == NULL) {
        pb_warning("%s is a shell. If it started a game, that is static or setuid, was given its "
                   "own LD_PRELOAD, or allocated less than the shell (name it with --process)",
                   game->name);
    }
    if (s->desc->frames > 0 && game->totals.frames == 0) {
        pb_warning("--frames had no effect, since no frame was presented or marked; use --seconds");
    }
}

static bool finish_recording(session *s) {
    if (!failed_to_start(s)) {
        pb_destination_commit(&s->destination);
    }
    bool kept_earlier = s->destination.keeps_earlier;
    if (sc_recording_failure(s->recording) == NULL && !kept_earlier) {
        pb_symbols_add_functions(&s->symbols, s->recording);
        sc_recording_flush(s->recording);
        pb_symbols_add_lines(&s->symbols, s->recording);
    }
    pb_symbols_free(&s->symbols);
    uint64_t file_bytes;
    sc_error error;
    bool written = sc_recording_finish(s->recording, &file_bytes, &error);
    bool loaded = s->collector.processes_seen > 0;
    s->missed_game = written && !loaded;
    if (!pb_destination_close(&s->destination, !s->missed_game) && written) {
        written = sc_fail(&error, "%s", strerror(errno));
    }
    if (!written) {
        return pb_error("the recording stopped, since %s cannot be written: %s. It is readable up "
                        "to there%s",
                        s->desc->path, error.message,
                        s->game.ended ? "" : ", and the game goes on");
    }
    if (!loaded && pb_preload_reaches(s->desc->argv[0])) {
        pb_error("nothing was recorded: the recorder did not load into %s", s->desc->argv[0]);
    }
    if (kept_earlier) {
        pb_warning("%s still holds the earlier recording%s", s->desc->path,
                   loaded ? ", since the command failed as it started" : "");
    } else if (loaded) {
        summarise(s, file_bytes);
    }
    return loaded;
}

int pb_record(const pb_record_desc *desc) {
    session s = {.desc = desc};
    pb_calibration machine = pb_calibrate();
    if (!pb_command_runs(desc->argv[0]) ||
        !pb_collector_open(&s.collector, desc->depth, machine.ns_per_tick) ||
        !pb_destination_open(&s.destination, desc->path)) {
        return EXIT_FAILURE;
    }
    if (!start_game(&s)) {
        pb_destination_close(&s.destination, false);
        return EXIT_FAILURE;
    }
    start_recording(&s, machine);
    collect(&s);
    pb_collector_stop(&s.collector);
    bool ends_game = s.reached_limit && !desc->keep_running;
    if (ends_game) {
        pb_symbols_add_functions(&s.symbols, s.recording);
        sc_recording_flush(s.recording);
        pb_foreground_end(&s.game);
    }
    bool recorded = finish_recording(&s);
    if (ends_game) {
        return recorded ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    pb_foreground_wait(&s.game);
    int status = pb_foreground_exit_status(&s.game);
    return status == 0 && s.missed_game ? EXIT_FAILURE : status;
}
