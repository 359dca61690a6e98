#include "tune/growth.h"

#include "analysis/order.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    TRIM_BYTES = 128 << 10, /* glibc gives back no less than this at once */
    /* A reserve may add half of what its site holds, or else this. */
    HARMLESS_BYTES = 256 << 10
};

/* The usual buffer: this share of them end no larger. */
static const double usual_share = 0.9;

typedef struct request_growth {
    uint64_t live, peak;
    /* These count play. */
    uint64_t outgrown;   /* blocks that their site replaced with a larger one */
    uint64_t grown_into; /* blocks that were such a replacement */
} request_growth;

typedef struct site_growth {
    uint64_t blocks, bytes, peak_blocks, peak_bytes;
    uint64_t enlargements; /* in play, of any site's blocks */
} site_growth;

typedef struct pass {
    const pb_model *model;
    request_growth *requests;
    site_growth *sites;
    sc_entry previous;
    bool is_resizing;
    uint64_t live_bytes, peak_bytes; /* of malloc */
    uint64_t held_bytes;             /* by a malloc that gives back all that it may */
    uint64_t retaken_bytes;
    uint64_t *retaken_by_request;
} pass;

static uint32_t site_of(const pb_model *model, uint32_t request) {
    return model->stacks[model->requests[request].stack].site;
}

static void follow_heap(pass *state, const sc_entry *call, bool is_play) {
    const uint64_t bytes = state->model->requests[call->subject].bytes;
    if (call->kind == SC_ENTRY_FREE) {
        state->live_bytes -= bytes;
        if (state->held_bytes - state->live_bytes >= TRIM_BYTES) {
            state->held_bytes = state->live_bytes;
        }
        return;
    }
    state->live_bytes += bytes;
    if (state->live_bytes > state->held_bytes) {
        if (is_play) {
            const uint64_t retaken = MIN(state->live_bytes, state->peak_bytes) - state->held_bytes;
            state->retaken_bytes += retaken;
            state->retaken_by_request[call->subject] += retaken;
        }
        state->held_bytes = state->live_bytes;
        state->peak_bytes = MAX(state->peak_bytes, state->live_bytes);
    }
}

static void follow_blocks(pass *state, const sc_entry *call) {
    request_growth *request = &state->requests[call->subject];
    site_growth *site = &state->sites[site_of(state->model, call->subject)];
    const uint64_t bytes = state->model->requests[call->subject].bytes;
    if (call->kind == SC_ENTRY_FREE) {
        request->live--;
        site->blocks--;
        site->bytes -= bytes;
        return;
    }
    request->live++;
    site->blocks++;
    site->bytes += bytes;
    request->peak = MAX(request->peak, request->live);
    site->peak_blocks = MAX(site->peak_blocks, site->blocks);
    site->peak_bytes = MAX(site->peak_bytes, site->bytes);
}

/* Gives whether the fresh block enlarges the old. */
static bool count_replacement(pass *state, uint32_t old, uint32_t fresh) {
    const pb_model *model = state->model;
    const bool is_same_site = site_of(model, old) == site_of(model, fresh);
    if (model->requests[fresh].bytes <= model->requests[old].bytes ||
        !(is_same_site || state->is_resizing)) {
        return false;
    }
    state->sites[site_of(model, fresh)].enlargements++;
    state->requests[old].outgrown += is_same_site;
    state->requests[fresh].grown_into += is_same_site;
    return true;
}

/* A buffer grows by realloc, or by allocating the new block and at once freeing the old. heaptrack,
 * which knows no threads, writes a realloc as a free and an allocation. */
static bool ends_replacement(pass *state, const sc_entry *call) {
    const sc_entry *previous = &state->previous;
    if (call->kind == SC_ENTRY_FREE) {
        return previous->kind == SC_ENTRY_ALLOCATE && !state->is_resizing &&
               count_replacement(state, call->subject, previous->subject);
    }
    return previous->kind == SC_ENTRY_FREE &&
           (state->is_resizing || !state->model->facts->has_threads) &&
           count_replacement(state, previous->subject, call->subject);
}

static void follow_call(pass *state, const sc_entry *call, bool is_play) {
    const pb_site *site = pb_site_of_request(state->model, call->subject);
    if (!sc_role_is_reported(site->role)) {
        follow_heap(state, call, is_play);
    }
    bool is_paired = false;
    if (site->grows_buffers) {
        follow_blocks(state, call);
        is_paired = is_play && ends_replacement(state, call);
    }
    state->previous = is_paired ? (sc_entry){.kind = SC_ENTRY_CLOCK} : *call;
    state->is_resizing &= call->kind == SC_ENTRY_FREE;
}

