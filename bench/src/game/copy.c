#include "game/copy.h"

#include "game/probe_log.h"
#include "system/message.h"

#include <errno.h>
#include <math.h>

/* What outlives the command, and uses no processor for this long, is a helper and not the game. */
static const double helper_idle_seconds = 5;
static const double stranded_idle_seconds = 0.5;
static const double first_frame_seconds = 60;
static const double long_run_seconds = 20;

static bool open_scoreboard(pb_copy *copy, const pb_view *view) {
    if (!pb_scratch_open_for(&copy->board_file, view)) {
        return false;
    }
    const int file = fileno(copy->board_file.file);
    void *board = MAP_FAILED;
    if (ftruncate(file, sizeof *copy->board) == 0) {
        board = mmap(NULL, sizeof *copy->board, PROT_READ, MAP_SHARED, file, 0);
    }
    if (board == MAP_FAILED) {
        return pb_error("cannot share memory with the game: %s", strerror(errno));
    }
    copy->board = board;
    return true;
}

static void ask_for_proof(const pb_allocator *allocator, const pb_scratch *probe_log,
                          pb_environment *environment) {
    pb_environment_add(environment, PB_PROBE_LOG_VARIABLE "=%s", probe_log->path);
    char *const *settings = pb_allocator_settings(allocator);
    for (size_t i = 0; settings[i] != NULL; i++) {
        pb_environment_add(environment, PB_PROBE_SETTING_VARIABLE "%zu=%s", i + 1, settings[i]);
    }
}

static bool start_family(pb_copy *copy, const pb_scratch *probe_log, const cpu_set_t *cores) {
    pb_view_use view;
    if (!pb_launch_view(copy->launch, copy->game, &view)) {
        return false;
    }
    if (!open_scoreboard(copy, view.view)) {
        return false;
    }
    if (!pb_scratch_open(&copy->errors)) {
        return false;
    }
    const pb_instruments instruments = {
        .probe = probe_log != NULL || copy->game->work == RP_WORK_ALLOCATION, .clock = true};
    pb_environment environment = {0};
    if (!pb_launch_environment(copy->launch, copy->game, instruments, &environment)) {
        return false;
    }
    pb_environment_add(&environment, PB_SCOREBOARD_VARIABLE "=%s", copy->board_file.path);
    if (probe_log != NULL) {
        ask_for_proof(copy->launch->allocator, probe_log, &environment);
    }
    const bool started = pb_scratch_start(&copy->family, copy->launch->argv, environment.items,
                                          cores, view, &copy->errors);
    pb_environment_free(&environment);
    return started;
}

bool pb_copy_start(pb_copy *copy, const pb_launch *launch, pb_game *game,
                   const pb_scratch *probe_log, const cpu_set_t *cores) {
    *copy = (pb_copy){.launch = launch, .game = game};
    if (!start_family(copy, probe_log, cores)) {
        pb_copy_close(copy);
        return false;
    }
    return true;
}

static double running_seconds(const pb_copy *copy) {
    return (double)pb_family_running_ns(&copy->family) * 1e-9;
}

