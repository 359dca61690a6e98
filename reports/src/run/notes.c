/* What a reader must know to take a scenario's figures rightly. Scenarios share an equal note. */
#include "render/sentence.h"
#include "run/parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DERIVED_NOTES = 7, /* that this file adds to a scenario's */
    /* Work is gets, returns and updates. With less, the clock and the loop take most of the time.
     */
    LEAST_WORK = 1000,
    LEAST_WORK_A_FRAME = 20
};

typedef struct note {
    const rp_scenario *scenario;
    const char *label;
    rp_sentence words;
    bool written;
} note;

static note *add_note(note *next, const rp_scenario *scenario, const char *label,
                      const char *text) {
    *next = (note){.scenario = scenario, .label = label};
    rp_say(&next->words, "%s", text);
    return next + 1;
}

/* One note for each reason, naming every strategy that it holds for. */
static note *add_omissions(note *next, const rp_scenario *scenario) {
    const rp_omission *all = scenario->omissions;
    for (size_t i = 0; i < scenario->omission_count; i++) {
        size_t first = 0;
        while (strcmp(all[first].reason, all[i].reason) != 0) {
            first++;
        }
        if (first < i) {
            continue;
        }
        rp_sentence *words = &next->words;
        next = add_note(next, scenario, "Left out", all[i].strategy);
        for (size_t other = i + 1; other < scenario->omission_count; other++) {
            if (strcmp(all[other].reason, all[i].reason) == 0) {
                rp_say(words, ", %s", all[other].strategy);
            }
        }
        rp_say(words, " (%s).", all[i].reason);
    }
    return next;
}

/* Each frame visits every type, which costs about as much as an update. */
static bool is_light(const rp_scenario *scenario) {
    double work = (double)scenario->play_gets + (double)scenario->play_returns +
                  (double)scenario->play_updates;
    double frames = 0;
    for (size_t frame = 0; frame < scenario->frame_count; frame++) {
        frames += !scenario->loading || !scenario->loading[frame];
    }
    return work < LEAST_WORK || work < frames * (LEAST_WORK_A_FRAME + (double)scenario->type_count);
}

static note *add_conditions(note *next, const rp_scenario *scenario) {
    if (scenario->aged_heap) {
        next = add_note(next, scenario, "Aged heap",
                        "each worker first fragmented its heap. Resident memory is that of the "
                        "whole heap, with the blocks and the holes that this left.");
    }
    if (scenario->evicted_bytes > 0) {
        rp_sentence *words = &next->words;
        next =
            add_note(next, scenario, "Cold caches", rp_bytes((double)scenario->evicted_bytes).text);
        rp_say(words, " of other memory was read before each frame, and before each timed group of "
                      "gets and returns.");
    }
    return next;
}

static note *add_splits(note *next, const rp_scenario *scenario) {
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        const rp_run_entrant *entrant = &scenario->entrants[i];
        if (entrant->split && strcmp(entrant->allocator, "system") == 0) {
            sc_append_item(&next->words.said, ", ", "%s", entrant->strategy);
        }
    }
    if (next->words.said.text == NULL) {
        return next;
    }
    next->scenario = scenario;
    next->label = "Hot/cold split";
    rp_say(&next->words,
           ". There the 32 bytes that each frame updates lie apart from the rest of an object, "
           "which speeds the update of large objects. The other strategies keep objects whole.");
    return next + 1;
}

static note *add_notes(note *next, const rp_scenario *scenario) {
    next = add_conditions(next, scenario);
    next = add_splits(next, scenario);
    if (scenario->lower_bound) {
        next = add_note(next, scenario, "Lower bound",
                        "made from live counts, which hide a spawn and a despawn in the same "
                        "frame. The game allocates at least this much.");
    }
    if (scenario->tuned) {
        next = add_note(next, scenario, "Tuned", "the pools started at a tuning file's sizes.");
    }
    if (is_light(scenario)) {
        next = add_note(next, scenario, "Little work",
                        "so few objects are in play that the frame times and speedups mostly show "
                        "fixed costs: the clock, cold caches and a visit to every type.");
    }
    if (scenario->round_count < RP_LEAST_ROUNDS_FOR_MEDIAN) {
        next =
            add_note(next, scenario, "Few rounds",
                     "it takes three to tell a pre-emption from a spike, so the times, and above "
                     "all p99 and max, may include some.");
    }
    for (size_t i = 0; i < scenario->note_count; i++) {
        next = add_note(next, scenario, "Note", scenario->notes[i]);
    }
    return add_omissions(next, scenario);
}

static bool are_equal(const note *a, const note *b) {
    return a->words.said.text && b->words.said.text && strcmp(a->label, b->label) == 0 &&
           strcmp(a->words.said.text, b->words.said.text) == 0;
}

/* Writes it for the equal notes after it too, naming their scenarios unless that is all of them. */
static void put_note(rp_document *document, note *first, const note *end, size_t scenario_count) {
    rp_sentence label = {0};
    const rp_scenario *last = NULL;
    size_t sharing = 0;
    for (note *other = first; other < end; other++) {
        if (are_equal(first, other)) {
            other->written = true;
            if (other->scenario != last) {
                last = other->scenario;
                rp_say(&label, "%s%s%s", sharing ? "" : first->label, sharing ? ", " : " in ",
                       last->name);
                sharing++;
            }
        }
    }
    rp_sentence_item(document, sharing < scenario_count ? label.said.text : first->label,
                     &first->words);
    sc_string_free(&label.said);
}

void rp_put_notes(rp_document *document, const rp_scenario *scenarios, size_t count) {
    size_t most = 1;
    for (size_t i = 0; i < count; i++) {
        most += MOST_DERIVED_NOTES + scenarios[i].note_count + scenarios[i].omission_count;
    }
    note *notes = sc_alloc(most, sizeof *notes);
    note *end = notes;
    for (size_t i = 0; i < count; i++) {
        end = add_notes(end, &scenarios[i]);
    }
    for (note *each = notes; each < end; each++) {
        if (!each->written) {
            put_note(document, each, end, count);
        }
        sc_string_free(&each->words.said);
    }
    free(notes);
}
