#include "race/race.h"

#include "game/executable.h"
#include "game/hyperfine.h"
#include "game/quoting.h"
#include "game/ship_line.h"
#include "race/advice.h"
#include "race/alone.h"
#include "race/conclusion.h"
#include "race/field.h"
#include "race/lineup.h"
#include "race/room.h"
#include "race/rounds.h"
#include "race/screening.h"
#include "sizing/tuning_file.h"
#include "system/available_memory.h"
#include "system/clock.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/output.h"

#include <sys/param.h>

enum {
    BEST_FEW = 3
};

/* A shorter run is mostly the start of a process. */
static const double short_seconds = 0.1;
static const double usual_confidence = 0.95;

typedef struct stage_rounds {
    size_t screening, deciding, final, alone;
    size_t most_final;
} stage_rounds;

typedef struct race_state {
    const pb_race_request *request;
    stage_rounds rounds;
    char *hyperfine; /* its version, or NULL */
    rp_tuning_file tuning;
    char *pools; /* the heap, warmed as the tuning file advises, or NULL */
    pb_field field;
    size_t leader; /* among the mallocs and settings; 0 for none */
    rp_race result;
} race_state;

static stage_rounds plan_rounds(const pb_race_request *request) {
    static const stage_rounds full = {.screening = 3, .deciding = 2, .final = 10, .alone = 4};
    static const stage_rounds quick = {.screening = 2, .deciding = 1, .final = 5, .alone = 3};
    stage_rounds rounds = request->quick ? quick : full;
    rounds.most_final = PB_MOST_ROUNDS_FACTOR * rounds.final;
    if (request->rounds != 0) {
        rounds.final = request->rounds;
        rounds.most_final = request->rounds;
        rounds.alone = MIN(rounds.alone, rounds.final);
    }
    return rounds;
}

static bool check_inputs(race_state *race) {
    const pb_race_request *request = race->request;
    if (!pb_command_runs(request->command[0])) {
        return false;
    }
    if (request->rival != NULL && !pb_command_runs(request->rival[0])) {
        return false;
    }
    if (request->tuning_path != NULL) {
        if (!pb_tuning_file_read_advice(request->tuning_path, &race->tuning)) {
            return false;
        }
        race->pools = pb_advised_pools(&race->tuning);
    }
    return pb_output_prepare(request->folder);
}

/* As a rule. */
static size_t count_finalists(const race_state *race, bool with_leader) {
    size_t count = 2; /* the baseline and the control */
    if (with_leader) {
        count += 2; /* with its plain malloc */
    }
    if (race->request->rival != NULL) {
        count++;
    }
    if (race->pools != NULL) {
        count++;
    }
    return count;
}

/* Tells the progress bar how many runs of the game are still to come. */
static void expect_runs(race_state *race, size_t before_final, bool with_leader) {
    size_t runs = before_final + count_finalists(race, with_leader) * race->rounds.final;
    if (with_leader) {
        runs += 2 * race->rounds.alone;
    }
    if (race->request->rival != NULL) {
        runs += 2 * race->rounds.alone;
    }
    race->field.progress.total = race->field.progress.done + (double)runs;
}

static bool enter_mallocs(race_state *race) {
    const pb_lineup lineup = pb_line_up(race->request);
    const size_t count = lineup.count;
    const size_t choosing_runs = count * race->rounds.screening + BEST_FEW * race->rounds.deciding;
    expect_runs(race, count > 2 ? count + choosing_runs : count, count > 1);
    pb_progress_label(&race->field.progress, "each entrant alone");
    return pb_enter_lineup(&race->field, race->request, lineup);
}

static void fit_copies(race_state *race) {
    pb_field *field = &race->field;
    if (race->request->one_at_a_time || field->game.spin == RP_SPIN_THREADS) {
        field->at_once = 1;
        return;
    }
    const size_t finalists = count_finalists(race, field->count > 1);
    const size_t most = finalists > field->count ? finalists : field->count;
    const cpu_set_t cores = pb_process_cores(CPU_SETSIZE);
    const pb_room room = {pb_available_memory(), CPU_COUNT(&cores)};
    field->at_once = pb_copies_that_fit(room, &field->game, field->game.copy_bytes, most);
    if (field->at_once > 1 && field->game.isolation.real_files) {
        pb_notice("up to %zu copies of the game will run at once; if it holds a lock, a port or a "
                  "save file, stop now and add --one-at-a-time",
                  field->at_once);
    } else if (field->at_once == 1) {
        pb_notice("one copy runs at a time, which is noisier: there is no room for two");
    }
}

static bool choose_leader(race_state *race) {
    if (pb_count_running_mallocs(&race->field) > 1) {
        pb_progress_label(&race->field.progress, "all entrants");
        if (!pb_field_run(&race->field, race->rounds.screening, usual_confidence)) {
            return false;
        }
        pb_narrow(&race->field, BEST_FEW);
    }
    const size_t left = pb_count_running_mallocs(&race->field);
    if (left > 1) {
        expect_runs(race, (left + 1) * race->rounds.deciding, true);
        pb_progress_label(&race->field.progress, "the best few");
        if (!pb_field_run(&race->field, race->rounds.deciding, usual_confidence)) {
            return false;
        }
    }
    race->leader = pb_narrow(&race->field, 1);
    expect_runs(race, 0, race->leader != 0);
    return true;
}

