#include <scenarios/loading.h>

#include "trace/check.h"
#include "trace/frame_counts.h"
#include "trace/loading_guess.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char note_start[] = "The opening ";

void sc_frame_counts_init(sc_frame_counts *counts, uint32_t frame_count) {
    *counts = (sc_frame_counts){.frame_count = frame_count, .long_life = frame_count / 4};
    counts->spawns = sc_alloc(frame_count, sizeof *counts->spawns);
    counts->despawns = sc_alloc(frame_count, sizeof *counts->despawns);
    counts->lasting = sc_alloc(frame_count, sizeof *counts->lasting);
    counts->passing = sc_alloc(frame_count, sizeof *counts->passing);
    counts->bytes = sc_alloc(frame_count, sizeof *counts->bytes);
    counts->lasting_bytes = sc_alloc(frame_count, sizeof *counts->lasting_bytes);
}

void sc_frame_counts_free(sc_frame_counts *counts) {
    free(counts->spawns);
    free(counts->despawns);
    free(counts->lasting);
    free(counts->passing);
    free(counts->bytes);
    free(counts->lasting_bytes);
    free(counts->lengths_us);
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
                sc_count_spawn(counts, frame, trace->outline.types[event.type].size);
            } else {
                sc_count_despawn(counts, frame, *birth, trace->outline.types[event.type].size);
            }
        }
    }
    free(born);
    free(first_slot);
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
    outline->guessed_loading_frames = 0;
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

static bool mark_opening(sc_outline *outline, const sc_frame_counts *counts, sc_opening opening,
                         sc_error *error) {
    const uint32_t frames = opening.frames;
    char span[80];
    char note[256];
    snprintf(span, sizeof span, frames == 1 ? "%s %" PRId64 : "%ss %" PRId64 " to %" PRId64,
             outline->sliced ? "slice" : "frame", outline->first_frame,
             outline->first_frame + frames - 1);
    snprintf(note, sizeof note,
             "%s%s (%s, %" PRIu64 " of %" PRIu64
             " events) is taken as loading, not play; --loading overrides that.",
             note_start, opening.has_screen ? "screen" : "burst", span,
             events_before(counts, frames), events_before(counts, counts->frame_count));
    sc_outline_set_loading(outline, frames);
    outline->guessed_loading_frames = frames;
    return sc_outline_add_note(outline, note, error);
}

static uint32_t end_of_play(const sc_outline *outline) {
    const sc_marker *last =
        outline->marker_count > 0 ? &outline->markers[outline->marker_count - 1] : NULL;
    const bool shuts_down = last != NULL && last->kind == SC_MARKER_LOADING && last->frame > 0;
    return shuts_down ? last->frame : outline->frame_count;
}

bool sc_outline_detect_loading(sc_outline *outline, const sc_frame_counts *counts,
                               sc_error *error) {
    bool settled = outline->loading_known || outline->frame_count < SC_LEAST_FRAMES_TO_GUESS;
    outline->loading_known = true;
    if (settled) {
        return true;
    }
    sc_opening opening = sc_guess_opening(counts);
    if (outline->sliced && opening.frames == 0) {
        opening.frames = sc_guess_long_start(counts, end_of_play(outline));
    }
    const uint32_t frames = opening.frames;
    if (outline->marker_count > 0 && outline->markers[0].kind == SC_MARKER_LOADING &&
        outline->markers[0].frame == 0 && outline->markers[0].frames >= frames) {
        return true;
    }
    if (frames == 0) {
        /* This drops a note that an edited log may have kept from before. */
        sc_outline_set_loading(outline, 0);
        return true;
    }
    return mark_opening(outline, counts, opening, error);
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
