#include "tune/tune.h"

#include "sizing/plan.h"
#include "sizing/tuning_file.h"
#include "system/message.h"
#include "system/output.h"
#include "tune/answer.h"
#include "tune/keep.h"
#include "tune/managed.h"
#include "tune/timing.h"
#include "tune/validation.h"
#include "tune/verdict.h"

#include <reports/text.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What a scenario needs until it has been timed. */
typedef struct pending_scenario {
    pb_trials trials;
    const char *simulation; /* the operand that further seeds come from; NULL for logs */
    uint64_t next_seed;
    uint64_t *hashes; /* of its runs */
} pending_scenario;

typedef struct tune_job {
    const pb_tune_request *request;
    rp_tuning tuning;
    pending_scenario *pending; /* one for each scenario */
    rp_tuning_file earlier;    /* whose pools are kept */
} tune_job;

static bool is_name_taken(const rp_tuning *tuning, const char *name) {
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        if (strcmp(tuning->scenarios[s].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static char *name_of_runs(const pb_study *study, bool simulated) {
    const char *first = study->runs[0].workload.outline->name;
    if (simulated || study->run_count == 1) {
        return sc_copy_text(first);
    }
    if (study->run_count == 2) {
        return sc_format("%s and %s", first, study->runs[1].workload.outline->name);
    }
    return sc_format("%s and %zu more", first, study->run_count - 1);
}

static char *scenario_name(const rp_tuning *tuning, const pb_study *study, bool simulated) {
    char *base = name_of_runs(study, simulated);
    char *name = sc_copy_text(base);
    for (size_t number = 2; is_name_taken(tuning, name); number++) {
        free(name);
        name = sc_format("%s %zu", base, number);
    }
    free(base);
    return name;
}

static void warn_of_strangers(const pb_study *study) {
    for (size_t r = 1; r < study->run_count; r++) {
        bool related = false;
        for (size_t t = 0; t < study->type_count && !related; t++) {
            related =
                study->types[t].in_run[0] != PB_ABSENT && study->types[t].in_run[r] != PB_ABSENT;
        }
        if (!related) {
            pb_warning("%s and %s share no type, but are tuned as one game; --separate parts them",
                       study->runs[0].label, study->runs[r].label);
        }
    }
}

/* Makes a scenario of the study. `simulation` is NULL for logs. */
static bool add_scenario(tune_job *job, pb_study *study, const char *simulation) {
    uint64_t play_frames = 0;
    for (size_t r = 0; r < study->run_count; r++) {
        play_frames += study->runs[r].phases.play_frames;
    }
    if (play_frames == 0) {
        return pb_error("%s has only loading frames, and no play to tune for; --loading 0 takes "
                        "them as play",
                        study->runs[0].label);
    }
    for (size_t r = 0; r < study->run_count; r++) {
        pb_tuning_file_name_sites(&job->earlier, study->runs[r].workload.outline);
    }
    pb_study_match_types(study);
    pb_declarations_apply(job->request->declarations, study);
    warn_of_strangers(study);

    rp_tuning *tuning = &job->tuning;
    size_t count = tuning->scenario_count;
    char *name = scenario_name(tuning, study, simulation != NULL);
    rp_tuned_scenario *scenario = &SC_APPEND(tuning->scenarios, tuning->scenario_count);
    pending_scenario *made = &SC_APPEND(job->pending, count);
    *scenario = (rp_tuned_scenario){.name = name, .simulated = simulation != NULL};
    *made = (pending_scenario){.simulation = simulation,
                               .next_seed =
                                   job->request->workload.simulation.seed + job->request->seeds,
                               .hashes = sc_alloc(study->run_count, sizeof(uint64_t))};
    for (size_t r = 0; r < study->run_count; r++) {
        made->hashes[r] = study->runs[r].hash;
    }
    return pb_prepare_scenario(study, &job->request->settings, scenario, &made->trials);
}

static void add_run(pb_study *study, const char *label, pb_workload *workload) {
    const pb_playthrough *twin = pb_study_add_run(study, label, workload);
    if (twin != NULL) {
        pb_warning("%s has the same events as %s, and is counted once", label, twin->label);
    }
}

typedef struct seed_label {
    char text[32];
} seed_label;

static seed_label label_of(uint64_t seed) {
    seed_label label;
    snprintf(label.text, sizeof label.text, "seed %" PRIu64, seed);
    return label;
}

/* Its first seed has shown the notes already. */
static bool load_seed(const char *workload, const tune_job *job, uint64_t seed,
                      pb_workload *opened) {
    if (strcmp(workload, "-") == 0) {
        return pb_error("standard input can be read only once, so it gives only one seed");
    }
    pb_workload_request seeded = job->request->workload;
    seeded.simulation.seed = seed;
    seeded.shows_notes = true;
    return pb_workload_open(workload, &seeded, opened);
}

/* A log joins `logs`, unless each is to stand alone. */
static bool add_workload(tune_job *job, const char *workload, pb_study *logs) {
    pb_workload_request request = job->request->workload;
    request.shows_blind_spots = true;
    pb_workload opened;
    if (!pb_workload_open(workload, &request, &opened)) {
        return false;
    }
    const bool simulated = opened.simulated;
    if (!simulated && (job->request->seeds > 1 || job->request->validation_seeds > 0)) {
        pb_warning("%s: its events are fixed, so it has no further seeds", workload);
    }
    if (!simulated && !job->request->separate) {
        add_run(logs, workload, &opened);
        return true;
    }
    const uint64_t first_seed = job->request->workload.simulation.seed;
    pb_study study = {0};
    add_run(&study, simulated ? label_of(first_seed).text : workload, &opened);
    bool loaded = true;
    for (uint64_t i = 1; loaded && simulated && i < job->request->seeds; i++) {
        loaded = load_seed(workload, job, first_seed + i, &opened);
        if (loaded) {
            add_run(&study, label_of(first_seed + i).text, &opened);
        }
    }
    if (loaded) {
        loaded = add_scenario(job, &study, simulated ? workload : NULL);
    }
    pb_study_destroy(&study);
    return loaded;
}

/* Closes the workload. */
static bool validate(tune_job *job, size_t index, const char *label, pb_workload *workload) {
    rp_tuned_scenario *scenario = &job->tuning.scenarios[index];
    const uint64_t hash = sc_stream_hash(workload->stream);
    for (size_t r = 0; r < scenario->runs.count; r++) {
        if (job->pending[index].hashes[r] == hash) {
            pb_warning("%s has the same events as %s, so validating on it proves nothing", label,
                       scenario->runs.items[r]);
        }
    }
    const bool played = pb_validate(scenario, label, workload);
    pb_workload_close(workload);
    return played;
}

static bool validate_next_seed(tune_job *job, size_t index) {
    const uint64_t seed = job->pending[index].next_seed++;
    pb_workload opened = {0};
    if (!load_seed(job->pending[index].simulation, job, seed, &opened)) {
        return false;
    }
    return validate(job, index, label_of(seed).text, &opened);
}

/* A further workload belongs to the scenario that has the most of its types. */
static bool validate_workload(tune_job *job, const char *workload) {
    const rp_tuning *tuning = &job->tuning;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const char *simulation = job->pending[s].simulation;
        if (simulation != NULL && strcmp(simulation, workload) == 0) {
            return validate_next_seed(job, s);
        }
    }
    pb_workload opened;
    if (!pb_workload_open(workload, &job->request->workload, &opened)) {
        return false;
    }
    size_t best = 0;
    size_t most_shared = 0;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const size_t shared = pb_shared_types(&tuning->scenarios[s], opened.outline);
        if (shared > most_shared) {
            best = s;
            most_shared = shared;
        }
    }
    if (most_shared == 0) {
        pb_workload_close(&opened);
        return pb_error("--validate %s: none of its types is among the tuned ones", workload);
    }
    return validate(job, best, workload, &opened);
}

static bool validate_all(tune_job *job) {
    bool loaded = true;
    for (size_t s = 0; s < job->tuning.scenario_count; s++) {
        const uint64_t seeds =
            job->pending[s].simulation != NULL ? job->request->validation_seeds : 0;
        for (uint64_t i = 0; loaded && i < seeds; i++) {
            loaded = validate_next_seed(job, s);
        }
    }
    for (size_t i = 0; loaded && i < job->request->validations.count; i++) {
        loaded = validate_workload(job, job->request->validations.items[i]);
    }
    return loaded;
}

static bool add_workloads(tune_job *job) {
    const pb_words workloads = job->request->workloads;
    pb_study logs = {0};
    bool loaded = true;
    for (size_t i = 0; loaded && i < pb_workload_count(workloads); i++) {
        loaded = add_workload(job, pb_workload_name(workloads, i), &logs);
    }
    if (loaded && logs.run_count > 0) {
        loaded = add_scenario(job, &logs, NULL);
    }
    pb_study_destroy(&logs);
    return loaded;
}

static bool time_and_rank(tune_job *job) {
    double work = 0;
    for (size_t s = 0; s < job->tuning.scenario_count; s++) {
        work += pb_trials_work(&job->pending[s].trials);
    }
    pb_progress progress;
    pb_progress_start(&progress, work);
    bool measured = true;
    for (size_t s = 0; measured && s < job->tuning.scenario_count; s++) {
        rp_tuned_scenario *scenario = &job->tuning.scenarios[s];
        pb_trials *trials = &job->pending[s].trials;
        if (trials->count > 0) {
            pb_progress_label(&progress, scenario->name);
            measured = pb_run_trials(trials, &job->request->allocators, job->tuning.rounds,
                                     &progress, scenario);
        }
        pb_trials_destroy(trials);
        pb_managed_drop_unpooled(scenario);
        pb_rank_types(scenario);
        pb_decide_answer(scenario);
    }
    pb_progress_finish(&progress);
    return measured;
}

static bool all_types_exist(const pb_declarations *declarations) {
    const char *option = NULL;
    char *unmatched = pb_declarations_unmatched(declarations, &option);
    if (unmatched == NULL) {
        return true;
    }
    pb_error("--%s: no type matches '%s'; `poolbench info WORKLOAD` lists them", option, unmatched);
    free(unmatched);
    return false;
}

static bool report(tune_job *job) {
    const char *folder = job->request->folder;
    const bool written = rp_write_tuning(&job->tuning, PB_DESTINATION(folder));
    if (!pb_output_finish(written)) {
        return false;
    }
    const pb_answer_taker answer = job->request->answer;
    if (answer.take != NULL) {
        return answer.take(answer.user, &job->tuning);
    }
    if (!rp_write_tuning_terminal(stdout, &job->tuning)) {
        return false;
    }
    printf("\nWrote tuning.html, tuning.md, tuning.csv, %spool_tuning.h and warm_hints.json in ",
           rp_has_csharp_pools(&job->tuning) ? "PoolTuning.cs, " : "");
    rp_write_text(stdout, RP_FORMAT_TERMINAL, folder);
    return fputc('\n', stdout) != EOF;
}

static pb_exit tune(tune_job *job) {
    const pb_tune_request *request = job->request;
    if (request->kept_path != NULL &&
        !pb_tuning_file_read_to_update(request->kept_path, &job->earlier)) {
        return PB_EXIT_FAILED;
    }
    if (!add_workloads(job)) {
        return PB_EXIT_FAILED;
    }
    if (!validate_all(job)) {
        return PB_EXIT_FAILED;
    }
    if (!all_types_exist(request->declarations)) {
        return PB_EXIT_USAGE;
    }
    if (!pb_output_prepare(request->folder)) {
        return PB_EXIT_FAILED;
    }
    pb_keep_pools(&job->earlier, &job->tuning);
    if (!time_and_rank(job)) {
        return PB_EXIT_FAILED;
    }
    return pb_exit_of(report(job));
}

pb_tune_request pb_tune_defaults(bool quick) {
    return (pb_tune_request){.settings = {.initial_factor = PB_INITIAL_FACTOR,
                                          .max_factor = PB_MAX_FACTOR,
                                          .most_timed = quick ? 16 : 40,
                                          .quick = quick},
                             .seeds = 1,
                             .rounds = quick ? 5 : 12};
}

pb_exit pb_tune(const pb_tune_request *request) {
    tune_job job = {request, .tuning = {.initial_factor = request->settings.initial_factor,
                                        .max_factor = request->settings.max_factor,
                                        .rounds = (uint32_t)request->rounds}};
    const pb_exit status = tune(&job);
    for (size_t s = 0; s < job.tuning.scenario_count; s++) {
        pb_trials_destroy(&job.pending[s].trials);
        free(job.pending[s].hashes);
    }
    free(job.pending);
    rp_tuning_file_free(&job.earlier);
    rp_tuning_free(&job.tuning);
    return status;
}