static bool enter_pools(race_state *race) {
    pb_allocators *allocators = race->request->allocators;
    if (pb_allocators_add(allocators, race->pools, strlen(race->pools), true) != PB_ALLOCATOR_OK) {
        return false;
    }
    pb_launch launch = race->field.entrants[0].launch;
    launch.allocator = pb_allocators_named(allocators, race->pools);
    return pb_field_enter(&race->field, launch, sc_copy_text("pools over system"),
                          RP_ENTRANT_POOLS);
}

static bool enter_finalists(race_state *race) {
    const pb_race_request *request = race->request;
    if (race->pools != NULL && !enter_pools(race)) {
        return false;
    }
    if (request->rival != NULL) {
        const pb_launch launch = {.argv = request->rival,
                                  .allocator = &request->allocators->items[0],
                                  .any_malloc = true,
                                  .loading_frames = request->loading_frames};
        char *name = pb_quote_words(request->rival);
        if (!pb_field_enter(&race->field, launch, name, RP_ENTRANT_COMMAND)) {
            return false;
        }
    }
    pb_field_enter_control(&race->field);
    return true;
}

static void weigh_pools(race_state *race) {
    pb_field *field = &race->field;
    if (field->game.work == RP_WORK_ALLOCATION) {
        return; /* a clock ends each run, so none is shorter */
    }
    for (size_t i = 1; i < field->count; i++) {
        pb_race_entrant *pools = &field->entrants[i];
        if (pools->record.role != RP_ENTRANT_POOLS) {
            continue;
        }
        pb_weigh_pools(&pools->record, &field->entrants[0].record);
    }
}

static rp_loading_source loading_source(const race_state *race) {
    if (race->field.marks_loading) {
        return RP_LOADING_MARKED;
    }
    if (race->field.lacks_guess) {
        return RP_LOADING_UNKNOWN;
    }
    return race->request->has_loading ? RP_LOADING_GIVEN : RP_LOADING_GUESSED;
}

/* Replaces the result with the field as it stands, judged. */
static void gather_result(race_state *race, size_t rounds) {
    const pb_field *field = &race->field;
    const pb_game *game = &field->game;
    const pb_game *asked = &race->request->game;
    const bool clock_ended_it = game->seconds > 0 || game->frames != asked->frames;
    rp_race *result = &race->result;
    free(result->title);
    free(result->entrants);
    *result =
        (rp_race){.title = pb_shell_command(race->request->command),
                  .rounds = (uint32_t)rounds,
                  .too_short = game->work != RP_WORK_FRAME && game->run_seconds < short_seconds,
                  .least_gain = PB_LEAST_GAIN,
                  .budget_us = game->budget_us,
                  .limit_seconds = clock_ended_it ? asked->seconds : 0,
                  .loading_source = loading_source(race),
                  .work = game->work,
                  .by_cpu = true,
                  .paced = game->paced,
                  .spin = game->spin,
                  .backgrounded = game->backgrounded,
                  .at_once = field->at_once};
    weigh_pools(race);
    for (size_t i = 0; i < field->count; i++) {
        SC_APPEND(result->entrants, result->entrant_count) = field->entrants[i].record;
    }
    pb_judge_final(result);
}

/* For more rounds of those that are running, and of `joining` others, at the race's pace so far. */
static bool has_time_for(const race_state *race, size_t rounds, size_t joining) {
    const pb_field *field = &race->field;
    size_t count = joining;
    for (size_t i = 0; i < field->count; i++) {
        count += field->entrants[i].running;
    }
    const double spent_seconds = (double)(pb_now_ns() - field->progress.started_ns) * 1e-9;
    const double more_seconds = spent_seconds / field->progress.done * (double)(rounds * count);
    const double most_seconds = race->request->most_seconds;
    return most_seconds == 0 || spent_seconds + more_seconds <= most_seconds;
}

/* The rounds that chose the finalists would flatter them, so those do not count. */
static bool run_final(race_state *race) {
    const stage_rounds *rounds = &race->rounds;
    const double confidence =
        rounds->most_final > rounds->final ? PB_CONFIDENCE_OF_A_LOOK : usual_confidence;
    pb_field_forget_rounds(&race->field);
    pb_progress_label(&race->field.progress, "the final");
    for (size_t done = 0, more = rounds->final;; more = done) {
        if (!pb_field_run(&race->field, more, confidence)) {
            return false;
        }
        done += more;
        gather_result(race, done);
        if (!pb_final_should_go_on(&race->result, rounds->most_final) ||
            !has_time_for(race, done, 0)) {
            return true;
        }
        race->field.progress.total += (double)(done * count_finalists(race, race->leader != 0));
        pb_progress_label(&race->field.progress, "more rounds, since the final is close");
    }
}

