#include "allocators/copy.h"

#include "game/probe_log.h"
#include "system/message.h"

#include <scenarios/base.h>
#include <scenarios/frame_source.h>

#include <errno.h>
#include <math.h>

/* What outlives the command, and uses no processor for this long, is a helper and not the game. */
static const double helper_idle_seconds = 5;
static const double stranded_idle_seconds = 0.5;
static const double first_frame_seconds = 60;

static bool open_scoreboard(pb_copy *copy) {
    copy->board_file = memfd_create("poolbench scoreboard", MFD_CLOEXEC);
    void *board = copy->board_file >= 0 && ftruncate(copy->board_file, sizeof *copy->board) == 0
                      ? mmap(NULL, sizeof *copy->board, PROT_READ, MAP_SHARED, copy->board_file, 0)
                      : MAP_FAILED;
    copy->board = board != MAP_FAILED ? board : NULL;
    return copy->board != NULL ||
           pb_error("cannot share memory with the game: %s", strerror(errno));
}

bool pb_copy_start(pb_copy *copy, const pb_runner *runner, pb_match *match,
                   const pb_scratch *probe_log, const cpu_set_t *cores) {
    *copy = (pb_copy){.runner = runner, .match = match};
    const bool counts = probe_log != NULL || match->work == RP_WORK_ALLOCATION;
    pb_environment own = {0};
    bool started =
        open_scoreboard(copy) && pb_scratch_open(&copy->errors) &&
        pb_runner_environment(runner, match, PB_WITH_CLOCK | (counts ? PB_WITH_PROBE : 0), &own);
    SC_APPEND(own.items, own.count) =
        sc_format(PB_SCOREBOARD_VARIABLE "=/proc/%d/fd/%d", (int)getpid(), copy->board_file);
    if (probe_log != NULL) {
        SC_APPEND(own.items, own.count) = sc_format(PB_PROBE_LOG_VARIABLE "=%s", probe_log->path);
        char *const *settings = runner->allocator->environment;
        for (size_t i = 1; settings[i] != NULL; i++) {
            SC_APPEND(own.items, own.count) =
                sc_format(PB_PROBE_SETTING_VARIABLE "%zu=%s", i, settings[i]);
        }
    }
    SC_APPEND(own.items, own.count) = NULL;
    started = started && pb_scratch_start(&copy->family, runner->argv,
                                          (const char *const *)own.items, cores, &copy->errors);
    pb_environment_free(&own);
    if (!started) {
        pb_copy_close(copy);
    }
    return started;
}

static double running_seconds(const pb_copy *copy) {
    return (double)pb_family_running_ns(&copy->family) * 1e-9;
}

/* For how long it has been seen to use no processor. */
static double idle_seconds(pb_copy *copy) {
    const pb_descendants *members = pb_family_members(&copy->family);
    const int64_t now_ns = pb_family_running_ns(&copy->family);
    uint64_t ticks = 1;
    for (size_t i = 0; i < members->count; i++) {
        ticks += members->items[i].cpu_ticks;
    }
    if (ticks != copy->busy_ticks) {
        copy->busy_ticks = ticks;
        copy->busy_ns = now_ns;
    }
    return (double)(now_ns - copy->busy_ns) * 1e-9;
}

/* The signal that tells of a game's end is lost if one that tells of its last turn is still
 * pending, and a launcher such as script(1) then waits for ever. */
static bool stranded(pb_copy *copy) {
    return copy->match->known && running_seconds(copy) > copy->match->run_seconds &&
           pb_descendants_only_wait(pb_family_members(&copy->family)) &&
           idle_seconds(copy) > stranded_idle_seconds;
}

static bool at_limit(const pb_copy *copy) {
    const double limit = copy->match->seconds;
    return copy->board->last_frame_reached || (limit > 0 && running_seconds(copy) >= limit);
}

/* Why a copy that is still running will never reach its end, or NULL. */
static const char *lost_cause(const pb_copy *copy) {
    const pb_match *match = copy->match;
    if (match->known) {
        return running_seconds(copy) > 20 * match->run_seconds + 30
                   ? "had not ended after twenty times its first run"
                   : NULL;
    }
    return match->frames != 0 && match->seconds == 0 && copy->board->mark_count == 0 &&
                   running_seconds(copy) > first_frame_seconds
               ? "presented and marked no frame in a minute, so --frames cannot end it"
               : NULL;
}

bool pb_copy_over(pb_copy *copy) {
    if (!copy->match->known && pb_family_command_ended(&copy->family) &&
        idle_seconds(copy) > helper_idle_seconds) {
        pb_family_take_for_helpers(&copy->family, &copy->match->helpers);
    }
    return at_limit(copy) || lost_cause(copy) != NULL || stranded(copy) ||
           pb_family_over(&copy->family, copy->match->helpers);
}

