/* Makes a timed recording call by call, so that a test knows the truth about it. */
#ifndef BENCH_TESTS_MADE_GAME_H
#define BENCH_TESTS_MADE_GAME_H

#include "analysis/model.h"

#include <scenarios/recording.h>

enum {
    MADE_CALL_NS = 1024, /* of each allocation; a free takes no time */
    MADE_FRAME_US = 16000,
    MADE_MOST_SITES = 64
};

typedef struct made_game {
    char *bytes;
    size_t length;
    FILE *file;
    sc_recording *recording;
    sc_recorded_process *process;
    sc_code_source sites[MADE_MOST_SITES];
    size_t site_count;
    uint64_t now_us, last_address;
    uint32_t thread; /* of the calls that follow */
    sc_stream *stream;
    pb_model model;
} made_game;

/* Ends the first frame too, which is loading and empty. */
void made_begin(made_game *game);

/* Gives the block. The site is "FUNCTION at game.c:LINE". */
uint64_t made_allocate(made_game *game, const char *function, uint32_t line, uint32_t bytes);
void made_free(made_game *game, uint64_t block);

/* Allocates and frees this many. */
void made_churn(made_game *game, const char *function, uint32_t line, uint32_t bytes,
                uint32_t count);

/* The current thread has waited for `waker`. With 0, its work was ready. */
void made_wait(made_game *game, uint32_t waker, uint64_t ns);

void made_end_frame(made_game *game);

/* Ends the recording and opens it, with every frame but the first as play. */
const pb_model *made_model(made_game *game);

/* The first site of that function, which must exist. */
const pb_site *made_site(const pb_model *model, const char *function);

void made_close(made_game *game);

#endif
