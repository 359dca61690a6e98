#include "tune/analysis.h"

#include "tune/budget.h"
#include "tune/busy_frames.h"
#include "tune/lines.h"
#include "tune/sizing.h"
#include "tune/usage.h"
#include "tune/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TYPE_NOTES = 8 /* of one kind */
};

/* A type whose verdict needs a timing. */
typedef struct open_question {
    const pb_game_type *source;
    rp_tuned_type *type;
    pb_notable_runs runs;
} open_question;

static bool has_line(const rp_lines *lines, const char *line) {
    for (size_t i = 0; i < lines->count; i++) {
        if (strcmp(lines->items[i], line) == 0) {
            return true;
        }
    }
    return false;
}

static void describe_runs(const pb_game *game, rp_tuned_scenario *scenario) {
    double seconds = 0;
    for (size_t r = 0; r < game->run_count; r++) {
        const pb_playthrough *run = &game->runs[r];
        pb_lines_add(&scenario->runs, pb_copy_text(run->label));
        scenario->play_frames += pb_play_frames(run);
        scenario->loading_frames += run->trace.frame_count - pb_play_frames(run);
        seconds += pb_play_frames(run) * run->trace.frame_seconds;
        for (uint32_t i = 0; i < run->trace.note_count; i++) {
            if (!has_line(&scenario->notes, run->trace.notes[i])) {
                pb_lines_add(&scenario->notes, pb_copy_text(run->trace.notes[i]));
            }
        }
    }
    scenario->frame_seconds = scenario->play_frames > 0 ? seconds / (double)scenario->play_frames
                                                        : game->runs[0].trace.frame_seconds;
}

static rp_tuned_type blank_type(const pb_game_type *source) {
    const sc_type *merged = &source->merged;
    return (rp_tuned_type){.name = pb_copy_text(merged->name),
                           .site = merged->site != NULL ? pb_copy_text(merged->site) : NULL,
                           .size = merged->size,
                           .call_site = merged->origin == SC_ORIGIN_CALL_SITE,
                           .growing_buffer = (merged->traits & SC_TRAIT_GROWING_BUFFER) != 0,
                           .lower_bound = source->lower_bound,
                           .stated_cost_ns = merged->cost_ns,
                           .saved_us = {NAN, NAN, NAN},
                           .saved_over_best_us = {NAN, NAN, NAN},
                           .dense_saved_us = NAN};
}

/* Gives true if the verdict is still open. */
static bool study(const pb_game *game, const pb_tune_settings *settings, double frame_seconds,
                  open_question *question) {
    const pb_game_type *source = question->source;
    rp_tuned_type *type = question->type;
    *type = blank_type(source);
    type->usage = pb_usage_of(game, source, &question->runs);
    pb_plan_pool(type, source->demand, source->merged.cap,
                 source->initial_factor > 0 ? source->initial_factor : settings->initial_factor,
                 source->max_factor > 0 ? source->max_factor : settings->max_factor);
    const pb_candidates candidates = pb_candidates_for(&source->merged, &type->usage);
    type->strategy = candidates.items[0].strategy;
    type->adaptive_allowed = candidates.single_pool;
    return !pb_judge_usage(type, source->merged.origin, frame_seconds);
}

static void note_oddities(const pb_game *game, rp_tuned_scenario *scenario) {
    size_t resized = 0;
    size_t lopsided = 0;
    bool serial_threads = false;
    for (size_t t = 0; t < game->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const rp_usage *usage = &type->usage;
        serial_threads |= type->verdict != RP_VERDICT_DONT_POOL && type->plan.max_live == 0 &&
                          type->plan.demand == usage->peak_live &&
                          (game->types[t].merged.traits & SC_TRAIT_CROSSES_THREADS) != 0;
        if (game->types[t].sizes_differ && resized++ < MOST_TYPE_NOTES) {
            pb_lines_add(&scenario->notes,
                         pb_format("The runs differ on the size of %s; the largest, %u bytes, is "
                                   "used.",
                                   type->name, (unsigned)type->size));
        }
        if (type->verdict != RP_VERDICT_DONT_POOL &&
            usage->steady_per_second < usage->spawns_per_second / 2 &&
            lopsided++ < MOST_TYPE_NOTES) {
            pb_lines_add(
                &scenario->warnings,
                pb_format("Most spawns of %s come in bursts such as the one at frame %lld. "
                          "If that is loading, its saving is overstated: select play with "
                          "--frames.",
                          type->name, (long long)usage->busiest_frame));
        }
    }
    if (serial_threads) {
        pb_lines_add(&scenario->notes,
                     pb_copy_text("The events were replayed on one thread. On real threads a "
                                  "concurrent pool keeps idle objects in each thread's cache, so "
                                  "it may miss a few times before it settles."));
    }
}

static int by_spawns(const rp_tuned_type *a, const rp_tuned_type *b) {
    if (a->usage.play_spawns != b->usage.play_spawns) {
        return a->usage.play_spawns > b->usage.play_spawns ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static int busiest_first(const void *left, const void *right) {
    return by_spawns(((const open_question *)left)->type, ((const open_question *)right)->type);
}

/* Sorts the questions, busiest first, and settles the minor ones. Gives how many are left. */
static size_t keep_major(open_question *questions, size_t count) {
    qsort(questions, count, sizeof *questions, busiest_first);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!pb_judge_minor_site(questions[i].type, questions[0].type->usage.spawns_per_frame)) {
            questions[kept++] = questions[i];
        }
    }
    return kept;
}

pb_trials pb_analyse(const pb_game *game, const pb_tune_settings *settings,
                     rp_tuned_scenario *scenario) {
    describe_runs(game, scenario);
    pb_find_busy_frames(game, scenario);
    scenario->types = pb_alloc(game->type_count + 1, sizeof *scenario->types);
    scenario->type_count = game->type_count;
    open_question *questions = pb_alloc(game->type_count + 1, sizeof *questions);
    size_t open = 0;
    for (size_t t = 0; t < game->type_count; t++) {
        questions[open] = (open_question){.source = &game->types[t], .type = &scenario->types[t]};
        open += study(game, settings, scenario->frame_seconds, &questions[open]);
    }
    open = keep_major(questions, open);
    note_oddities(game, scenario);

    scenario->budget_bytes = settings->budget_bytes;
    if (settings->budget_bytes > 0) {
        pb_divide_budget(scenario->types, scenario->type_count, settings->budget_bytes);
    }
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (scenario->types[t].verdict != RP_VERDICT_DONT_POOL) {
            pb_plan_curve(&scenario->types[t]);
        }
    }

    pb_trials trials = {.count = open < settings->most_timed ? open : settings->most_timed};
    trials.items = pb_alloc(trials.count + 1, sizeof *trials.items);
    for (size_t i = 0; i < trials.count; i++) {
        const open_question *question = &questions[i];
        pb_trial_init(&trials.items[i], question->type, game, question->source, question->runs,
                      settings->quick);
    }
    free(questions);
    return trials;
}

static int by_rank(const void *left, const void *right) {
    const rp_tuned_type *a = left;
    const rp_tuned_type *b = right;
    if (a->verdict != b->verdict) {
        return a->verdict < b->verdict ? -1 : 1;
    }
    if (a->verdict == RP_VERDICT_POOL && a->saved_us.value != b->saved_us.value) {
        return a->saved_us.value > b->saved_us.value ? -1 : 1;
    }
    return by_spawns(a, b);
}

void pb_rank_types(rp_tuned_scenario *scenario) {
    qsort(scenario->types, scenario->type_count, sizeof *scenario->types, by_rank);
}
