#include "worst_frame.h"

#include "replay/buffer.h"
#include "replay/timed_pass.h"

#include <scenarios/genre.h>

#include <string.h>

typedef struct replay {
    sc_trace trace;
    pb_plan plan;
    pb_timed_pass pass;
} replay;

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
    static replay game;
    sc_error error;
    if (!sc_genre_find("bullet_hell")->simulate(&(sc_simulation){.seed = 1}, &game.trace, &error)) {
        return NULL;
    }
    const sc_outline *outline = &game.trace.outline;
    pb_plan_compile(&game.trace, false, false, &game.plan);
    pb_pool_size *sizes = pb_buffer(outline->type_count, sizeof *sizes);
    for (uint32_t type = 0; type < outline->type_count; type++) {
        sizes[type].capacity = outline->types[type].prewarm;
    }
    game.pass.script = PB_SCRIPT_FRAMES;
    game.pass.samples[0] = pb_buffer(outline->frame_count, sizeof(pb_sample));
    game.pass.stage = pb_stage_create(&game.plan, find_strategy(task->strategy));
    pb_stage_open(game.pass.stage, sizes, true);
    return &game;
}

static bool play(void *state, const pb_task *task, pb_turn *turn) {
    (void)task;
    replay *game = state;
    const sc_outline *outline = &game->trace.outline;
    pb_timed_pass_turn(&game->pass, (pb_span){0, outline->frame_count});
    turn->operation_ns = 0;
    for (uint32_t frame = 0; frame < outline->frame_count; frame++) {
        const pb_sample sample = game->pass.samples[0][frame];
        const double frame_ns = sample.first_ns + sample.second_ns;
        if (!outline->loading[frame] && frame_ns > turn->operation_ns) {
            turn->operation_ns = frame_ns;
        }
    }
    return turn->operation_ns > 0;
}

static bool finish(void *state, uint64_t *checksum) {
    replay *game = state;
    pb_stage *stage = game->pass.stage;
    *checksum = stage->strategy->replay->sum(&stage->lanes[0]);
    pb_stage_close(stage);
    pb_plan_free(&game->plan);
    sc_trace_free(&game->trace);
    return true;
}

const pb_player pb_worst_frame_player = {prepare, play, finish};
