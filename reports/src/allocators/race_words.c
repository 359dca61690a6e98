#include "allocators/race_words.h"

#include "allocators/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Play that is shorter than this share of loading has hardly begun. */
static const double brief_play_share = 0.25;

rp_label rp_short_name(const char *name) {
    static const char *const dropped[] = {
        "GLIBC_TUNABLES=", "glibc.malloc.",        "MALLOC_CONF=",        "MIMALLOC_", "TCMALLOC_",
        "DOTNET_",         "_threshold=268435456", "_threshold=33554432", "=16777216"};
    rp_label label;
    snprintf(label.text, sizeof label.text, "%s", name);
    for (size_t i = 0; i < SC_COUNT(dropped); i++) {
        for (char *at; (at = strstr(label.text, dropped[i])) != NULL;) {
            const char *rest = at + strlen(dropped[i]);
            memmove(at, rest, strlen(rest) + 1);
        }
    }
    return label;
}

static rp_number with_interval(rp_interval interval) {
    rp_number number = rp_rounded(interval.value);
    if (interval.high > interval.low) {
        const size_t used = strlen(number.text);
        snprintf(number.text + used, sizeof number.text - used, " (%.24s–%.24s)",
                 rp_rounded(interval.low).text, rp_rounded(interval.high).text);
    }
    return number;
}

rp_number rp_worst_frame(const rp_lead *lead) {
    return with_interval(rp_clamped_interval(lead->worst_us, 1e-3));
}

rp_number rp_frames_over_budget(const rp_lead *lead) {
    return with_interval(rp_clamped_interval(lead->over_budget, 1));
}

const char *rp_worst_verdict(const rp_entrant *entrant) {
    static const char *const verdicts[] = {[RP_FOUND_NOTHING] = "",
                                           [RP_FOUND_UNSURE] = "cannot tell",
                                           [RP_FOUND_SAME] = "none shown",
                                           [RP_FOUND_BETTER] = "better",
                                           [RP_FOUND_WORSE] = "worse"};
    return entrant->failed || entrant->other_work ? "" : verdicts[entrant->lead.worst];
}

static double play_seconds(const rp_entrant *entrant) {
    return entrant->times.cpu_seconds - entrant->times.loading_seconds;
}

void rp_put_coverage(rp_document *document, const rp_race *race) {
    static const char *const sources[] = {[RP_LOADING_GUESSED] = "as profile would guess",
                                          [RP_LOADING_GIVEN] = "as --loading says",
                                          [RP_LOADING_MARKED] = "as the game marks it",
                                          [RP_LOADING_UNKNOWN] = "for all that is known"};
    const rp_entrant *baseline = race->entrants;
    const rp_number limit = rp_duration(race->limit_seconds * 1e9);
    if (race->work == RP_WORK_ALLOCATION) {
        rp_item(document, "Covered",
                "the first %s from the start, in which the game showed no frames. Start-up is part "
                "of that, and may be all of it: if so, raise --seconds",
                limit.text);
    }
    if (race->work != RP_WORK_FRAME) {
        return;
    }
    sc_string words = {0};
    if (race->limit_seconds > 0) {
        sc_append(&words, "the first %s held ", limit.text);
    }
    sc_append(&words, "%s frames, of which %s are play. Loading is the rest, %s, and takes %s",
              rp_count(baseline->frames).text, rp_count(baseline->play_frames).text,
              sources[race->loading_source],
              rp_duration(baseline->times.loading_seconds * 1e9).text);
    rp_item(document, "Covered", "%s", words.text);
    sc_string_free(&words);
}

void rp_put_limit_warnings(rp_document *document, const rp_race *race) {
    const rp_entrant *baseline = race->entrants;
    if (race->limit_seconds > 0 &&
        play_seconds(baseline) < brief_play_share * baseline->times.loading_seconds) {
        rp_warning(document, "--seconds covered little but start-up. Raise it to judge more play.");
    }
    if (race->loading_source == RP_LOADING_UNKNOWN) {
        rp_warning(document, "No allocations could be recorded, so a loading screen that shows "
                             "frames would count as play. If there is one, add --loading N.");
    }
    if (race->spin == RP_SPIN_CLOCK) {
        rp_warning(document,
                   "The game spins on the clock, as a frame limit does. That wait counts "
                   "as work, so a gain or a loss is hidden, or looks smaller than it is.");
    } else if (race->spin == RP_SPIN_THREADS) {
        rp_warning(document,
                   "A thread of the game seems to spin while it waits, and on one core it would "
                   "fill whole time slices. So copies ran one at a time on all cores, which is "
                   "noisier. The spinning counts as work, and may still hide a gain.");
    }
}

