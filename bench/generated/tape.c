#include "tape.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROCESS_ID = 100,
    MODULE_BYTES = 1 << 20,
    PROGRAM_BYTES = 30 << 20, /* resident besides the heap */
    CALL_NS = 30
};

static void send(tape *out, sc_slot_kind kind, uint64_t first, uint64_t second, uint64_t third) {
    sc_recording_add_slot(out->process, (out->thread + 1) << SC_SLOT_KIND_BITS | kind,
                          (uint64_t[]){first, second, third});
}

static void map_module(tape *out, uint64_t start, const char *path) {
    uint64_t words[6 * SC_SLOT_WORDS] = {start, start + MODULE_BYTES, start, 1, PROCESS_ID};
    memcpy(&words[SC_CHANNEL_MODULE_WORDS], path, strlen(path) + 1);
    for (size_t i = 0; i < SC_COUNT(words); i += SC_SLOT_WORDS) {
        const bool is_last = i + SC_SLOT_WORDS == SC_COUNT(words);
        send(out, is_last ? SC_SLOT_MODULE : SC_SLOT_MORE, words[i], words[i + 1], words[i + 2]);
    }
}

/* A site's stack has one call, and its key is the site's number + 1. */
static void add_stack(tape *out, habit site) {
    const uint64_t module = site == DRIVER ? 2 * MODULE_BYTES : MODULE_BYTES;
    send(out, SC_SLOT_STACK, site + 1, 1, module + UINT64_C(16) * (site + 1));
    const sc_code_source source = {habit_name(site), "game.c", site + 1};
    sc_recording_describe(out->recording, sc_recording_location_count(out->recording) - 1, &source,
                          site == DRIVER ? 0 : 1);
}

tape tape_start(FILE *file) {
    tape out = {.recording = sc_recording_create(file), .now_us = 1};
    sc_recording_add_method(out.recording, SC_CHANNEL_MAX_DEPTH, 250);
    out.process = sc_recording_open_process(out.recording, "game");
    sc_recording_identify(out.process, PROCESS_ID);
    send(&out, SC_SLOT_CLOCK, 1000, 0, 0);
    map_module(&out, MODULE_BYTES, "/home/player/game");
    map_module(&out, UINT64_C(2) * MODULE_BYTES, "/usr/lib/dri/swrast_dri.so");
    for (habit site = 0; site < HABIT_COUNT; site++) {
        add_stack(&out, site);
    }
    return out;
}

void tape_finish(tape *out, bool ends_by_itself) {
    if (ends_by_itself) {
        sc_recording_add_status(out->recording, PROCESS_ID, 0);
    } else {
        sc_recording_mark_stopped(out->process);
    }
    sc_recording_close_process(out->process);
    uint64_t file_bytes;
    sc_error error;
    if (!sc_recording_finish(out->recording, &file_bytes, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

uint64_t tape_allocate(tape *out, habit site, uint64_t bytes) {
    out->allocations++;
    out->last_address += 16;
    send(out, SC_SLOT_ALLOCATE, out->last_address, sc_slot_cost(bytes, CALL_NS), site + 1);
    return out->last_address;
}

void tape_free(tape *out, uint64_t block) {
    send(out, SC_SLOT_FREE, block, 0, 0);
}

static uint64_t bytes_of(habit site) {
    return UINT64_C(24) * (site + 1);
}

void tape_churn(tape *out, habit site, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        tape_free(out, tape_allocate(out, site, bytes_of(site)));
    }
}

void tape_keep(tape *out, habit site, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        tape_allocate(out, site, bytes_of(site));
    }
    out->kept_bytes += count * bytes_of(site);
}

void tape_loading(tape *out, bool is_loading) {
    send(out, SC_SLOT_LOADING, is_loading, 0, 0);
}

void tape_wait(tape *out, uint32_t waker, double us) {
    send(out, SC_SLOT_WAIT, out->thread + 1, waker + 1, (uint64_t)(us * 1000));
}

void tape_present(tape *out, sc_frame_source source, uint32_t window) {
    send(out, SC_SLOT_RESIDENT, PROGRAM_BYTES + out->kept_bytes, 0, 0);
    send(out, SC_SLOT_FRAME, (uint64_t)(out->now_us * 1000), source, window);
}