static bool same_kind(const pb_mark *a, const pb_mark *b) {
    return a->process == b->process && a->source == b->source;
}

/* The game's marker, or else the most frequent call, of the process that made the most. */
static const pb_mark *choose_marks(const pb_mark *marks, size_t count) {
    struct kind {
        const pb_mark *first;
        size_t weight;
    } *kinds = NULL;
    size_t kind_count = 0;
    size_t best = 0;
    for (const pb_mark *mark = marks; mark < marks + count; mark++) {
        size_t k = 0;
        while (k < kind_count && !same_kind(kinds[k].first, mark)) {
            k++;
        }
        if (k == kind_count) {
            SC_APPEND(kinds, kind_count) =
                (struct kind){mark, mark->source == SC_FRAME_MARKER ? PB_MOST_MARKS : 0};
        }
        best = ++kinds[k].weight > kinds[best].weight ? k : best;
    }
    const pb_mark *chosen = kinds != NULL ? kinds[best].first : NULL;
    free(kinds);
    return chosen;
}

static void time_frames(const pb_scoreboard *board, pb_lap *lap) {
    const size_t stored = board->mark_count < PB_MOST_MARKS ? board->mark_count : PB_MOST_MARKS;
    const pb_mark *first = choose_marks(board->marks, stored);
    double *lengths_us = sc_alloc(stored, sizeof *lengths_us);
    size_t count = 0;
    const pb_mark *last = first;
    for (const pb_mark *mark = first; first != NULL && ++mark < board->marks + stored;) {
        if (same_kind(mark, first) && mark->cpu_ns >= last->cpu_ns) {
            lengths_us[count++] = (double)(mark->cpu_ns - last->cpu_ns) / 1e3;
            last = mark;
        }
    }
    lap->frames = count + (first != NULL);
    lap->loading_seconds = count > 0 ? (double)first->cpu_ns * 1e-9 : NAN;
    lap->play_seconds = count > 0 ? (double)(last->cpu_ns - first->cpu_ns) * 1e-9 : NAN;
    lap->frame_seconds = lap->play_seconds / (double)count;
    lap->frame_p50_us = rp_quantile(lengths_us, count, 0.5);
    lap->frame_p99_us = rp_quantile(lengths_us, count, 0.99);
    const size_t slowest = (count + 99) / 100;
    lap->low_1_percent_fps = 1e6 / rp_mean(lengths_us + count - slowest, slowest).value;
    free(lengths_us);
}

double pb_copy_allocations(const pb_copy *copy, size_t class) {
    uint64_t total = 0;
    for (size_t i = 0; i < PB_COUNTERS && i < copy->board->counters_taken; i++) {
        const size_t last = class == SIZE_MAX ? PB_SIZE_CLASSES : class;
        for (size_t each = class == SIZE_MAX ? 0 : class; each <= last; each++) {
            total += copy->board->counters[i].by_class[each];
        }
    }
    return (double)total;
}

pb_lap pb_copy_end(pb_copy *copy) {
    const bool cut_short = !pb_family_over(&copy->family, copy->match->helpers);
    const char *cause = cut_short && !at_limit(copy) ? lost_cause(copy) : NULL;
    pb_lap lap = {.ending = pb_family_end(&copy->family, cut_short)};
    lap.cpu_seconds = lap.ending.user_seconds + lap.ending.system_seconds;
    lap.allocations = pb_copy_allocations(copy, SIZE_MAX);
    time_frames(copy->board, &lap);
    const rp_work work = copy->match->work;
    lap.cost = work == RP_WORK_FRAME        ? lap.frame_seconds
               : work == RP_WORK_ALLOCATION ? lap.cpu_seconds / lap.allocations
                                            : lap.cpu_seconds;
    char *ending =
        cause != NULL            ? sc_copy_text(cause)
        : lap.ending.status != 0 ? pb_process_describe(lap.ending.status)
        : isfinite(lap.cost)
            ? NULL
            : sc_format("showed no %s", work == RP_WORK_FRAME ? "frames" : "allocations");
    if (ending != NULL) {
        char *output = pb_scratch_end(&copy->errors);
        lap.failure = sc_format("%s %s on the allocator %s; %s", copy->runner->argv[0], ending,
                                copy->runner->allocator->name, output);
        free(output);
    }
    free(ending);
    return lap;
}

void pb_copy_close(pb_copy *copy) {
    if (copy->board != NULL) {
        munmap(copy->board, sizeof *copy->board);
    }
    if (copy->board_file >= 0) {
        close(copy->board_file);
    }
    pb_scratch_close(&copy->errors);
}
