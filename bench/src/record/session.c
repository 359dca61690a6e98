#include "record/session.h"

#include "record/collector.h"
#include "record/game.h"
#include "record/symbols.h"
#include "system/clock.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/preload.h"

#include <errno.h>
#include <fcntl.h>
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
    INTERRUPTED_WAIT_MS = 2000
};

typedef struct session {
    const pb_record_desc *desc;
    FILE *file;
    bool created_file;
    sc_recording *recording;
    pb_collector collector;
    pb_symbols symbols;
    pb_game game;
    bool reached_limit;
    bool announced_wait;
} session;

/* The file is written in place, so that it is there however we end. It keeps its old content until
 * the game has started. */
static bool open_file(session *s) {
    int descriptor = open(s->desc->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    s->created_file = descriptor >= 0;
    if (descriptor < 0 && errno == EEXIST) {
        descriptor = open(s->desc->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    }
    s->file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    return s->file != NULL || pb_error("cannot write %s: %s", s->desc->path, strerror(errno));
}

/* The recorder goes first, so that it passes each call on to an allocator already preloaded. */
static bool start_game(session *s) {
    char *library = pb_find_companion(RECORDER_LIBRARY);
    char *spelling = library != NULL ? pb_preload_path(library) : NULL;
    free(library);
    if (spelling == NULL) {
        return false;
    }
    const char *others = getenv("LD_PRELOAD");
    char *preload =
        pb_format("LD_PRELOAD=%s%s%s", spelling, others ? ":" : "", others ? others : "");
    char *segment = pb_format("%s=%d", SC_CHANNEL_VARIABLE, s->collector.segment);
    bool started = pb_game_start(&s->game, s->desc->argv, (const char *[]){preload, segment, NULL});
    free(spelling);
    free(preload);
    free(segment);
    return started;
}

static void start_recording(session *s) {
    /* A pipe or a device cannot be emptied, and need not be. */
    if (ftruncate(fileno(s->file), 0) != 0 && errno != EINVAL) {
        pb_warning("cannot empty %s: %s", s->desc->path, strerror(errno));
    }
    s->recording = sc_recording_create(s->file);
    if (s->recording == NULL) {
        pb_out_of_memory();
    }
    for (size_t i = 0; i < s->desc->wrappers.count; i++) {
        sc_recording_add_wrapper(s->recording, s->desc->wrappers.items[i]);
    }
    s->collector.recording = s->recording;
    s->collector.only_process = s->desc->only_process;
    s->collector.frame_limit = s->desc->frames;
}

/* A launcher may end before the game that it started. Once a process has shown frames and ended,
 * what is left is only its helpers. */
static bool game_goes_on(session *s) {
    if (!s->game.ended) {
        return true;
    }
    int64_t waited_ms = (pb_now_ns() - s->game.ended_ns) / MS;
    if (!s->game.has_descendants || s->collector.game.totals.frames >= 2 ||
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

static void collect(session *s) {
    int64_t started_ns = pb_now_ns();
    int64_t flushed_ns = started_ns;
    while (game_goes_on(s) && !s->reached_limit && sc_recording_failure(s->recording) == NULL) {
        if (!pb_collector_poll(&s->collector)) {
            usleep(IDLE_US);
        }
        pb_game_poll(&s->game);
        pb_symbols_add_functions(&s->symbols, s->recording);
        int64_t now_ns = pb_now_ns();
        if (now_ns - flushed_ns > FLUSH_MS * MS) {
            sc_recording_flush(s->recording);
            flushed_ns = now_ns;
        }
        s->reached_limit =
            s->collector.reached_frame_limit ||
            (s->desc->seconds > 0 && (double)(now_ns - started_ns) > s->desc->seconds * 1e9);
    }
}

static bool is_shell(const char *name) {
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", "busybox", "env"};
    for (size_t i = 0; i < PB_COUNT(shells); i++) {
        if (strcmp(name, shells[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void summarise(const session *s, uint64_t file_bytes) {
    const pb_process_tally *game = &s->collector.game;
    if (s->collector.processes_seen == 0) {
        pb_warning("nothing was recorded: the recorder did not load into %s", s->desc->argv[0]);
        return;
    }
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
    if (sc_recording_failure(s->recording) == NULL) {
        pb_symbols_add_functions(&s->symbols, s->recording);
        sc_recording_flush(s->recording);
        pb_symbols_add_lines(&s->symbols, s->recording);
    }
    pb_symbols_free(&s->symbols);
    uint64_t file_bytes;
    sc_error error;
    bool written = sc_recording_finish(s->recording, &file_bytes, &error);
    if (fclose(s->file) != 0 && written) {
        written = sc_fail(&error, "%s", strerror(errno));
    }
    if (!written) {
        return pb_error("the recording stopped, since %s cannot be written: %s. It is readable up "
                        "to there%s",
                        s->desc->path, error.message,
                        s->game.ended ? "" : ", and the game goes on");
    }
    summarise(s, file_bytes);
    return true;
}

int pb_record(const pb_record_desc *desc) {
    session s = {.desc = desc};
    if (!pb_preload_reaches(desc->argv[0]) || !pb_collector_open(&s.collector, desc->depth) ||
        !open_file(&s)) {
        return EXIT_FAILURE;
    }
    if (!start_game(&s)) {
        fclose(s.file);
        if (s.created_file) {
            unlink(desc->path);
        }
        return EXIT_FAILURE;
    }
    start_recording(&s);
    collect(&s);
    pid_t running[SC_CHANNEL_COUNT];
    size_t running_count = pb_collector_stop(&s.collector, running);
    bool ends_game = s.reached_limit && !desc->keep_running;
    if (ends_game) {
        pb_symbols_add_functions(&s.symbols, s.recording);
        sc_recording_flush(s.recording);
        pb_game_end(&s.game, running, running_count);
    }
    bool written = finish_recording(&s);
    if (ends_game) {
        return written ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    pb_game_wait(&s.game);
    return pb_game_exit_status(&s.game);
}