static void append_worst_frames(sc_string *words, const rp_race *race, const rp_lead *lead) {
    const rp_lead *baseline = &race->entrants[0].lead;
    sc_append(words, "a worst frame of %s ms against %s", rp_worst_frame(lead).text,
              rp_worst_frame(baseline).text);
    if (lead->over_budget.value > 0 || baseline->over_budget.value > 0) {
        sc_append(words, ", and %s frames over budget against %s", rp_frames_over_budget(lead).text,
                  rp_frames_over_budget(baseline).text);
    }
}

static bool differs_in_worst_frames(const rp_lead *lead) {
    return lead->worst == RP_FOUND_BETTER || lead->worst == RP_FOUND_WORSE;
}

/* The sentences that follow an entrant's speed in play. */
static void append_frames(sc_string *words, const rp_race *race, const rp_lead *lead) {
    if (differs_in_worst_frames(lead)) {
        sc_append(words, ". It hitches %s, with ",
                  lead->worst == RP_FOUND_BETTER ? "less" : "more");
        append_worst_frames(words, race, lead);
    }
    if (lead->loading_speedup.low > 1 || lead->loading_speedup.high < 1) {
        sc_append(words, ". Loading, which is not judged, runs at %s the baseline's speed",
                  rp_ratio_interval(lead->loading_speedup).text);
    }
}

static void append_over_plain(sc_string *words, const rp_race *race, const rp_entrant *setting) {
    const rp_entrant *plain = &race->entrants[setting->plain];
    sc_append(words, "plain %s: %s as fast, with a peak of %s against %s, for which it needs %s",
              plain->name, rp_ratio_interval(setting->over_plain.speedup).text,
              rp_bytes(setting->peak_rss_bytes).text, rp_bytes(plain->peak_rss_bytes).text,
              rp_ratio(1 + race->least_gain + setting->memory_price).text);
}

static void put_finalist(rp_document *document, const rp_race *race, const rp_entrant *entrant) {
    const rp_label name = rp_short_name(entrant->name);
    if (entrant->failed || entrant->other_work) {
        rp_item(document, name.text, "%s",
                entrant->failed ? "failed" : "did other work, so its time proves nothing");
        return;
    }
    sc_string words = {0};
    sc_append(&words, "%s, at %s the baseline's speed", rp_entrant_verdict(entrant),
              rp_ratio_interval(entrant->speedup).text);
    if (isfinite(entrant->saved_seconds)) {
        sc_append(&words, ". They %s %s ms a run (%s) over that malloc alone",
                  entrant->saved_seconds >= 0 ? "save" : "lose",
                  rp_rounded(fabs(entrant->saved_seconds) * 1e3).text,
                  rp_percent(fabs(entrant->saved_share)).text);
    }
    if (entrant->role == RP_ENTRANT_COMMAND && entrant->alone.timed) {
        sc_append(&words, ". Alone on all cores it is %s as fast, by %s time",
                  rp_ratio_interval(entrant->alone.speedup).text,
                  entrant->alone.by_cpu ? "processor" : "wall");
    }
    if (entrant->loses_to_plain) {
        sc_append(&words, ". It is not shown to beat ");
        append_over_plain(&words, race, entrant);
    }
    append_frames(&words, race, &entrant->lead);
    rp_item(document, name.text, "%s", words.text);
    sc_string_free(&words);
}

void rp_put_finalists(rp_document *document, const rp_race *race) {
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        const bool needs_a_reason =
            entrant->stage == RP_STAGE_FINAL &&
            (entrant->loses_to_plain || differs_in_worst_frames(&entrant->lead));
        if (entrant->role == RP_ENTRANT_POOLS || entrant->role == RP_ENTRANT_COMMAND ||
            needs_a_reason) {
            put_finalist(document, race, entrant);
        }
    }
}

