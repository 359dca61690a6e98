#include "check/counts.h"

#include "system/message.h"

#include <scenarios/recorded_game.h>

#include <stdlib.h>
#include <sys/param.h>

/* A recording's request, or a log's type. */
typedef struct source {
    uint32_t site, bytes;
    uint64_t allocations;
} source;

/* A site's allocations in the latest frame in which it had any. */
typedef struct recent {
    uint32_t frame;
    uint64_t allocations;
} recent;

typedef struct counter {
    const sc_outline *outline;
    sc_selection frames;
    pb_counts *counts;
    source *sources;
    recent *recents;
    uint32_t frame, play_frames_before;
    uint64_t frame_allocations;
    uint64_t calls, all_calls; /* without frames, parts go by these, since time varies */
} counter;

static void end_frame(counter *c) {
    pb_counts *counts = c->counts;
    if (c->frame_allocations > counts->busiest_allocations) {
        counts->busiest_allocations = c->frame_allocations;
        counts->busiest_frame = c->frame;
        for (size_t i = 0; i < counts->site_count; i++) {
            counts->sites[i].in_busiest_frame =
                c->recents[i].frame == c->frame ? c->recents[i].allocations : 0;
        }
    }
    c->play_frames_before += c->frame >= c->frames.first && !c->outline->loading[c->frame];
    c->frame_allocations = 0;
    c->frame++;
}

/* Gives false for a frame that is not counted. */
static bool enter(counter *c, uint32_t frame) {
    while (c->frame < MIN(frame, c->frames.end)) {
        end_frame(c);
    }
    return frame >= c->frames.first && frame < c->frames.end;
}

static void count(counter *c, source *from, bool frees) {
    pb_counts *counts = c->counts;
    pb_site_counts *site = &counts->sites[from->site];
    const bool in_play = !c->outline->loading[c->frame];
    site->growth_bytes += !in_play ? 0 : frees ? -(int64_t)from->bytes : from->bytes;
    c->calls++;
    if (frees || !(in_play || c->outline->sliced)) {
        return;
    }
    recent *latest = &c->recents[from->site];
    *latest = (recent){c->frame, latest->frame == c->frame ? latest->allocations + 1 : 1};
    site->parts[c->outline->sliced
                    ? (c->calls - 1) * counts->part_count / c->all_calls
                    : (uint64_t)c->play_frames_before * counts->part_count / counts->play_frames]++;
    site->allocations++;
    from->allocations++;
    counts->allocations++;
    c->frame_allocations++;
}

static bool count_events(void *context, uint32_t frame, const sc_event *events, size_t length) {
    counter *c = context;
    for (size_t i = 0, end = enter(c, frame) ? length : 0; i < end; i++) {
        count(c, &c->sources[events[i].type], events[i].despawn);
    }
    return frame < c->frames.end;
}

static bool count_entries(void *context, uint32_t frame, const sc_entry *entries, size_t length) {
    counter *c = context;
    for (size_t i = 0, end = enter(c, frame) ? length : 0; i < end; i++) {
        if (entries[i].kind <= SC_ENTRY_FREE) {
            count(c, &c->sources[entries[i].subject], entries[i].kind == SC_ENTRY_FREE);
        }
    }
    return frame < c->frames.end;
}

static size_t list_types(counter *c) {
    const uint32_t count = c->outline->type_count;
    c->sources = sc_alloc(count, sizeof *c->sources);
    for (uint32_t t = 0; t < count; t++) {
        const sc_type *type = &c->outline->types[t];
        c->sources[t] = (source){t, type->size, 0};
        SC_APPEND(c->counts->sites, c->counts->site_count) =
            (pb_site_counts){.label = type->name, .owner = type->name};
    }
    return count;
}

static size_t list_requests(counter *c, const sc_recorded_game *game) {
    const sc_game_facts *facts = sc_game_facts_of(game);
    pb_counts *counts = c->counts;
    c->sources = sc_alloc(facts->request_count, sizeof *c->sources);
    for (uint32_t i = 0; i < facts->request_count; i++) {
        const sc_place *place = sc_game_place(game, sc_game_site(game, facts->requests[i].origin));
        c->sources[i] = (source){place->first_alike, facts->requests[i].bytes, 0};
        while (counts->site_count <= place->first_alike) {
            SC_APPEND(counts->sites, counts->site_count) = (pb_site_counts){0};
        }
        counts->sites[place->first_alike].label = place->site;
        counts->sites[place->first_alike].owner = place->has_function ? place->name
                                                  : place->is_system  ? place->module
                                                                      : "";
    }
    return facts->request_count;
}

static int by_site_and_bytes(const void *left, const void *right) {
    const uint64_t a = (uint64_t)((const source *)left)->site << 32 | ((const source *)left)->bytes;
    const uint64_t b =
        (uint64_t)((const source *)right)->site << 32 | ((const source *)right)->bytes;
    return (a > b) - (a < b);
}

static void find_usual_sizes(counter *c, size_t count) {
    qsort(c->sources, count, sizeof *c->sources, by_site_and_bytes);
    uint64_t most = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const source *own = &c->sources[first];
        uint64_t allocations = 0;
        for (; end < count && by_site_and_bytes(own, &c->sources[end]) == 0; end++) {
            allocations += c->sources[end].allocations;
        }
        if (first == 0 || own[-1].site != own->site || allocations > most) {
            most = allocations;
            c->counts->sites[own->site].usual_bytes = own->bytes;
        }
    }
}

static void divide(const counter *c) {
    pb_counts *counts = c->counts;
    for (uint32_t frame = c->frames.first; frame < c->frames.end; frame++) {
        counts->play_frames += !c->outline->loading[frame];
    }
    counts->part_count =
        c->outline->sliced ? PB_CHECK_PARTS : MIN(PB_CHECK_PARTS, counts->play_frames);
    const uint32_t steps = c->outline->sliced ? PB_CHECK_PARTS : counts->play_frames;
    for (uint64_t step = 0; step < steps; step++) {
        counts->part_frames[step * counts->part_count / steps] +=
            c->outline->sliced ? 1.0 / steps : 1;
    }
}

bool pb_count_sites(const pb_workload *workload, sc_selection frames, pb_counts *counts) {
    sc_recorded_game *game = sc_stream_game(workload->stream);
    *counts = (pb_counts){0};
    counter c = {workload->outline, frames, counts,
                 .all_calls = sc_stream_events_before(workload->stream, frames.end) -
                              sc_stream_events_before(workload->stream, frames.first)};
    const size_t source_count = game != NULL ? list_requests(&c, game) : list_types(&c);
    c.recents = sc_alloc(counts->site_count, sizeof *c.recents);
    divide(&c);
    sc_error error;
    const bool played = game != NULL ? sc_game_play(game, count_entries, &c, &error) ||
                                           pb_error("%s", error.message)
                                     : pb_workload_play(workload, count_events, &c);
    enter(&c, frames.end);
    if (game != NULL) {
        find_usual_sizes(&c, source_count);
    }
    free(c.sources);
    free(c.recents);
    return played;
}
