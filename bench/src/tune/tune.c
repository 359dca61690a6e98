#include "tune/tune.h"

#include "sizing/tuning_file.h"
#include "system/message.h"
#include "system/output.h"
#include "tune/keep.h"
#include "tune/steps.h"
#include "tune/timing.h"
#include "tune/validation.h"
#include "tune/verdict.h"

#include <reports/text.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What a scenario needs until it has been timed. */
typedef struct subject {
    pb_trials trials;
    const char *simulation; /* the operand that further seeds come from; NULL for logs */
    uint64_t next_seed;
    uint64_t *hashes; /* of its runs */
} subject;

typedef struct job {
    const pb_tune_request *request;
    rp_tuning tuning;
    subject *subjects;      /* one for each scenario */
    rp_tuning_file earlier; /* whose pools are kept */
} job;

static bool is_name_taken(const rp_tuning *tuning, const char *name) {
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        if (strcmp(tuning->scenarios[s].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static char *scenario_name(const rp_tuning *tuning, const pb_study *study, bool simulated) {
    const char *first = study->runs[0].workload.outline->name;
    char *base = simulated || study->run_count == 1 ? sc_copy_text(first)
                 : study->run_count == 2
                     ? sc_format("%s and %s", first, study->runs[1].workload.outline->name)
                     : sc_format("%s and %zu more", first, study->run_count - 1);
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
static bool add_scenario(job *own, pb_study *study, const char *simulation) {
    uint64_t play_frames = 0;
    for (size_t r = 0; r < study->run_count; r++) {
        play_frames += pb_play_frames(&study->runs[r]);
    }
    if (play_frames == 0) {
        return pb_error("%s has only loading frames, and no play to tune for; --loading 0 takes "
                        "them as play",
                        study->runs[0].label);
    }
    for (size_t r = 0; r < study->run_count; r++) {
        pb_tuning_file_name_sites(&own->earlier, study->runs[r].workload.outline);
    }
    pb_study_match_types(study);
    pb_declarations_apply(own->request->declarations, study);
    warn_of_strangers(study);

    rp_tuning *tuning = &own->tuning;
    size_t count = tuning->scenario_count;
    char *name = scenario_name(tuning, study, simulation != NULL);
    rp_tuned_scenario *scenario = &SC_APPEND(tuning->scenarios, tuning->scenario_count);
    subject *made = &SC_APPEND(own->subjects, count);
    *scenario = (rp_tuned_scenario){.name = name};
    *made = (subject){.simulation = simulation,
                      .next_seed = own->request->workload.simulation.seed + own->request->seeds,
                      .hashes = sc_alloc(study->run_count, sizeof(uint64_t))};
    for (size_t r = 0; r < study->run_count; r++) {
        made->hashes[r] = study->runs[r].hash;
    }
    return pb_analyse(study, &own->request->settings, scenario, &made->trials);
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
static bool load_seed(const char *workload, const job *own, uint64_t seed, pb_workload *opened) {
    if (strcmp(workload, "-") == 0) {
        return pb_error("standard input can be read only once, so it gives only one seed");
    }
    pb_workload_request seeded = own->request->workload;
    seeded.simulation.seed = seed;
    seeded.shows_notes = true;
    return pb_workload_open(workload, &seeded, opened);
}

/* A log joins `logs`, unless each is to stand alone. */
static bool add_workload(job *own, const char *workload, pb_study *logs) {
    pb_workload opened;
    if (!pb_workload_open(workload, &own->request->workload, &opened)) {
        return false;
    }
    const bool simulated = opened.simulated;
    if (!simulated && (own->request->seeds > 1 || own->request->validation_seeds > 0)) {
        pb_warning("%s: its events are fixed, so it has no further seeds", workload);
    }
    if (!simulated && !own->request->separate) {
        add_run(logs, workload, &opened);
        return true;
    }
    const uint64_t first_seed = own->request->workload.simulation.seed;
    pb_study study = {0};
    add_run(&study, simulated ? label_of(first_seed).text : workload, &opened);
    bool loaded = true;
    for (uint64_t i = 1; loaded && simulated && i < own->request->seeds; i++) {
        loaded = load_seed(workload, own, first_seed + i, &opened);
        if (loaded) {
            add_run(&study, label_of(first_seed + i).text, &opened);
        }
    }
    loaded = loaded && add_scenario(own, &study, simulated ? workload : NULL);
    pb_study_destroy(&study);
    return loaded;
}

/* Closes the workload. */
static bool validate(job *own, size_t index, const char *label, pb_workload *workload) {
    rp_tuned_scenario *scenario = &own->tuning.scenarios[index];
    const uint64_t hash = sc_stream_hash(workload->stream);
    for (size_t r = 0; r < scenario->runs.count; r++) {
        if (own->subjects[index].hashes[r] == hash) {
            pb_warning("%s has the same events as %s, so validating on it proves nothing", label,
                       scenario->runs.items[r]);
        }
    }
    const bool played = pb_validate(scenario, label, workload);
    pb_workload_close(workload);
    return played;
}

static bool validate_next_seed(job *own, size_t index) {
    const uint64_t seed = own->subjects[index].next_seed++;
    pb_workload opened = {0};
    return load_seed(own->subjects[index].simulation, own, seed, &opened) &&
           validate(own, index, label_of(seed).text, &opened);
}

/* A further workload belongs to the scenario that has the most of its types. */
static bool validate_workload(job *own, const char *workload) {
    const rp_tuning *tuning = &own->tuning;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const char *simulation = own->subjects[s].simulation;
        if (simulation != NULL && strcmp(simulation, workload) == 0) {
            return validate_next_seed(own, s);
        }
    }
    pb_workload opened;
    if (!pb_workload_open(workload, &own->request->workload, &opened)) {
        return false;
    }
    size_t best = 0;
    size_t most_shared = 0;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const size_t shared = pb_shared_types(&tuning->scenarios[s], opened.outline);
        best = shared > most_shared ? s : best;
        most_shared = shared > most_shared ? shared : most_shared;
    }
    if (most_shared == 0) {
        pb_workload_close(&opened);
        return pb_error("--validate %s: none of its types is among the tuned ones", workload);
    }
    return validate(own, best, workload, &opened);
}

static bool validate_all(job *own) {
    bool loaded = true;
    for (size_t s = 0; s < own->tuning.scenario_count; s++) {
        const uint64_t seeds =
            own->subjects[s].simulation != NULL ? own->request->validation_seeds : 0;
        for (uint64_t i = 0; loaded && i < seeds; i++) {
            loaded = validate_next_seed(own, s);
        }
    }
    for (size_t i = 0; loaded && i < own->request->validations.count; i++) {
        loaded = validate_workload(own, own->request->validations.items[i]);
    }
    return loaded;
}

static bool load(job *own) {
    const pb_words workloads = own->request->workloads;
    pb_study logs = {0};
    const char *kept = own->request->kept_path;
    bool loaded = kept == NULL || pb_tuning_file_read(kept, &own->earlier);
    for (size_t i = 0; loaded && i < pb_workload_count(workloads); i++) {
        loaded = add_workload(own, pb_workload_name(workloads, i), &logs);
    }
    loaded = loaded && (logs.run_count == 0 || add_scenario(own, &logs, NULL));
    pb_study_destroy(&logs);
    return loaded && validate_all(own);
}

static bool time_and_rank(job *own) {
    double work = 0;
    for (size_t s = 0; s < own->tuning.scenario_count; s++) {
        work += pb_trials_work(&own->subjects[s].trials);
    }
    pb_progress progress;
    pb_progress_start(&progress, work);
    bool measured = true;
    for (size_t s = 0; measured && s < own->tuning.scenario_count; s++) {
        rp_tuned_scenario *scenario = &own->tuning.scenarios[s];
        pb_trials *trials = &own->subjects[s].trials;
        if (trials->count > 0) {
            pb_progress_label(&progress, scenario->name);
            measured = pb_run_trials(trials, &own->request->allocators, own->tuning.rounds,
                                     &progress, scenario);
        }
        pb_trials_destroy(trials);
        pb_keep_pools(&own->earlier, scenario);
        pb_rank_types(scenario);
        pb_choose_steps(scenario);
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

static bool report(job *own) {
    const char *folder = own->request->folder;
    if (!pb_output_prepare(folder) || !time_and_rank(own) ||
        !pb_output_finish(rp_write_tuning(&own->tuning, PB_DESTINATION(folder))) ||
        !rp_write_tuning_terminal(stdout, &own->tuning)) {
        return false;
    }
    fputs("\nWrote tuning.html, tuning.md, tuning.csv, pool_tuning.h and warm_hints.json in ",
          stdout);
    rp_write_text(stdout, RP_FORMAT_TERMINAL, folder);
    return fputc('\n', stdout) != EOF;
}

pb_exit pb_tune(const pb_tune_request *request) {
    job own = {request, .tuning = {.initial_factor = request->settings.initial_factor,
                                   .max_factor = request->settings.max_factor,
                                   .rounds = (uint32_t)request->rounds}};
    const pb_exit status = !load(&own)                               ? PB_EXIT_FAILED
                           : !all_types_exist(request->declarations) ? PB_EXIT_USAGE
                                                                     : pb_exit_of(report(&own));
    for (size_t s = 0; s < own.tuning.scenario_count; s++) {
        pb_trials_destroy(&own.subjects[s].trials);
        free(own.subjects[s].hashes);
    }
    free(own.subjects);
    rp_tuning_file_free(&own.earlier);
    rp_tuning_free(&own.tuning);
    return status;
}
