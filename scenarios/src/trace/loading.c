/* Finds the start-up at the head of a log or a recording. It shows in one of two ways:
 *
 * - When frames are presented ones, start-up is the first frame or few, far busier than any later.
 * - When frames are slices of time, it is no busier than play, but it is when the lasting objects
 *   are made. A steady game that fills up from empty makes short-lived ones, and one that only
 *   grows never stops making lasting ones, so neither counts. */
#include <scenarios/loading.h>

#include "trace/check.h"
#include "trace/frame_counts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LEAST_FRAMES = 8,
    LEAST_OBJECTS = 100,
    CONTRAST = 10 /* how many times the later rate start-up must be */
};

static const char note_start[] = "The opening burst ";

void sc_frame_counts_init(sc_frame_counts *counts, uint32_t frame_count) {
    *counts = (sc_frame_counts){.frame_count = frame_count, .long_life = frame_count / 4};
    counts->spawns = sc_alloc(frame_count, sizeof *counts->spawns);
    counts->despawns = sc_alloc(frame_count, sizeof *counts->despawns);
    counts->lasting = sc_alloc(frame_count, sizeof *counts->lasting);
}

void sc_frame_counts_free(sc_frame_counts *counts) {
    free(counts->spawns);
    free(counts->despawns);
    free(counts->lasting);
}

static uint64_t sum(const uint64_t *counts, uint32_t end) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < end; i++) {
        total += counts[i];
    }
    return total;
}

static uint64_t events_before(const sc_frame_counts *counts, uint32_t end) {
    return sum(counts->spawns, end) + sum(counts->despawns, end);
}

static uint32_t busy_opening_frames(const sc_frame_counts *counts) {
    uint32_t half = counts->frame_count / 2;
    uint64_t total = 0;
    uint64_t most = 0;
    for (uint32_t frame = half; frame < counts->frame_count; frame++) {
        uint64_t spawns = counts->spawns[frame];
        total += spawns;
        most = spawns > most ? spawns : most;
    }
    uint64_t least = CONTRAST * total / MAX(counts->frame_count - half, 1);
    least = least > 2 * most ? least : 2 * most;
    least = least > LEAST_OBJECTS ? least : LEAST_OBJECTS;
    uint32_t end = 0;
    while (end < half && counts->spawns[end] >= least) {
        end++;
    }
    return end < half && total > 0 ? end : 0;
}

static void count_frames(const sc_trace *trace, sc_frame_counts *counts) {
    uint32_t *first_slot = sc_alloc(trace->outline.type_count + 1, sizeof *first_slot);

    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        first_slot[type + 1] = first_slot[type] + trace->outline.types[type].peak_live;
    }
    uint32_t *born = sc_alloc(first_slot[trace->outline.type_count] + 1, sizeof *born);
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
            sc_event event = trace->events[i];
            uint32_t *birth = &born[first_slot[event.type] + event.slot];
            if (!event.despawn) {
                *birth = frame;
                counts->spawns[frame]++;
                counts->lasting[frame]++;
            } else {
                counts->despawns[frame]++;
                if (frame - *birth < counts->long_life) {
                    counts->lasting[*birth]--;
                }
            }
        }
    }
    free(born);
    free(first_slot);
}

static uint32_t building_frames(const sc_frame_counts *counts) {
    const uint64_t *lasting = counts->lasting;
    const uint32_t frames = counts->frame_count;
    const uint32_t known = frames - counts->long_life; /* whose objects had time to prove lasting */
    /* The rate falls where the running total is furthest ahead of an even spread. */
    double total = (double)sum(lasting, known);
    double lead = 0;
    double best = 0;
    uint32_t end = 0;
    for (uint32_t frame = 0; frame < known; frame++) {
        lead += (double)lasting[frame] - total / known;
        if (lead > best) {
            best = lead;
            end = frame + 1;
        }
    }
    double made = (double)sum(lasting, end);
    if (made < LEAST_OBJECTS || end > frames / 2) {
        return 0;
    }
    bool stops = made >= total / 3 && made / end >= CONTRAST * (total - made) / (known - end);
    bool is_not_play = made >= (double)sum(counts->spawns, end) / 10;
    bool opens = end <= 1 + frames / 20 || (double)sum(lasting, end / 2) >= made / 20;
    bool play_follows = events_before(counts, end) < events_before(counts, frames);
    return stops && is_not_play && opens && play_follows ? end : 0;
}

void sc_outline_set_loading(sc_outline *outline, uint32_t frames) {
    sc_marker *markers = sc_alloc(outline->marker_count + 1, sizeof *markers);
    uint32_t count = 0;
    if (frames > 0) {
        markers[count++] = (sc_marker){.kind = SC_MARKER_LOADING, .frames = frames};
    }
    for (uint32_t i = 0; i < outline->marker_count; i++) {
        if (outline->markers[i].kind != SC_MARKER_LOADING || outline->markers[i].frame > 0) {
            markers[count++] = outline->markers[i];
        }
    }
    free(outline->markers);
    outline->markers = markers;
    outline->marker_count = count;
    outline->loading_known = true;
    sc_outline_flag_loading(outline);

    count = 0;
    for (uint32_t i = 0; i < outline->note_count; i++) {
        if (strncmp(outline->notes[i], note_start, strlen(note_start)) == 0) {
            free(outline->notes[i]);
        } else {
            outline->notes[count++] = outline->notes[i];
        }
    }
    outline->note_count = count;
}

static bool mark_opening(sc_outline *outline, const sc_frame_counts *counts, uint32_t frames,
                         sc_error *error) {
    char span[80];
    char note[256];
    snprintf(span, sizeof span, frames == 1 ? "%s %" PRId64 : "%ss %" PRId64 " to %" PRId64,
             outline->sliced ? "slice" : "frame", outline->first_frame,
             outline->first_frame + frames - 1);
    snprintf(note, sizeof note,
             "%s(%s, %" PRIu64 " of %" PRIu64
             " events) is taken as loading, not play; --loading overrides that.",
             note_start, span, events_before(counts, frames),
             events_before(counts, counts->frame_count));
    sc_outline_set_loading(outline, frames);
    return sc_outline_add_note(outline, note, error);
}

bool sc_outline_detect_loading(sc_outline *outline, const sc_frame_counts *counts,
                               sc_error *error) {
    bool settled = outline->loading_known || outline->frame_count < LEAST_FRAMES;
    outline->loading_known = true;
    if (settled) {
        return true;
    }
    uint32_t building = building_frames(counts);
    uint32_t busy = busy_opening_frames(counts);
    uint32_t frames = busy > building ? busy : building;
    if (outline->marker_count > 0 && outline->markers[0].kind == SC_MARKER_LOADING &&
        outline->markers[0].frame == 0 && outline->markers[0].frames >= frames) {
        return true;
    }
    if (frames == 0) {
        /* This drops a note that an edited log may have kept from before. */
        sc_outline_set_loading(outline, 0);
        return true;
    }
    return mark_opening(outline, counts, frames, error);
}

bool sc_trace_detect_loading(sc_trace *trace, sc_error *error) {
    if (trace->outline.loading_known) {
        return true;
    }
    sc_frame_counts counts;
    sc_frame_counts_init(&counts, trace->outline.frame_count);
    count_frames(trace, &counts);
    const bool detected = sc_outline_detect_loading(&trace->outline, &counts, error);
    sc_frame_counts_free(&counts);
    return detected;
}
