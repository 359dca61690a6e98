#include "made_game.h"

#include "unit.h"

#include <scenarios/loading.h>

#include <stdlib.h>

static void send_slot(made_game *game, sc_slot_kind kind, uint64_t first, uint64_t second,
                      uint64_t third) {
    sc_recording_add_slot(game->process, (game->thread + 1) << SC_SLOT_KIND_BITS | kind,
                          (uint64_t[]){first, second, third});
}

void made_end_frame(made_game *game) {
    game->now_us += MADE_FRAME_US;
    send_slot(game, SC_SLOT_FRAME, game->now_us * 1000, SC_FRAME_MARKER, 0);
}

void made_wait(made_game *game, uint32_t waker, uint64_t ns) {
    send_slot(game, SC_SLOT_WAIT, game->thread + 1, waker + 1, ns);
}

void made_begin(made_game *game) {
    *game = (made_game){.now_us = 1};
    game->file = open_memstream(&game->bytes, &game->length);
    game->recording = sc_recording_create(game->file);
    sc_recording_add_method(game->recording, 16, 250);
    game->process = sc_recording_open_process(game->recording, "game");
    send_slot(game, SC_SLOT_CLOCK, game->now_us * 1000, 0, 0);
    made_end_frame(game);
}

/* Each site has a stack of one call, whose key and address are its number. */
static uint64_t stack_of(made_game *game, const char *function, uint32_t line) {
    for (size_t i = 0; i < game->site_count; i++) {
        if (strcmp(game->sites[i].function, function) == 0 && game->sites[i].line == line) {
            return i + 1;
        }
    }
    assert_true(game->site_count < MADE_MOST_SITES);
    const sc_code_source source = {function, "game.c", line};
    game->sites[game->site_count++] = source;
    send_slot(game, SC_SLOT_STACK, game->site_count, 1, game->site_count + 1);
    sc_recording_describe(game->recording, sc_recording_location_count(game->recording) - 1,
                          &source, 1);
    return game->site_count;
}

uint64_t made_allocate(made_game *game, const char *function, uint32_t line, uint32_t bytes) {
    const uint64_t stack = stack_of(game, function, line);
    game->last_address += 16;
    send_slot(game, SC_SLOT_ALLOCATE, game->last_address, sc_slot_cost(bytes, MADE_CALL_NS), stack);
    return game->last_address;
}

void made_free(made_game *game, uint64_t block) {
    send_slot(game, SC_SLOT_FREE, block, 0, 0);
}

void made_churn(made_game *game, const char *function, uint32_t line, uint32_t bytes,
                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t block = made_allocate(game, function, line, bytes);
        made_free(game, block);
    }
}

const pb_model *made_model(made_game *game) {
    uint64_t file_bytes = 0;
    sc_error error;
    sc_recording_close_process(game->process);
    assert_true(sc_recording_finish(game->recording, &file_bytes, &error));
    assert_int_equal(fclose(game->file), 0);
    game->file = fmemopen(game->bytes, game->length, "rb");
    game->stream = sc_stream_open(game->file, "game.pbt", &(sc_load_options){0}, NULL, &error);
    assert_non_null(game->stream);
    sc_outline_set_loading(sc_stream_outline(game->stream), 1);
    assert_true(
        pb_model_build(game->stream, pb_phases_of(game->stream), NULL, &game->model, &error));
    return &game->model;
}

const pb_site *made_site(const pb_model *model, const char *function) {
    size_t i = 0;
    while (i < model->site_count && strcmp(model->sites[i].key.function, function) != 0) {
        i++;
    }
    assert_true(i < model->site_count);
    return &model->sites[i];
}

void made_close(made_game *game) {
    pb_model_free(&game->model);
    sc_stream_close(game->stream);
    fclose(game->file);
    free(game->bytes);
}
