#include "tune/findings.h"

#include "analysis/model.h"
#include "analysis/order.h"
#include "system/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096,
    LEAK_SHARE_DIVISOR = 10 /* a size with less of its site's growth is not what leaks */
};

/* Growing memory must be touched once; the half is for the allocator's own overhead. */
static const double faults_per_fresh_page = 1.5;

/* One type's, in the play of all timed runs. */
typedef struct spending {
    double calls, worker_calls, ns;
} spending;

typedef struct findings {
    const pb_study *study;
    rp_tuned_scenario *scenario;
    spending *spent; /* by the study's types */
    double timed_frames;
} findings;

/* A stack's time and its threads are known, and go to its sizes by their calls. */
static void add_times(findings *found, const pb_model *model, const size_t *studied) {
    for (size_t i = 0; i < model->request_count; i++) {
        const pb_request_use *request = &model->requests[i];
        if (request->play_allocations == 0 || pb_type_of_request(model, i) == SC_NO_TYPE) {
            continue;
        }
        if (sc_role_is_reported(pb_site_of_request(model, i)->role)) {
            continue;
        }
        const pb_heap_use *stack = &model->stacks[request->stack].play;
        const double share = (double)request->play_allocations / (double)stack->allocations;
        spending *type = &found->spent[studied[pb_type_of_request(model, i)]];
        type->calls += (double)request->play_allocations;
        type->worker_calls += share * (double)stack->worker_allocations;
        type->ns += share * (double)stack->allocator_ns;
    }
    found->timed_frames += model->phases.play_frames;
}

static void add_faults(rp_tuned_scenario *scenario, const pb_model *model) {
    const double needed = faults_per_fresh_page * (double)model->peak_rise_bytes / PAGE_BYTES;
    const double faults = (double)model->process_usage[SC_PROCESS_MINOR_FAULTS];
    const double needless = fmax(faults - needed, 0);
    scenario->needless_faults += needless;
    scenario->fault_us += needless * (double)model->facts->fault_ns / 1e3;
}

static bool is_listed(const rp_tuned_scenario *scenario, const char *label) {
    for (size_t i = 0; i < scenario->leak_count; i++) {
        if (strcmp(scenario->leaks[i].label, label) == 0) {
            return true;
        }
    }
    return false;
}

static void list_leaks(rp_tuned_scenario *scenario, const pb_model *model) {
    for (const pb_site *site = model->sites; site < model->sites + model->site_count; site++) {
        if (site->leaks && !is_listed(scenario, site->label)) {
            const double gained_bytes = (double)(site->at_end.bytes - site->at_start.bytes);
            SC_APPEND(scenario->leaks, scenario->leak_count) =
                (rp_leak){.label = sc_copy_text(site->label),
                          .bytes_per_frame = gained_bytes / model->phases.play_frames,
                          .live_objects = (uint64_t)site->at_end.blocks,
                          .live_bytes = (uint64_t)site->at_end.bytes};
        }
    }
}

/* One type of a leaking site. */
typedef struct suspect {
    const pb_site *site; /* NULL for any other type */
    pb_live growth;
} suspect;

static suspect *find_suspects(const pb_model *model, size_t type_count) {
    suspect *suspects = sc_alloc(type_count, sizeof *suspects);
    for (size_t i = 0; i < model->request_count; i++) {
        const pb_request_use *request = &model->requests[i];
        const pb_site *site = pb_site_of_request(model, i);
        if (site->leaks && request->allocations > 0 && pb_type_of_request(model, i) != SC_NO_TYPE) {
            const int64_t blocks = (int64_t)(request->play_allocations - request->play_frees);
            suspect *type = &suspects[pb_type_of_request(model, i)];
            type->site = site;
            type->growth.blocks += blocks;
            type->growth.bytes += blocks * (int64_t)request->bytes;
        }
    }
    return suspects;
}

/* A site may leak one size and recycle another. The sizes of a growing buffer are all one block. */
static bool has_part_in_leak(const suspect *type) {
    const pb_live all = pb_growth(&type->site->play);
    if (type->site->grows_buffers) {
        return true;
    }
    return type->growth.blocks > 0 && (type->growth.blocks >= all.blocks / LEAK_SHARE_DIVISOR ||
                                       type->growth.bytes >= all.bytes / LEAK_SHARE_DIVISOR);
}

/* Only a call site loses its size for a leak. Any other type was chosen by the user. */
static void mark_leaking_types(findings *found, const pb_model *model, const size_t *studied) {
    const size_t type_count = sc_stream_outline(model->stream)->type_count;
    suspect *suspects = find_suspects(model, type_count);
    for (size_t t = 0; t < type_count; t++) {
        rp_tuned_type *type = &found->scenario->types[studied[t]];
        if (type->call_site && suspects[t].site != NULL && has_part_in_leak(&suspects[t])) {
            type->usage.leaks = true;
        }
    }
    free(suspects);
}

/* The study's number for each of the run's types. The caller frees them. */
static size_t *studied_types(const pb_study *study, size_t run) {
    size_t *studied = sc_alloc(study->runs[run].workload.outline->type_count, sizeof *studied);
    for (size_t t = 0; t < study->type_count; t++) {
        if (study->types[t].in_run[run] != PB_ABSENT) {
            studied[study->types[t].in_run[run]] = t;
        }
    }
    return studied;
}

static bool add_run(findings *found, size_t r) {
    const pb_playthrough *run = &found->study->runs[r];
    pb_model model;
    sc_error error;
    if (!pb_model_build(run->workload.stream, run->phases, NULL, &model, &error)) {
        pb_model_free(&model);
        return pb_error("%s", error.message);
    }
    size_t *studied = studied_types(found->study, r);
    if (model.facts != NULL && model.facts->timed) {
        add_times(found, &model, studied);
        add_faults(found->scenario, &model);
    }
    list_leaks(found->scenario, &model);
    mark_leaking_types(found, &model, studied);
    free(studied);
    pb_model_free(&model);
    return true;
}

static int fastest_first(const void *left, const void *right) {
    const rp_leak *a = left;
    const rp_leak *b = right;
    return pb_then(pb_most_first(a->bytes_per_frame, b->bytes_per_frame),
                   strcmp(a->label, b->label));
}

static void conclude(const findings *found) {
    rp_tuned_scenario *scenario = found->scenario;
    scenario->needless_faults /= fmax(found->timed_frames, 1);
    scenario->fault_us /= fmax(found->timed_frames, 1);
    for (size_t t = 0; t < scenario->type_count; t++) {
        const spending *spent = &found->spent[t];
        rp_usage *usage = &scenario->types[t].usage;
        usage->game_us = spent->calls > 0 ? spent->ns / 1e3 / found->timed_frames : NAN;
        usage->worker_share = spent->worker_calls / fmax(spent->calls, 1);
    }
    if (scenario->leak_count > 0) {
        qsort(scenario->leaks, scenario->leak_count, sizeof *scenario->leaks, fastest_first);
    }
}

bool pb_query_models(const pb_study *study, rp_tuned_scenario *scenario) {
    findings found = {study, scenario, .spent = sc_alloc(study->type_count, sizeof(spending))};
    bool played = true;
    for (size_t r = 0; played && r < study->run_count; r++) {
        played = add_run(&found, r);
    }
    conclude(&found);
    free(found.spent);
    return played;
}
