/* The verdict in words: whether to pool, what decided it, and how far to trust the run. */
#include "render/sentence.h"
#include "run/parts.h"

#include <math.h>

static const char *const measure_names[RP_MEASURE_COUNT] = {
    [RP_MEASURE_CALLS] = "gets and returns of a frame",
    [RP_MEASURE_FRAME] = "mean frame",
    [RP_MEASURE_WORST_FRAME] = "worst frame",
    [RP_MEASURE_MEMORY] = "peak memory"};

static const char *const effect_names[] = {[RP_EFFECT_UNMEASURED] = "not measured",
                                           [RP_EFFECT_NEGLIGIBLE] = "negligible",
                                           [RP_EFFECT_GAIN] = "a gain",
                                           [RP_EFFECT_LOSS] = "a loss",
                                           [RP_EFFECT_MATCHED] = "no gain over this malloc",
                                           [RP_EFFECT_UNDONE] = "no gain in whole frames",
                                           [RP_EFFECT_MAY_GAIN] = "perhaps a gain",
                                           [RP_EFFECT_MAY_LOSE] = "perhaps a loss"};

static rp_number amount_text(const rp_summary *summary, const rp_figures *figures,
                             rp_measure measure) {
    const double amount = rp_amount_of(summary, figures, measure);
    return measure == RP_MEASURE_MEMORY ? rp_bytes(amount) : rp_duration(amount);
}

/* Lists the measures in which the pool has this effect, after `opening`. */
static void say_effects(rp_sentence *words, const rp_summary *summary, const rp_figures *pool,
                        rp_effect effect, const char *opening) {
    for (rp_measure measure = 0; measure < RP_MEASURE_COUNT; measure++) {
        const rp_weighing weighing = pool->weighings[measure];
        if (weighing.effect == effect) {
            rp_say(words, "%s %s%s (%s, against %s on %s)", opening,
                   measure == RP_MEASURE_MEMORY ? "" : "the ", measure_names[measure],
                   amount_text(summary, pool, measure).text,
                   amount_text(summary, weighing.rival, measure).text,
                   weighing.rival->entrant->allocator);
            opening = " and";
        }
    }
}

static void say_mean_frame(rp_sentence *words, const rp_summary *summary, const rp_figures *pool) {
    const rp_gain gain = pool->over_best_malloc;
    const double frame_ns = summary->scenario->frame_seconds * 1e9;
    const char *best_malloc = summary->best_malloc->entrant->allocator;
    if (pool->weighings[RP_MEASURE_FRAME].effect != RP_EFFECT_NEGLIGIBLE) {
        return;
    }
    if (gain.outcome == RP_OUTCOME_NO_DIFFERENCE) {
        rp_say(words, " Against %s, its mean frame shows no difference.", best_malloc);
        return;
    }
    const double size_ns = fabs(gain.saved_ns.value);
    rp_say(words, " Against %s it %s %s µs a frame, a negligible %s of %s.", best_malloc,
           gain.saved_ns.value > 0 ? "saves" : "loses", rp_microseconds(size_ns).text,
           rp_percent(size_ns / frame_ns).text, rp_duration(frame_ns).text);
}

static void say_finding(rp_sentence *words, const rp_summary *summary, const rp_figures *pool) {
    switch (pool->finding) {
    case RP_FINDING_POOL_WINS:
    case RP_FINDING_TRADE_OFF:
        rp_say(words, "%s: %s",
               pool->finding == RP_FINDING_POOL_WINS ? "Pooling wins" : "A trade-off", pool->label);
        say_effects(words, summary, pool, RP_EFFECT_GAIN, " gains in");
        say_effects(words, summary, pool, RP_EFFECT_LOSS, ", but loses in");
        say_effects(words, summary, pool, RP_EFFECT_MAY_LOSE, ", and may lose in");
        rp_say(words, ".");
        break;
    case RP_FINDING_MALLOC_WINS:
        rp_say(words, "malloc wins: even the best pool, %s,", pool->label);
        say_effects(words, summary, pool, RP_EFFECT_LOSS, " loses in");
        rp_say(words, ".");
        break;
    case RP_FINDING_CANNOT_TELL:
        rp_say(words, "Cannot tell, because the rounds leave it open whether %s", pool->label);
        say_effects(words, summary, pool, RP_EFFECT_MAY_GAIN, " gains in");
        say_effects(words, summary, pool, RP_EFFECT_LOSS, ". It loses in");
        rp_say(words, ". More --rounds may tell.");
        break;
    default:
        rp_say(words, "%s. The best pool is %s",
               summary->best_tuned_pool != NULL
                   ? "A tie at the pools' starting sizes"
                   : "A tie: no pool gains enough over malloc to matter",
               pool->label);
        say_effects(words, summary, pool, RP_EFFECT_MAY_LOSE, ", which may lose in");
        rp_say(words, ".");
        break;
    }
    say_mean_frame(words, summary, pool);
}

static void say_verdict(rp_sentence *words, const rp_summary *summary) {
    const rp_figures *pool = summary->best_pool;
    if (isnan(summary->baseline->frame_ns)) {
        rp_say(words, "Cannot tell, because no play frame was timed.");
    } else if (pool == NULL) {
        rp_say(words, "No pool that could hold these objects was measured.");
    } else if (pool->over_best_malloc.outcome == RP_OUTCOME_UNKNOWN) {
        rp_say(words, "Cannot tell, because one round gives no interval. Measure more rounds.");
    } else {
        say_finding(words, summary, pool);
    }
}

