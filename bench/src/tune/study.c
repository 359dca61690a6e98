#include "tune/study.h"

#include "sizing/site_names.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool same_names(const sc_outline *a, const sc_outline *b) {
    if (a->type_count != b->type_count) {
        return false;
    }
    for (uint32_t t = 0; t < a->type_count; t++) {
        if (strcmp(a->types[t].name, b->types[t].name) != 0) {
            return false;
        }
    }
    return true;
}

static void adopt_earlier_names(const pb_study *study, sc_outline *outline) {
    pb_known_type *known = NULL;
    size_t count = 0;
    for (size_t run = 0; run < study->run_count; run++) {
        const sc_outline *earlier = study->runs[run].workload.outline;
        for (const sc_type *type = earlier->types; type < earlier->types + earlier->type_count;
             type++) {
            SC_APPEND(known, count) = (pb_known_type){type->name, type->site, type->size};
        }
    }
    pb_adopt_site_names(outline, known, count);
    free(known);
}

const pb_playthrough *pb_study_add_run(pb_study *study, const char *label, pb_workload *workload) {
    const sc_outline *outline = workload->outline;
    const uint64_t hash = sc_stream_hash(workload->stream);
    adopt_earlier_names(study, workload->outline);
    for (const pb_playthrough *run = study->runs; run < study->runs + study->run_count; run++) {
        if (run->hash == hash && same_names(run->workload.outline, outline)) {
            pb_workload_close(workload);
            return run;
        }
    }
    const pb_phases phases = pb_phases_of(workload->stream);
    uint32_t *play_before = sc_alloc((size_t)outline->frame_count + 1, sizeof *play_before);
    for (uint32_t frame = 0; frame < outline->frame_count; frame++) {
        play_before[frame + 1] = play_before[frame] + pb_is_play(&phases, frame);
    }
    bool has_scenes = false;
    for (uint32_t i = 0; i < outline->marker_count; i++) {
        const sc_marker_kind kind = outline->markers[i].kind;
        has_scenes |= kind == SC_MARKER_SCENE || kind == SC_MARKER_WAVE;
    }
    SC_APPEND(study->runs, study->run_count) =
        (pb_playthrough){sc_copy_text(label), *workload, phases, hash, play_before, has_scenes};
    return NULL;
}

typedef struct sighting {
    const sc_type *type;
    size_t run;
    uint32_t index;
} sighting;

static int by_name_then_run(const void *left, const void *right) {
    const sighting *a = left;
    const sighting *b = right;
    const int order = strcmp(a->type->name, b->type->name);
    return order != 0 ? order : (a->run > b->run) - (a->run < b->run);
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* A size that was given beats one that was assumed. */
static void merge_size(pb_studied_type *into, const sc_type *type) {
    sc_type *merged = &into->merged;
    const bool had_size = (merged->traits & SC_TRAIT_SIZE_ASSUMED) == 0;
    const bool has_size = (type->traits & SC_TRAIT_SIZE_ASSUMED) == 0;
    if (had_size == has_size) {
        into->sizes_differ |= merged->size != type->size;
        merged->size = larger(merged->size, type->size);
    } else if (has_size) {
        merged->size = type->size;
        merged->traits &= ~(uint32_t)SC_TRAIT_SIZE_ASSUMED;
    }
}

/* An engine's object cannot be timed at all, and a call site cannot be moved. */
static sc_origin stricter_origin(sc_origin a, sc_origin b) {
    if (a == SC_ORIGIN_ENGINE || b == SC_ORIGIN_ENGINE) {
        return SC_ORIGIN_ENGINE;
    }
    return a == SC_ORIGIN_CALL_SITE ? a : b;
}

static void merge(pb_studied_type *into, const sc_type *type) {
    sc_type *merged = &into->merged;
    merge_size(into, type);
    merged->traits |= type->traits & ~(uint32_t)SC_TRAIT_SIZE_ASSUMED;
    merged->cap = merged->cap == 0 || type->cap == 0 ? 0 : larger(merged->cap, type->cap);
    merged->origin = stricter_origin(merged->origin, type->origin);
    merged->is_system = merged->is_system && type->is_system;
    merged->cost_ns = fmax(merged->cost_ns, type->cost_ns);
    merged->spawns += type->spawns;
    merged->despawns += type->despawns;
    merged->peak_live = larger(merged->peak_live, type->peak_live);
}

static void add_sighting(pb_study *study, const sighting *seen) {
    const size_t known = study->type_count;
    if (known > 0 && strcmp(study->types[known - 1].merged.name, seen->type->name) == 0) {
        merge(&study->types[known - 1], seen->type);
    } else {
        uint32_t *in_run = sc_alloc(study->run_count, sizeof *in_run);
        for (size_t run = 0; run < study->run_count; run++) {
            in_run[run] = PB_ABSENT;
        }
        study->types[study->type_count++] =
            (pb_studied_type){.merged = *seen->type, .in_run = in_run};
    }
    pb_studied_type *type = &study->types[study->type_count - 1];
    type->in_run[seen->run] = seen->index;
    type->lower_bound |= study->runs[seen->run].workload.outline->lower_bound;
}

void pb_study_match_types(pb_study *study) {
    size_t total = 0;
    for (size_t run = 0; run < study->run_count; run++) {
        total += study->runs[run].workload.outline->type_count;
    }
    sighting *sightings = sc_alloc(total + 1, sizeof *sightings);
    size_t count = 0;
    for (size_t run = 0; run < study->run_count; run++) {
        const sc_outline *outline = study->runs[run].workload.outline;
        for (uint32_t t = 0; t < outline->type_count; t++) {
            sightings[count++] = (sighting){&outline->types[t], run, t};
        }
    }
    qsort(sightings, count, sizeof *sightings, by_name_then_run);
    study->types = sc_alloc(total + 1, sizeof *study->types);
    for (size_t i = 0; i < count; i++) {
        add_sighting(study, &sightings[i]);
    }
    free(sightings);
}

void pb_study_destroy(pb_study *study) {
    for (size_t i = 0; i < study->type_count; i++) {
        free(study->types[i].in_run);
    }
    for (size_t i = 0; i < study->run_count; i++) {
        free(study->runs[i].label);
        free(study->runs[i].play_before);
        pb_workload_close(&study->runs[i].workload);
    }
    free(study->types);
    free(study->runs);
    *study = (pb_study){0};
}
