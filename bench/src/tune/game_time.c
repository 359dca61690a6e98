#include "tune/game_time.h"

#include "system/message.h"

#include <scenarios/recorded_game.h>

#include <math.h>
#include <stdlib.h>

enum {
    PAGE_BYTES = 4096
};

typedef struct spending {
    double calls, worker_calls, ns;
} spending;

typedef struct pass {
    const sc_game_facts *facts;
    const bool *loading;
    spending *requests, *origins;
    double faults;
    double live_bytes, most_live_bytes, gained_bytes; /* gained: the rise of the most, in play */
} pass;

static bool follow(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    pass *own = context;
    const sc_game_facts *facts = own->facts;
    const bool play = !own->loading[frame];
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        const bool on_worker = facts->frame_source != NULL && frame < facts->frame_end_count &&
                               entry->thread != facts->frame_ends[frame].thread;
        if (entry->kind == SC_ENTRY_FREE) {
            own->live_bytes -= facts->requests[entry->subject].bytes;
        } else if (entry->kind == SC_ENTRY_ALLOCATE) {
            own->live_bytes += facts->requests[entry->subject].bytes;
            own->gained_bytes += play ? fmax(own->live_bytes - own->most_live_bytes, 0) : 0;
            own->most_live_bytes = fmax(own->most_live_bytes, own->live_bytes);
            own->requests[entry->subject].calls += play;
            own->requests[entry->subject].worker_calls += play && on_worker;
            own->origins[facts->requests[entry->subject].origin].calls += play;
        } else if (play && entry->kind == SC_ENTRY_ALLOCATOR_NS) {
            own->origins[entry->subject].ns += (double)entry->value;
        } else if (play && entry->kind == SC_ENTRY_PROCESS_USAGE &&
                   entry->subject == SC_PROCESS_MINOR_FAULTS) {
            own->faults += (double)entry->value;
        }
    }
    return true;
}

/* A stack's time is known, and goes to its sizes by their calls. */
static bool add_run(const pb_study *study, size_t r, sc_recorded_game *game, spending *totals,
                    rp_tuned_scenario *scenario) {
    const sc_outline *outline = study->runs[r].workload.outline;
    const sc_game_facts *facts = sc_game_facts_of(game);
    pass own = {facts, outline->loading, sc_alloc(facts->request_count, sizeof(spending)),
                .origins = sc_alloc(facts->origin_count, sizeof(spending))};
    sc_error error;
    const bool played = sc_game_play(game, follow, &own, &error) || pb_error("%s", error.message);
    size_t *studied = sc_alloc(outline->type_count, sizeof *studied);
    for (size_t t = 0; t < study->type_count; t++) {
        if (study->types[t].in_run[r] != PB_ABSENT) {
            studied[study->types[t].in_run[r]] = t;
        }
    }
    for (uint32_t i = 0; i < facts->request_count; i++) {
        const spending *origin = &own.origins[facts->requests[i].origin];
        if (own.requests[i].calls > 0) {
            spending *total = &totals[studied[sc_game_type(game, i)]];
            total->calls += own.requests[i].calls;
            total->worker_calls += own.requests[i].worker_calls;
            total->ns += origin->ns * own.requests[i].calls / origin->calls;
        }
    }
    /* Growing memory must be touched once; the half is for the allocator's own overhead. */
    const double needless = fmax(own.faults - 1.5 * own.gained_bytes / PAGE_BYTES, 0);
    scenario->needless_faults += needless;
    scenario->fault_us += needless * (double)facts->fault_ns / 1e3;
    free(studied);
    free(own.requests);
    free(own.origins);
    return played;
}

bool pb_find_game_times(const pb_study *study, rp_tuned_scenario *scenario) {
    spending *totals = sc_alloc(study->type_count, sizeof *totals);
    double frames = 0;
    bool played = true;
    for (size_t r = 0; played && r < study->run_count; r++) {
        sc_recorded_game *game = sc_stream_game(study->runs[r].workload.stream);
        if (game != NULL && sc_game_facts_of(game)->timed) {
            frames += pb_play_frames(&study->runs[r]);
            played = add_run(study, r, game, totals, scenario);
        }
    }
    scenario->needless_faults /= fmax(frames, 1);
    scenario->fault_us /= fmax(frames, 1);
    for (size_t t = 0; t < study->type_count; t++) {
        rp_usage *usage = &scenario->types[t].usage;
        usage->game_us = totals[t].calls > 0 ? totals[t].ns / 1e3 / frames : NAN;
        usage->worker_share = totals[t].worker_calls / fmax(totals[t].calls, 1);
    }
    free(totals);
    return played;
}