/* Many games keep pointers to more of their objects than the workload declares. */
static void say_stable_alternative(rp_sentence *words, const rp_summary *summary) {
    const rp_figures *pool = summary->best_pool;
    const rp_figures *stable = summary->best_stable_pool;
    const bool advised =
        pool && (pool->finding == RP_FINDING_POOL_WINS || pool->finding == RP_FINDING_TRADE_OFF);
    if (!advised || pool->entrant->stable) {
        return;
    }
    if (stable == NULL) {
        rp_say(words, " Its objects move.");
    } else if (stable->finding == RP_FINDING_POOL_WINS) {
        rp_say(words, " Its objects move; %s wins with stable addresses.", stable->label);
    } else {
        rp_say(words, " Its objects move, and no pool with stable addresses clearly wins.");
    }
}

static void say_tuned_gain(rp_sentence *words, const rp_summary *summary) {
    const rp_figures *pool = summary->best_tuned_pool;
    if (pool == NULL) {
        return;
    }
    rp_say(words, " With tuned sizes, %s", pool->label);
    say_effects(words, summary, pool, RP_EFFECT_GAIN, " gains in");
    say_effects(words, summary, pool, RP_EFFECT_LOSS, ", but loses in");
    rp_say(words, ".");
}

static void say_world_loads(rp_sentence *words, const rp_summary *summary) {
    if (summary->world_load_count == 0) {
        return;
    }
    const rp_figures *compared[] = {summary->best_pool, summary->best_malloc, summary->baseline};
    const char *name = summary->scenario->world_load_name;
    if (summary->world_load_count == 1) {
        rp_say(words, " The one %s takes", name);
    } else {
        rp_say(words, " The slowest of %s %ss takes",
               rp_count((double)summary->world_load_count).text, name);
    }
    const char *separator = "";
    for (size_t i = 0; i < SC_COUNT(compared); i++) {
        if (compared[i] != NULL && (i == 0 || compared[i] != compared[i - 1])) {
            rp_say(words, "%s %s with %s", separator,
                   rp_duration(compared[i]->world_load_max_ns).text, compared[i]->label);
            separator = ",";
        }
    }
    rp_say(words, ".");
}

static void say_all(rp_sentence *words, const rp_summary *summary) {
    say_verdict(words, summary);
    say_stable_alternative(words, summary);
    say_tuned_gain(words, summary);
    say_world_loads(words, summary);
}

static void put_weighings(rp_document *document, const rp_summary *summary,
                          const rp_figures *pool) {
    const rp_column columns[] = {{"measure", RP_ALIGN_LEFT},
                                 {pool->label, RP_ALIGN_RIGHT},
                                 {"malloc", RP_ALIGN_RIGHT},
                                 {"on", RP_ALIGN_LEFT},
                                 {"counts as", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    for (rp_measure measure = 0; measure < RP_MEASURE_COUNT; measure++) {
        const rp_weighing weighing = pool->weighings[measure];
        rp_table_text(&table, measure_names[measure]);
        rp_table_number(&table, rp_amount_of(summary, pool, measure),
                        amount_text(summary, pool, measure));
        rp_table_number(&table, rp_amount_of(summary, weighing.rival, measure),
                        amount_text(summary, weighing.rival, measure));
        rp_table_text(&table, weighing.rival->entrant->allocator);
        rp_table_text(&table, effect_names[weighing.effect]);
    }
    rp_document_table(document, &table);
}

void rp_put_verdict(rp_document *document, const rp_summary *summary) {
    rp_sentence words = {0};
    say_all(&words, summary);
    rp_sentence_paragraph(document, &words);
    if (summary->best_pool != NULL && !isnan(summary->baseline->frame_ns)) {
        put_weighings(document, summary, summary->best_pool);
    }
}

void rp_put_verdict_list(rp_document *document, const rp_run *part) {
    for (size_t i = 0; i < part->count; i++) {
        rp_sentence words = {0};
        say_all(&words, &part->summaries[i]);
        rp_sentence_item(document, part->summaries[i].scenario->name, &words);
    }
}

static void say_doubt(rp_sentence *words, const rp_summary *summary) {
    if (summary->doubt == RP_DOUBT_PREEMPTIONS) {
        rp_say(words, "pre-emptions took %s", rp_percent(summary->preempted_share).text);
    } else if (summary->doubt == RP_DOUBT_CONTROL_DIFFERS) {
        rp_say(words, "the control strayed %s", rp_percent(summary->control_stray).text);
    } else {
        const rp_interval control = summary->control->over_baseline.speedup;
        rp_say(words, "the control is known only to %s",
               rp_percent(control.high / control.value - 1).text);
    }
}

void rp_put_doubts(rp_document *document, const rp_run *run) {
    rp_sentence words = {0};
    for (size_t i = 0; i < run->count; i++) {
        const rp_summary *summary = &run->summaries[i];
        if (summary->doubt != RP_DOUBT_NONE &&
            rp_say_entry(&words, "The figures are in doubt for ")) {
            rp_say(&words, "%s (", summary->scenario->name);
            say_doubt(&words, summary);
            rp_say(&words, ")");
        }
    }
    rp_say_list_end(&words, ". Close other programs, plug in a laptop, and measure again without "
                            "--quick or with more --rounds.");
    rp_sentence_warning(document, &words);
}
