#include "tune/findings.h"

#include "analysis/coverage.h"
#include "analysis/model.h"
#include "analysis/order.h"
#include "analysis/shares.h"
#include "system/message.h"
#include "tune/growth.h"
#include "tune/managed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096,
    GROWING_DIVISOR = 10,   /* a site with fewer enlargements in play grew only while loading */
    LEAK_SHARE_DIVISOR = 10 /* a size with less of its site's growth is not what leaks */
};

/* Growing memory must be touched once; the half is for the allocator's own overhead. */
static const double faults_per_fresh_page = 1.5;

/* One type's, in the play of all timed runs. */
typedef struct spending {
    double calls, worker_calls, ns, worker_ns, fault_ns;
} spending;

typedef struct findings {
    const pb_study *study;
    rp_tuned_scenario *scenario;
    spending *spent; /* by the study's types */
    spending all;
    const pb_model *model; /* that is being built */
    pb_managed_survey managed;
    double path_cpu_ns; /* in this run: of the threads that its frames waited for */
    bool told_spots[RP_BLIND_SPOT_COUNT];
    double timed_frames, frame_cpu_ns, all_cpu_ns;
} findings;

/* The study's number for the request's type, or SIZE_MAX if it has none there. */
static size_t studied_type(const pb_model *model, const size_t *studied, size_t request) {
    const bool has_type = model->requests[request].allocations > 0 &&
                          pb_type_of_request(model, request) != SC_NO_TYPE;
    return has_type ? studied[pb_type_of_request(model, request)] : SIZE_MAX;
}

/* A stack's time and its threads are known, and go to its sizes by their calls. */
static void add_times(findings *found, const pb_model *model, const size_t *studied) {
    for (size_t i = 0; i < model->request_count; i++) {
        const pb_request_use *request = &model->requests[i];
        if (request->play_allocations == 0 || studied_type(model, studied, i) == SIZE_MAX) {
            continue;
        }
        if (sc_role_is_reported(pb_site_of_request(model, i)->role)) {
            continue;
        }
        const pb_heap_use *stack = &model->stacks[request->stack].play;
        const double share = (double)request->play_allocations / (double)stack->allocations;
        spending *type = &found->spent[studied_type(model, studied, i)];
        type->calls += (double)request->play_allocations;
        type->worker_calls += share * (double)stack->worker_allocations;
        type->ns += share * (double)stack->allocator_ns;
        type->worker_ns += share * (double)stack->worker_ns;
    }
    found->all.ns += (double)model->play.allocator_ns;
    found->all.worker_ns += (double)model->play.worker_ns;
    found->timed_frames += model->phases.play_frames;
}

static void take_frame(void *context, const pb_frame *frame) {
    findings *found = context;
    pb_managed_take_frame(&found->managed, found->model, frame);
    if (frame->is_play) {
        found->path_cpu_ns += (double)frame->thread_usage[SC_THREAD_CPU_NS] -
                              (double)frame->thread_usage[SC_THREAD_RECORDER_NS];
    }
}

/* A frame's processor time is that of the threads that it waits for, or of a busier one. Threads
 * that never allocate, such as a software renderer's, are not measured one by one: they count as
 * one, which cannot outlast the frame. */
static void add_processor_time(findings *found, const pb_model *model) {
    const double all_ns =
        (double)model->process_usage[SC_PROCESS_CPU_NS] - (double)model->recorder_ns;
    double busiest_ns = found->path_cpu_ns;
    double unmeasured_ns = all_ns;
    for (size_t i = 0; i < model->thread_count; i++) {
        busiest_ns = fmax(busiest_ns, (double)model->threads[i].game_cpu_ns);
        unmeasured_ns -= (double)model->threads[i].game_cpu_ns;
    }
    found->frame_cpu_ns += fmax(busiest_ns, fmin(unmeasured_ns, (double)model->play_frame_ns));
    found->all_cpu_ns += fmax(all_ns, busiest_ns);
}

/* The faults that growing memory does not explain, as far as malloc could have caused them. They go
 * to the types that asked for the memory again. */
