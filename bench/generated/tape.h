/* Sends a generated game's calls to the recording's writer, in the slots that the recorder uses. */
#ifndef BENCH_GENERATED_TAPE_H
#define BENCH_GENERATED_TAPE_H

#include "game.h"

#include <scenarios/recording.h>

typedef struct tape {
    sc_recording *recording;
    sc_recorded_process *process;
    double now_us;
    uint32_t thread; /* of the calls that follow */
    uint64_t last_address;
    uint64_t kept_bytes;
    uint32_t allocations; /* so far */
} tape;

tape tape_start(FILE *file);
void tape_finish(tape *out, bool ends_by_itself);

uint64_t tape_allocate(tape *out, habit site, uint64_t bytes);
void tape_free(tape *out, uint64_t block);

/* So many blocks of the site's own size. */
void tape_churn(tape *out, habit site, uint32_t count);
void tape_keep(tape *out, habit site, uint32_t count);

void tape_loading(tape *out, bool is_loading);

/* The current thread has waited for another. */
void tape_wait(tape *out, uint32_t waker, double us);
void tape_present(tape *out, sc_frame_source source, uint32_t window);

#endif
