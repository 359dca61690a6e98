#include "worst_frame.h"

#include "replay/buffer.h"
#include "replay/timed_pass.h"

#include <scenarios/genre.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    REPLAYS = 5
};

typedef struct replay {
    sc_trace trace;
    pb_plan plan;
    uint64_t checksum;
} replay;

/* What a replay's process writes for its parent. */
typedef struct outcome {
    uint64_t checksum;
    pb_sample samples[]; /* for each replay, each frame */
} outcome;

static const pb_strategy *find_strategy(const char *name) {
    const char *comma = strchr(name, ',');
    if (comma == NULL || strcmp(comma, ", worst frame") != 0) {
        return NULL;
    }
    char strategy[sizeof((pb_task){0}).strategy];
    snprintf(strategy, sizeof strategy, "%.*s", (int)(comma - name), name);
    return pb_strategy_find(strategy);
}

bool pb_is_worst_frame_entrant(const char *name) {
    return find_strategy(name) != NULL;
}

static void *prepare(const pb_task *task) {
    (void)task;
    static replay game;
    sc_error error;
    if (!sc_genre_find("bullet_hell")->simulate(&(sc_simulation){.seed = 1}, &game.trace, &error)) {
        return NULL;
    }
    pb_plan_compile(&game.trace, false, false, &game.plan);
    return &game;
}

/* Gives the checksum of the objects that are live at the end. */
static uint64_t replay_once(const replay *game, const pb_strategy *strategy, pb_sample *samples) {
    const sc_outline *outline = &game->trace.outline;
    pb_pool_size *sizes = pb_buffer(outline->type_count, sizeof *sizes);
    for (uint32_t type = 0; type < outline->type_count; type++) {
        sizes[type].capacity = outline->types[type].prewarm;
    }
    pb_timed_pass pass = {.stage = pb_stage_create(&game->plan, strategy),
                          .script = PB_SCRIPT_FRAMES,
                          .samples = {memset(samples, 0, outline->frame_count * sizeof *samples)}};
    pb_stage_open(pass.stage, sizes, true);
    pb_timed_pass_turn(&pass, (pb_span){0, outline->frame_count});
    return strategy->replay->sum(&pass.stage->lanes[0]);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Each frame counts with its median, which a pre-emption does not move. */
static double worst_frame_ns(const sc_outline *outline, const pb_sample *samples) {
    float worst_ns = 0;
    for (uint32_t frame = 0; frame < outline->frame_count; frame++) {
        float times_ns[REPLAYS];
        for (size_t i = 0; i < REPLAYS; i++) {
            const pb_sample sample = samples[i * outline->frame_count + frame];
            times_ns[i] = sample.first_ns + sample.second_ns;
        }
        qsort(times_ns, REPLAYS, sizeof *times_ns, compare_floats);
        if (!outline->loading[frame] && times_ns[REPLAYS / 2] > worst_ns) {
            worst_ns = times_ns[REPLAYS / 2];
        }
    }
    return worst_ns;
}

/* Each replay has a process of its own, or it would find the last one's pages resident. */
static bool play(void *state, const pb_task *task, pb_turn *turn) {
    replay *game = state;
    const size_t frames = game->trace.outline.frame_count;
    const size_t bytes = sizeof(outcome) + REPLAYS * frames * sizeof(pb_sample);
    outcome *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        return false;
    }
    int status = 0;
    for (size_t i = 0; i < REPLAYS && status == 0; i++) {
        const pid_t child = fork();
        if (child == 0) {
            shared->checksum =
                replay_once(game, find_strategy(task->strategy), shared->samples + i * frames);
            _exit(0);
        }
        if (child < 0 || waitpid(child, &status, 0) != child) {
            status = -1;
        }
    }
    game->checksum = shared->checksum;
    turn->operation_ns = worst_frame_ns(&game->trace.outline, shared->samples);
    munmap(shared, bytes);
    return status == 0;
}

static bool finish(void *state, uint64_t *checksum) {
    replay *game = state;
    *checksum = game->checksum;
    pb_plan_free(&game->plan);
    sc_trace_free(&game->trace);
    return true;
}

const pb_player pb_worst_frame_player = {prepare, play, finish};