/* For how long it has been seen to use no processor. */
static double idle_seconds(pb_copy *copy) {
    const pb_descendants *processes = pb_family_processes(&copy->family);
    const int64_t now_ns = pb_family_running_ns(&copy->family);
    uint64_t ticks = 1;
    for (size_t i = 0; i < processes->count; i++) {
        ticks += processes->items[i].cpu_ticks;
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
    return copy->game->known && running_seconds(copy) > copy->game->run_seconds &&
           pb_descendants_only_wait(pb_family_processes(&copy->family)) &&
           idle_seconds(copy) > stranded_idle_seconds;
}

static bool at_limit(const pb_copy *copy) {
    const double limit = copy->game->seconds;
    return copy->board->last_frame_reached || (limit > 0 && running_seconds(copy) >= limit);
}

/* Why a copy that is still running will never reach its end, or NULL. */
static const char *lost_cause(const pb_copy *copy) {
    const pb_game *game = copy->game;
    const double seconds = running_seconds(copy);
    if (game->known && seconds > 20 * game->run_seconds + 30) {
        return "had not ended after twenty times its first run";
    }
    const bool needs_frames = !game->known && game->frames != 0 && game->seconds == 0;
    if (needs_frames && copy->board->frames_ended == 0 && seconds > first_frame_seconds) {
        return "presented and marked no frame in a minute, so --frames cannot end it";
    }
    return NULL;
}

/* Nothing else would end a first run, or explain the wait. */
static void tell_of_long_run(pb_copy *copy) {
    pb_game *game = copy->game;
    const bool limited = game->frames != 0 || game->seconds > 0;
    if (game->known || limited || game->told_of_long_run ||
        running_seconds(copy) < long_run_seconds) {
        return;
    }
    game->told_of_long_run = true;
    pb_notice("%s %s after %.0f s, and has many runs to come; if that never ends by itself, stop "
              "now and add --frames N or --seconds S",
              copy->launch->argv[0],
              pb_family_command_ended(&copy->family) ? "has left a program that still works"
                                                     : "is still running",
              long_run_seconds);
}

bool pb_copy_over(pb_copy *copy) {
    tell_of_long_run(copy);
    if (!copy->game->known && pb_family_command_ended(&copy->family) &&
        idle_seconds(copy) > helper_idle_seconds) {
        pb_family_take_for_helpers(&copy->family, &copy->game->helpers);
    }
    return at_limit(copy) || lost_cause(copy) != NULL || stranded(copy) ||
           pb_family_over(&copy->family, &copy->game->helpers);
}

static size_t counters_used(const pb_scoreboard *board) {
    const size_t taken = board->counters_taken;
    return taken < PB_COUNTERS ? taken : PB_COUNTERS;
}

static double count_allocations(const pb_copy *copy) {
    uint64_t total = 0;
    for (size_t i = 0; i < counters_used(copy->board); i++) {
        total += copy->board->counters[i].allocations;
    }
    return (double)total;
}

double pb_copy_glibc_allocations(const pb_copy *copy) {
    uint64_t total = 0;
    for (size_t i = 0; i < counters_used(copy->board); i++) {
        total += copy->board->counters[i].on_glibc;
    }
    return (double)total;
}

static void read_scoreboard(const pb_copy *copy, pb_copy_result *result) {
    const pb_scoreboard *board = copy->board;
    result->collections = (pb_collections){
        .has_dotnet = board->has_dotnet,
        .are_counted = board->counts_collections,
        .count = board->frames_ended > 0 ? board->later_collections : board->collections,
        .background_pauses = board->background_pauses};
    /* Under .NET they are mostly the compiler's, and no measure of the game's work. */
    result->allocations = board->has_dotnet ? 0 : count_allocations(copy);
    const uint64_t marked = copy->board->mark_count;
    const size_t stored = marked < PB_MOST_MARKS ? marked : PB_MOST_MARKS;
    result->frames = pb_frame_times_of(copy->board->marks, stored, copy->launch->loading_frames,
                                       copy->game->budget_us);
    result->crash_status = copy->board->crash_status;
    result->polling_seconds = (double)copy->board->polling_ns * 1e-9;
}

static char *describe_ending(int status) {
    return status != 0 ? pb_process_describe(status)
                       : sc_copy_text("exited with status 0, which is not its usual one,");
}

/* What went wrong, as the middle of a sentence for the caller to free; or NULL. */
static char *find_fault(const pb_copy *copy, const pb_copy_result *result, const char *lost) {
    if (lost != NULL) {
        return sc_copy_text(lost);
    }
    if (!pb_ended_well(copy->launch, copy->game, result->ending.status, result->at_limit)) {
        return describe_ending(result->ending.status);
    }
    if (result->crash_status != 0 && copy->game->known && !copy->game->child_crashes) {
        char *ending = pb_process_describe(result->crash_status);
        char *fault = sc_format("started a program that %s", ending);
        free(ending);
        return fault;
    }
    if (!isfinite(result->cost)) {
        return sc_format("showed no %s",
                         copy->game->work == RP_WORK_FRAME ? "frames of play" : "allocations");
    }
    return NULL;
}

pb_copy_result pb_copy_end(pb_copy *copy) {
    const bool cut_short = !pb_family_over(&copy->family, &copy->game->helpers);
    pb_copy_result result = {.at_limit = at_limit(copy)};
    const char *lost = cut_short && !result.at_limit ? lost_cause(copy) : NULL;
    result.endless = lost != NULL;
    result.ending = pb_family_end(&copy->family, cut_short);
    result.cpu_seconds = result.ending.user_seconds + result.ending.system_seconds;
    read_scoreboard(copy, &result);
    result.cost = pb_game_cost(copy->game, &result);
    char *fault = find_fault(copy, &result, lost);
    if (fault != NULL) {
        char *output = pb_scratch_end(&copy->errors);
        result.failure = sc_format("%s %s on the allocator %s; %s", copy->launch->argv[0], fault,
                                   copy->launch->allocator->name, output);
        free(output);
        free(fault);
    }
    return result;
}

void pb_copy_close(pb_copy *copy) {
    if (copy->board != NULL) {
        munmap(copy->board, sizeof *copy->board);
    }
    pb_scratch_close(&copy->board_file);
    pb_scratch_close(&copy->errors);
}