void rp_put_winners_gain(rp_document *document, const rp_race *race) {
    const rp_entrant *baseline = race->entrants;
    const rp_entrant *winner = race->fastest;
    sc_string words = {0};
    sc_append(&words, "Ship this: %s as fast, with ", rp_ratio_interval(winner->speedup).text);
    if (race->work == RP_WORK_FRAME) {
        sc_append(&words, "1%% lows of %s fps against %s, and ",
                  rp_rounded(winner->times.low_1_percent_fps).text,
                  rp_rounded(baseline->times.low_1_percent_fps).text);
    }
    if (isfinite(winner->peak_rss_bytes) && isfinite(baseline->peak_rss_bytes)) {
        sc_append(&words, "a peak of %s against %s", rp_bytes(winner->peak_rss_bytes).text,
                  rp_bytes(baseline->peak_rss_bytes).text);
    } else {
        sc_append(&words, "a peak of memory that could not be read");
    }
    if (winner->plain != 0 && winner->over_plain.rounds > 0) {
        sc_append(&words, ". Against ");
        append_over_plain(&words, race, winner);
    }
    append_frames(&words, race, &winner->lead);
    rp_paragraph(document, "%s.", words.text);
    sc_string_free(&words);
}

static void append_range(sc_string *words, const rp_race *race, const rp_entrant *entrant) {
    const bool of_worst = entrant->lead.mean != RP_FOUND_UNSURE &&
                          entrant->lead.worst == RP_FOUND_UNSURE && !entrant->loses_to_plain;
    const rp_lead *lead = entrant->loses_to_plain ? &entrant->over_plain : &entrant->lead;
    const rp_interval range = of_worst ? lead->worst_speedup : lead->speedup;
    sc_append(words, "%s%s%s may be %s to %s as fast as %s", words->length > 0 ? "; " : "",
              of_worst ? "the worst frame of " : "", rp_short_name(entrant->name).text,
              rp_ratio(range.low).text, rp_ratio(range.high).text,
              race->entrants[entrant->loses_to_plain ? entrant->plain : 0].name);
}

static void put_open_ranges(rp_document *document, const rp_race *race) {
    sc_string ranges = {0};
    for (size_t i = 0; i < race->entrant_count; i++) {
        if (race->entrants[i].open) {
            append_range(&ranges, race, &race->entrants[i]);
        }
    }
    rp_paragraph(document,
                 "Cannot tell: after %u rounds, %s. Make every run do the same work (a fixed seed "
                 "and time step), let it play longer, close other programs, or try --rounds %u.",
                 race->rounds, ranges.text, race->rounds < 250 ? 4 * race->rounds : 1000);
    sc_string_free(&ranges);
}

/* NULL where the reason is noise. */
static const char *other_reason(const rp_race *race) {
    bool any_open = false;
    bool build_is_open = false;
    bool build_disagrees = false;
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        any_open |= entrant->open;
        build_is_open |= entrant->open && entrant->role == RP_ENTRANT_COMMAND;
        build_disagrees |= entrant->role == RP_ENTRANT_COMMAND && entrant->alone.disagrees;
    }
    if (race->fastest != NULL) {
        return "what is faster in turns on one core is slower alone on all cores. Compare whole "
               "runs with poolbench allocators";
    }
    if (race->untried != NULL) {
        return "the leader did not win, and no time was left for a final with another entrant that "
               "had seemed faster. Run poolbench race, which has no such limit";
    }
    if (build_disagrees) {
        return "the other build's processor time says one thing, and its time alone another. On an "
               "idle machine that means that it waits, or uses threads, in another way, and a "
               "player feels the time alone";
    }
    if (!any_open) {
        return "no entrant was left to compare with the baseline. One leaves the race if it fails, "
               "does other work or has no effect, and the notes say which";
    }
    if (race->spin == RP_SPIN_CLOCK) {
        return "the game spins until its frame limit is up, so faster work only makes it spin "
               "longer. Turn the limit off, or let it sleep, and race again";
    }
    if (race->spin == RP_SPIN_THREADS) {
        return "no difference shows, but a thread that spins may hide one. Let the game's threads "
               "sleep while they wait, or run it without workers, and race again";
    }
    if (build_is_open && race->work == RP_WORK_ALLOCATION) {
        return "without frames, work is counted in allocations, and two builds need not allocate "
               "alike. Call poolbench_frame() in the game, or let it end by itself";
    }
    return NULL;
}

void rp_put_cannot_tell(rp_document *document, const rp_race *race) {
    const char *reason = other_reason(race);
    if (reason != NULL) {
        rp_paragraph(document, "Cannot tell: %s.", reason);
    } else {
        put_open_ranges(document, race);
    }
}
