/* A recorded game's answer: what to do, in order of effort. */
#include "render/sentence.h"
#include "tuning/sections.h"

const char *rp_remedy_name(rp_remedy remedy) {
    static const char *const names[] = {[RP_REMEDY_NONE] = NULL,
                                        [RP_REMEDY_RESERVE] = "reserve",
                                        [RP_REMEDY_HOIST] = "hoist",
                                        [RP_REMEDY_ARENA] = "arena",
                                        [RP_REMEDY_SIZE_CLASSES] = "size_classes",
                                        [RP_REMEDY_VOICE] = "voice"};
    return names[remedy];
}

static void say_saving(rp_sentence *words, const rp_tuned_scenario *scenario, const rp_step *step,
                       bool first) {
    rp_say(words, " %s %s µs %s", first ? "Saves" : "Adds",
           rp_rate(scenario, step->frame_thread_us).text, rp_per(scenario));
    if (step->worker_us > 0) {
        rp_say(words, ", and %s µs on worker threads", rp_rate(scenario, step->worker_us).text);
    }
    rp_say(words, ".");
}

static void say_removal(rp_sentence *words, const rp_tuned_scenario *scenario,
                        const rp_step *step) {
    const rp_tuned_type *type = &scenario->types[step->first_type];
    const char *place = rp_place_of_type(type);
    if (type->decision.remedy == RP_REMEDY_RESERVE) {
        rp_say(words, "reserve %s at %s", rp_bytes(type->decision.reserve_bytes).text, place);
    } else if (type->decision.remedy == RP_REMEDY_HOIST) {
        rp_say(words, "hoist the block of %s out of its loop, since one is live at a time", place);
    } else {
        rp_say(words, "take the blocks of %s from an arena, since none outlives its %s", place,
               rp_frame_word(scenario));
    }
    if (step->type_count > 1) {
        rp_say(words, "; tuning.csv suggests a change for %zu more", step->type_count - 1);
    }
    rp_say(words, ".");
}

static void put_step(rp_document *document, const rp_tuned_scenario *scenario, rp_step_kind kind,
                     bool first) {
    static const char *const labels[] = {[RP_STEP_SETTING] = "Change a setting",
                                         [RP_STEP_MALLOC] = "Use another malloc",
                                         [RP_STEP_REMOVE] = "Remove allocations",
                                         [RP_STEP_POOL] = "Pool"};
    static const char *const proofs[] = {[RP_STEP_SETTING] = "race --allocator system",
                                         [RP_STEP_MALLOC] = "race",
                                         [RP_STEP_REMOVE] = "race --vs 'NEW BUILD'",
                                         [RP_STEP_POOL] = "race --pools tuning.csv"};
    const rp_step *step = &scenario->steps[kind];
    rp_sentence words = {0};
    if (kind == RP_STEP_SETTING) {
        rp_say(&words,
               "%s page faults %s are of memory that was given back and taken again. High trim "
               "and mmap thresholds in glibc end those that malloc causes.",
               rp_rate(scenario, scenario->needless_faults).text, rp_per(scenario));
    } else if (kind == RP_STEP_MALLOC) {
        rp_say(&words, "%s", scenario->best_malloc);
        for (size_t i = 0; i < scenario->tied_mallocs.count; i++) {
            rp_say(&words, "%s%s", i == 0 ? ", which ties with " : " and ",
                   scenario->tied_mallocs.items[i]);
        }
        rp_say(&words, ".");
    } else if (kind == RP_STEP_REMOVE) {
        say_removal(&words, scenario, step);
    } else {
        rp_say(&words, "%zu of %s types, starting with %s.", step->type_count,
               rp_count((double)scenario->type_count).text, scenario->types[step->first_type].name);
    }
    say_saving(&words, scenario, step, first);
    rp_say(&words, " Prove it with poolbench %s.", proofs[kind]);
    rp_sentence_item(document, labels[kind], &words);
}

void rp_tuning_steps(rp_document *document, const rp_tuned_scenario *scenario) {
    const double saved_us = scenario->saved_us;
    size_t count = 0;
    for (size_t kind = 0; kind < RP_STEP_KINDS; kind++) {
        count += scenario->steps[kind].advised;
    }
    const rp_number share = rp_share_of_budget(scenario, saved_us);
    if (count == 0) {
        rp_paragraph(document, rp_open_types(scenario) > 0
                                   ? "No saving could be shown. The sizes hold."
                                   : "There is nothing worth pooling or changing.");
    } else if (scenario->is_negligible) {
        rp_paragraph(
            document,
            "No change is needed: all of these together would save %s µs %s, a negligible %s%s.",
            rp_rate(scenario, saved_us).text, rp_per(scenario), share.text,
            scenario->sliced ? "" : ", which --fps sets");
    } else {
        rp_paragraph(document, "In order of effort, these save %s µs %s, which is %s.",
                     rp_rate(scenario, saved_us).text, rp_per(scenario), share.text);
    }
    bool first = true;
    for (rp_step_kind kind = 0; kind < RP_STEP_KINDS; kind++) {
        if (scenario->steps[kind].advised) {
            put_step(document, scenario, kind, first);
            first = false;
        }
    }
    double calls = 0;
    double system_calls = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        calls += scenario->types[t].usage.spawns_per_frame;
        system_calls +=
            scenario->types[t].is_system ? scenario->types[t].usage.spawns_per_frame : 0;
    }
    if (system_calls > calls / 10) {
        rp_paragraph(
            document,
            "Drivers and system libraries make %s of the calls, and get no advice on their "
            "code. --own names a library that you can change.",
            rp_percent(system_calls / calls).text);
    }
}