static void add_faults(findings *found, const pb_model *model, const size_t *studied,
                       const pb_growth_survey *growth) {
    const double retaken_bytes = (double)growth->retaken_bytes;
    const double needed = faults_per_fresh_page * (double)model->peak_rise_bytes / PAGE_BYTES;
    const double faults = (double)model->process_usage[SC_PROCESS_MINOR_FAULTS];
    const double needless = fmin(fmax(faults - needed, 0), retaken_bytes / PAGE_BYTES);
    const double needless_ns = needless * (double)model->facts->fault_ns;
    found->scenario->advice.needless_faults += needless;
    found->scenario->fault_us += needless_ns / 1e3;
    for (size_t i = 0; i < model->request_count; i++) {
        if (growth->retaken_by_request[i] > 0 && studied_type(model, studied, i) != SIZE_MAX) {
            found->spent[studied_type(model, studied, i)].fault_ns +=
                needless_ns * (double)growth->retaken_by_request[i] / retaken_bytes;
        }
    }
}

/* Of several runs, the one with the most calls speaks for a site. */
static void add_reserves(findings *found, const pb_model *model, const size_t *studied,
                         const pb_growth_survey *growth) {
    for (size_t i = 0; i < model->request_count; i++) {
        if (studied_type(model, studied, i) == SIZE_MAX) {
            continue;
        }
        const rp_reserve *reserve = &growth->reserves[pb_site_of_request(model, i) - model->sites];
        rp_tuned_type *type = &found->scenario->types[studied_type(model, studied, i)];
        if (reserve->calls > type->reserve.calls) {
            type->reserve = *reserve;
            type->growing_buffer = reserve->enlargements * GROWING_DIVISOR >= reserve->calls;
        }
        if (reserve->calls == type->reserve.calls) {
            type->reserve.type_calls += model->requests[i].play_allocations;
            type->reserve.type_ended_calls += growth->ended_calls[i];
        }
    }
}

/* Of several runs, the first that has a kind of blind spot speaks for all. */
static void add_blind_spots(findings *found, const pb_model *model, const char *label) {
    rp_game_advice *advice = &found->scenario->advice;
    const rp_coverage coverage = pb_coverage_of(model);
    advice->has_unseen_heap |= !rp_saw_the_heap(&coverage);
    for (rp_blind_spot spot = 0; spot < RP_BLIND_SPOT_COUNT; spot++) {
        if (!coverage.spots[spot] || found->told_spots[spot]) {
            continue;
        }
        found->told_spots[spot] = true;
        char *text = rp_describe_blind_spot(&coverage, spot);
        SC_APPEND(advice->blind_spots, advice->blind_spot_count) =
            found->study->run_count > 1 ? sc_format("%s: %s", label, text) : sc_copy_text(text);
        free(text);
    }
}

static bool add_game(findings *found, const pb_model *model, const size_t *studied,
                     sc_error *error) {
    pb_growth_survey growth;
    const bool played = pb_survey_growth(model, &growth, error);
    add_reserves(found, model, studied, &growth);
    if (model->facts->timed && !model->facts->coverage.is_sizing_run) {
        add_times(found, model, studied);
        add_processor_time(found, model);
        add_faults(found, model, studied, &growth);
        found->scenario->advice.was_machine_busy |= pb_core_wait_share(model) > 0;
    }
    free(growth.ended_calls);
    free(growth.reserves);
    free(growth.retaken_by_request);
    return played;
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
                          .live_bytes = (uint64_t)site->at_end.bytes,
                          .is_freed_at_end = pb_is_freed_at_end(model, site)};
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
        if (studied[t] != SIZE_MAX && suspects[t].site != NULL && has_part_in_leak(&suspects[t])) {
            rp_tuned_type *type = &found->scenario->types[studied[t]];
            type->usage.leaks = type->call_site;
        }
    }
    free(suspects);
}

static bool is_same_type(const sc_type *a, const sc_type *b) {
    return a->size == b->size && strcmp(a->site, b->site) == 0;
}

/* Where the workload's type is among those of its whole recording. --type changes their order. */
static uint32_t index_in_whole(const pb_workload *workload, uint32_t index) {
    if (workload->whole == NULL) {
        return index;
    }
    const sc_type *wanted = &workload->outline->types[index];
    const sc_outline *whole = sc_stream_outline(workload->whole);
    uint32_t place = index;
    for (uint32_t t = 0; t < whole->type_count && !is_same_type(&whole->types[place], wanted);
         t++) {
        place = t;
    }
    return place;
}