static bool follow(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    pass *state = context;
    const bool is_play = pb_is_play(&state->model->phases, frame);
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (sc_entry_is_call(entry)) {
            follow_call(state, entry, is_play);
        } else if (entry->kind == SC_ENTRY_RESIZE) {
            state->is_resizing = true;
        }
    }
    return frame < state->model->phases.end;
}

static int by_site_then_bytes(const void *left, const void *right, void *context) {
    const pb_model *model = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return pb_then(pb_rising(site_of(model, a), site_of(model, b)),
                   pb_rising(model->requests[a].bytes, model->requests[b].bytes));
}

/* The buffers of play that ended at this size. */
static double final_blocks(const pass *state, uint32_t request) {
    const uint64_t made = state->model->requests[request].play_allocations;
    return (double)(made - MIN(made, state->requests[request].outgrown));
}

/* The usual final size, or the largest below it whose memory the site can afford. `requests` are
 * the site's, from the smallest. */
static rp_reserve choose_reserve(const pass *state, const uint32_t *requests, size_t count) {
    const pb_model *model = state->model;
    const site_growth *site = &state->sites[site_of(model, requests[0])];
    rp_reserve reserve = {.calls = pb_site_of_request(model, requests[0])->play.allocations,
                          .enlargements = site->enlargements};
    double finals = 0;
    for (size_t i = 0; i < count; i++) {
        finals += final_blocks(state, requests[i]);
    }
    double fitting = 0;
    uint64_t smaller_blocks = 0;
    uint64_t smaller_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const request_growth *request = &state->requests[requests[i]];
        const uint64_t bytes = model->requests[requests[i]].bytes;
        const uint64_t extra_bytes =
            MIN(smaller_blocks * bytes - smaller_bytes, site->peak_blocks * bytes);
        const bool is_enough = bytes > reserve.bytes && fitting >= usual_share * finals;
        if (is_enough || bytes > UINT32_MAX ||
            extra_bytes > MAX(site->peak_bytes / 2, HARMLESS_BYTES)) {
            break;
        }
        if (request->grown_into > 0) {
            reserve.bytes = (uint32_t)bytes;
            reserve.extra_bytes = extra_bytes;
            reserve.ended_calls += request->grown_into;
        }
        fitting += final_blocks(state, requests[i]);
        smaller_blocks += request->peak;
        smaller_bytes += request->peak * bytes;
    }
    return reserve;
}

static void choose_reserves(const pass *state, rp_reserve *reserves) {
    const pb_model *model = state->model;
    uint32_t *requests = sc_alloc(model->request_count, sizeof *requests);
    size_t count = 0;
    for (uint32_t i = 0; i < model->request_count; i++) {
        if (state->requests[i].peak > 0) {
            requests[count++] = i;
        }
    }
    qsort_r(requests, count, sizeof *requests, by_site_then_bytes, (void *)model);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t site = site_of(model, requests[first]);
        while (end < count && site_of(model, requests[end]) == site) {
            end++;
        }
        reserves[site] = choose_reserve(state, requests + first, end - first);
    }
    free(requests);
}

bool pb_survey_growth(const pb_model *model, pb_growth_survey *survey, sc_error *error) {
    pass state = {.model = model,
                  .requests = sc_alloc(model->request_count, sizeof(request_growth)),
                  .sites = sc_alloc(model->site_count, sizeof(site_growth)),
                  .retaken_by_request = sc_alloc(model->request_count, sizeof(uint64_t)),
                  .previous.kind = SC_ENTRY_CLOCK};
    const bool played = sc_game_play(model->game, follow, &state, error);
    *survey = (pb_growth_survey){sc_alloc(model->site_count, sizeof(rp_reserve)),
                                 sc_alloc(model->request_count, sizeof(uint64_t)),
                                 state.retaken_bytes, state.retaken_by_request};
    choose_reserves(&state, survey->reserves);
    for (uint32_t i = 0; i < model->request_count; i++) {
        if (model->requests[i].bytes <= survey->reserves[site_of(model, i)].bytes) {
            survey->ended_calls[i] = state.requests[i].grown_into;
        }
    }
    free(state.requests);
    free(state.sites);
    return played;
}