static bool confirm_work(race_state *race) {
    while (race->result.fastest != NULL) {
        const size_t fastest = (size_t)(race->result.fastest - race->result.entrants);
        if (!pb_field_confirm_work(&race->field, fastest)) {
            return false;
        }
        if (!race->field.entrants[fastest].record.other_work) {
            break;
        }
        gather_result(race, race->result.rounds);
    }
    return true;
}

static bool decide(race_state *race) {
    if (!run_final(race)) {
        return false;
    }
    return confirm_work(race);
}

static void recall(pb_race_entrant *entrant) {
    if (entrant->record.stage == RP_STAGE_DROPPED) {
        entrant->record.stage = RP_STAGE_NONE;
        entrant->running = true;
    }
}

static bool give_runner_up_a_final(race_state *race) {
    const rp_entrant *runner_up = pb_runner_up(&race->result);
    if (runner_up == NULL) {
        return true;
    }
    const bool brings_plain = race->result.entrants[runner_up->plain].stage == RP_STAGE_DROPPED;
    if (!has_time_for(race, race->rounds.final, brings_plain ? 2 : 1)) {
        race->result.untried = runner_up;
        return true;
    }
    recall(&race->field.entrants[runner_up - race->result.entrants]);
    recall(&race->field.entrants[runner_up->plain]);
    expect_runs(race, race->rounds.final, true);
    return decide(race);
}

static bool is_timed_alone(const rp_race *result, const rp_entrant *entrant) {
    if (entrant->role != RP_ENTRANT_COMMAND) {
        return entrant == result->fastest;
    }
    return !entrant->failed && !entrant->other_work && result->work != RP_WORK_ALLOCATION;
}

static bool time_alone(race_state *race) {
    rp_race *result = &race->result;
    for (size_t i = 1; i < result->entrant_count; i++) {
        rp_entrant *entrant = &result->entrants[i];
        if (!is_timed_alone(result, entrant)) {
            continue;
        }
        pb_progress_label(&race->field.progress,
                          entrant == result->fastest ? "the winner alone" : "the builds alone");
        if (!pb_race_alone(&race->field, i, race->rounds.alone, &entrant->alone)) {
            return false;
        }
    }
    return true;
}

static bool measure(race_state *race) {
    if (!enter_mallocs(race)) {
        return false;
    }
    fit_copies(race);
    if (!choose_leader(race)) {
        return false;
    }
    if (!enter_finalists(race)) {
        return false;
    }
    if (!decide(race)) {
        return false;
    }
    if (!give_runner_up_a_final(race)) {
        return false;
    }
    return time_alone(race);
}

static bool publish(const race_state *race) {
    const char *folder = race->request->folder;
    rp_results facts = {0};
    pb_describe_run(race->request->allocators, &facts);
    const bool by_hyperfine = race->hyperfine != NULL && !pb_alone_is_by_play(&race->field.game);
    pb_add_fact(&facts.versions, "timer of the winner alone", "%s",
                by_hyperfine ? race->hyperfine : "poolbench");
    const bool written = rp_write_race(&race->result, &facts, PB_DESTINATION(folder));
    rp_results_free(&facts);
    if (!pb_output_finish(written)) {
        return false;
    }
    const pb_answer_taker answer = race->request->answer;
    if (answer.take != NULL) {
        return answer.take(answer.user, &race->result);
    }
    pb_notice("wrote race.html, race.md and race.csv in %s", folder);
    return rp_write_race_terminal(stdout, &race->result);
}

static bool prove_line(race_state *race) {
    rp_race *result = &race->result;
    if (result->advice != RP_ADVISE_FASTEST) {
        return true;
    }
    const pb_race_entrant *winner = &race->field.entrants[result->fastest - result->entrants];
    return pb_prove_ship_line(&winner->launch, &race->field.game, &result->line_doubt);
}

static bool run_race(race_state *race) {
    if (!check_inputs(race)) {
        return false;
    }
    race->hyperfine = pb_hyperfine_version();
    race->field.game.has_hyperfine = race->hyperfine != NULL;
    pb_progress_start(&race->field.progress, 1);
    const bool measured = measure(race);
    pb_progress_finish(&race->field.progress);
    if (!measured) {
        return false;
    }
    pb_conclude_race(&race->result);
    if (!prove_line(race)) {
        return false;
    }
    return publish(race);
}

bool pb_race(const pb_race_request *request) {
    race_state race = {.request = request,
                       .rounds = plan_rounds(request),
                       .field = {.game = request->game, .guesses_loading = !request->has_loading}};
    const bool answered = run_race(&race);
    free(race.result.line_doubt);
    free(race.result.title);
    free(race.result.entrants);
    free(race.pools);
    free(race.hyperfine);
    rp_tuning_file_free(&race.tuning);
    pb_field_free(&race.field);
    return answered;
}