/* The study's number for each of the model's types, or SIZE_MAX. The caller frees them. */
static size_t *studied_types(const pb_study *study, size_t run, const pb_model *model) {
    const uint32_t count = sc_stream_outline(model->stream)->type_count;
    size_t *studied = sc_alloc(count, sizeof *studied);
    for (uint32_t t = 0; t < count; t++) {
        studied[t] = SIZE_MAX;
    }
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[run];
        if (index != PB_ABSENT) {
            studied[index_in_whole(&study->runs[run].workload, index)] = t;
        }
    }
    return studied;
}

static bool build_model(findings *found, const pb_playthrough *run, pb_model *model,
                        sc_error *error) {
    const pb_workload *workload = &run->workload;
    const pb_frame_watcher watcher = {.context = found, .take_frame = take_frame};
    found->path_cpu_ns = 0;
    found->model = model;
    if (workload->whole == NULL) {
        return pb_model_build(workload->stream, run->phases, &watcher, model, error);
    }
    const pb_phases phases =
        pb_phases_between(workload->whole, workload->part_first, workload->part_end);
    return pb_model_build(workload->whole, phases, &watcher, model, error);
}

static bool add_run(findings *found, size_t r) {
    pb_model model;
    sc_error error;
    if (!build_model(found, &found->study->runs[r], &model, &error)) {
        pb_model_free(&model);
        return pb_error("%s", error.message);
    }
    size_t *studied = studied_types(found->study, r, &model);
    list_leaks(found->scenario, &model);
    mark_leaking_types(found, &model, studied);
    pb_managed_take_run(&found->managed, &model, studied, found->scenario);
    bool played = true;
    if (model.game != NULL) {
        add_blind_spots(found, &model, found->study->runs[r].label);
        played = add_game(found, &model, studied, &error);
    }
    free(studied);
    pb_model_free(&model);
    return played || pb_error("%s", error.message);
}

static int fastest_first(const void *left, const void *right) {
    const rp_leak *a = left;
    const rp_leak *b = right;
    return pb_then(pb_most_first(a->bytes_per_frame, b->bytes_per_frame),
                   strcmp(a->label, b->label));
}

/* Two clocks measure a time and its whole, so on a game that does little else they may cross. */
static double share_of(double us, double whole_us) {
    return whole_us > 0 && !isnan(us) ? fmin(us / whole_us, 1) : NAN;
}

rp_game_time pb_game_time(const rp_tuned_scenario *scenario, double us, double worker_us) {
    const double of_all = share_of(us, scenario->all_cpu_us);
    const double of_frame = share_of(us - worker_us, scenario->frame_cpu_us);
    const bool is_of_all =
        scenario->sliced || isnan(of_frame) || (of_all > of_frame && worker_us > us / 2);
    return (rp_game_time){us, worker_us, is_of_all ? of_all : of_frame,
                          is_of_all && !isnan(of_all)};
}

static void conclude(const findings *found) {
    rp_tuned_scenario *scenario = found->scenario;
    const double frames = found->timed_frames > 0 ? found->timed_frames : NAN;
    scenario->advice.needless_faults /= frames;
    scenario->fault_us /= frames;
    scenario->frame_cpu_us = found->frame_cpu_ns / 1e3 / frames;
    scenario->all_cpu_us = found->all_cpu_ns / 1e3 / frames;
    scenario->advice.allocator =
        pb_game_time(scenario, found->all.ns / 1e3 / frames, found->all.worker_ns / 1e3 / frames);
    for (size_t t = 0; t < scenario->type_count; t++) {
        const spending *spent = &found->spent[t];
        rp_usage *usage = &scenario->types[t].usage;
        usage->game_us = spent->calls > 0 ? spent->ns / 1e3 / frames : NAN;
        usage->fault_us = spent->calls > 0 ? spent->fault_ns / 1e3 / frames : 0;
        usage->worker_us = spent->calls > 0 ? spent->worker_ns / 1e3 / frames : 0;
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
    pb_managed_conclude(&found.managed, scenario);
    free(found.spent);
    return played;
}
