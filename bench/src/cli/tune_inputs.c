#include "cli/tune_inputs.h"

#include "system/memory.h"
#include "system/message.h"
#include "tune/validation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_name_taken(const rp_tuning *tuning, const char *name) {
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        if (strcmp(tuning->scenarios[s].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static char *scenario_name(const rp_tuning *tuning, const pb_game *game, bool simulated) {
    const char *first = game->runs[0].trace.name;
    char *base = simulated || game->run_count == 1 ? pb_copy_text(first)
                 : game->run_count == 2 ? pb_format("%s and %s", first, game->runs[1].trace.name)
                                        : pb_format("%s and %zu more", first, game->run_count - 1);
    char *name = pb_copy_text(base);
    for (size_t number = 2; is_name_taken(tuning, name); number++) {
        free(name);
        name = pb_format("%s %zu", base, number);
    }
    free(base);
    return name;
}

static void warn_of_strangers(const pb_game *game) {
    for (size_t r = 1; r < game->run_count; r++) {
        bool related = false;
        for (size_t t = 0; t < game->type_count && !related; t++) {
            related =
                game->types[t].in_run[0] != PB_ABSENT && game->types[t].in_run[r] != PB_ABSENT;
        }
        if (!related) {
            pb_warning("%s and %s share no type, but are tuned as one game; --separate parts them",
                       game->runs[0].label, game->runs[r].label);
        }
    }
}

/* Makes a scenario of the game. `simulation` is NULL for logs. */
static bool add_scenario(pb_tune_job *job, pb_tune_options *options, pb_game *game,
                         const char *simulation) {
    uint64_t play_frames = 0;
    for (size_t r = 0; r < game->run_count; r++) {
        play_frames += pb_play_frames(&game->runs[r]);
    }
    if (play_frames == 0) {
        return pb_error("%s has only loading frames, and no play to tune for; --loading 0 takes "
                        "them as play",
                        game->runs[0].label);
    }
    pb_game_match_types(game);
    pb_declarations_apply(&options->declarations, game);
    warn_of_strangers(game);

    rp_tuning *tuning = &job->tuning;
    const size_t at = tuning->scenario_count;
    char *name = scenario_name(tuning, game, simulation != NULL);
    tuning->scenarios = pb_resize(tuning->scenarios, at + 1, sizeof *tuning->scenarios);
    job->subjects = pb_resize(job->subjects, at + 1, sizeof *job->subjects);
    tuning->scenarios[at] = (rp_tuned_scenario){.name = name};
    job->subjects[at] =
        (pb_tune_subject){.trials = pb_analyse(game, &options->settings, &tuning->scenarios[at]),
                          .simulation = simulation,
                          .next_seed = options->workload.simulation.seed + options->seeds,
                          .hashes = pb_alloc(game->run_count, sizeof(uint64_t))};
    for (size_t r = 0; r < game->run_count; r++) {
        job->subjects[at].hashes[r] = sc_trace_hash(&game->runs[r].trace);
    }
    tuning->scenario_count++;
    return true;
}

static void add_run(pb_game *game, const char *label, sc_trace *trace) {
    const pb_playthrough *twin = pb_game_add_run(game, label, trace);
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
static bool load_seed(const char *workload, const pb_tune_options *options, uint64_t seed,
                      sc_trace *trace) {
    if (strcmp(workload, "-") == 0) {
        return pb_error("standard input can be read only once, so it gives only one seed");
    }
    pb_workload_request seeded = options->workload;
    seeded.simulation.seed = seed;
    seeded.shows_notes = true;
    return pb_workload_load(workload, &seeded, trace);
}

/* A log joins `logs`, unless each is to stand alone. */
static bool add_workload(pb_tune_job *job, pb_tune_options *options, const char *workload,
                         pb_game *logs) {
    sc_trace trace;
    bool simulated = false;
    if (!pb_workload_load_kind(workload, &options->workload, &trace, &simulated)) {
        return false;
    }
    if (!simulated && (options->seeds > 1 || options->validation_seeds > 0)) {
        pb_warning("%s: its events are fixed, so it has no further seeds", workload);
    }
    if (!simulated && !options->separate) {
        add_run(logs, workload, &trace);
        return true;
    }
    const uint64_t first_seed = options->workload.simulation.seed;
    pb_game game = {0};
    add_run(&game, simulated ? label_of(first_seed).text : workload, &trace);
    bool loaded = true;
    for (uint64_t i = 1; loaded && simulated && i < options->seeds; i++) {
        loaded = load_seed(workload, options, first_seed + i, &trace);
        if (loaded) {
            add_run(&game, label_of(first_seed + i).text, &trace);
        }
    }
    loaded = loaded && add_scenario(job, options, &game, simulated ? workload : NULL);
    pb_game_destroy(&game);
    return loaded;
}

/* Frees the trace. */
static void validate(pb_tune_job *job, size_t index, const char *label, sc_trace *trace) {
    rp_tuned_scenario *scenario = &job->tuning.scenarios[index];
    const uint64_t hash = sc_trace_hash(trace);
    for (size_t r = 0; r < scenario->runs.count; r++) {
        if (job->subjects[index].hashes[r] == hash) {
            pb_warning("%s has the same events as %s, so validating on it proves nothing", label,
                       scenario->runs.items[r]);
        }
    }
    pb_validate(scenario, label, trace);
    sc_trace_free(trace);
}

static bool validate_next_seed(pb_tune_job *job, const pb_tune_options *options, size_t index) {
    pb_tune_subject *subject = &job->subjects[index];
    const uint64_t seed = subject->next_seed++;
    sc_trace trace;
    if (!load_seed(subject->simulation, options, seed, &trace)) {
        return false;
    }
    validate(job, index, label_of(seed).text, &trace);
    return true;
}

/* A further workload belongs to the scenario that has the most of its types. */
static bool validate_workload(pb_tune_job *job, const pb_tune_options *options,
                              const char *workload) {
    const rp_tuning *tuning = &job->tuning;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const char *simulation = job->subjects[s].simulation;
        if (simulation != NULL && strcmp(simulation, workload) == 0) {
            return validate_next_seed(job, options, s);
        }
    }
    sc_trace trace;
    if (!pb_workload_load(workload, &options->workload, &trace)) {
        return false;
    }
    size_t best = 0;
    size_t most_shared = 0;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const size_t shared = pb_shared_types(&tuning->scenarios[s], &trace);
        best = shared > most_shared ? s : best;
        most_shared = shared > most_shared ? shared : most_shared;
    }
    if (most_shared == 0) {
        sc_trace_free(&trace);
        return pb_error("--validate %s: none of its types is among the tuned ones", workload);
    }
    validate(job, best, workload, &trace);
    return true;
}

static bool validate_all(pb_tune_job *job, const pb_args *args, const pb_tune_options *options) {
    bool loaded = true;
    for (size_t s = 0; s < job->tuning.scenario_count; s++) {
        const uint64_t seeds = job->subjects[s].simulation != NULL ? options->validation_seeds : 0;
        for (uint64_t i = 0; loaded && i < seeds; i++) {
            loaded = validate_next_seed(job, options, s);
        }
    }
    for (size_t i = 0; loaded && i < args->option_count; i++) {
        if (strcmp(args->options[i].name, "validate") == 0) {
            loaded = validate_workload(job, options, args->options[i].value);
        }
    }
    return loaded;
}

bool pb_tune_job_load(pb_tune_job *job, const pb_args *args, pb_tune_options *options) {
    job->tuning.initial_factor = options->settings.initial_factor;
    job->tuning.max_factor = options->settings.max_factor;
    job->tuning.rounds = options->rounds;
    const size_t count = args->operand_count > 0 ? args->operand_count : sc_genre_count();
    pb_game logs = {0};
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++) {
        const char *workload = args->operand_count > 0 ? args->operands[i] : sc_genre_at(i)->name;
        loaded = add_workload(job, options, workload, &logs);
    }
    loaded = loaded && (logs.run_count == 0 || add_scenario(job, options, &logs, NULL));
    pb_game_destroy(&logs);
    return loaded && validate_all(job, args, options);
}

void pb_tune_job_destroy(pb_tune_job *job) {
    for (size_t s = 0; s < job->tuning.scenario_count; s++) {
        pb_trials_destroy(&job->subjects[s].trials);
        free(job->subjects[s].hashes);
    }
    free(job->subjects);
    rp_tuning_free(&job->tuning);
}
