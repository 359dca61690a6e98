/* One line a rule, and the sites behind each failure: short enough for a pull request's comment. */
#include <reports/check.h>

#include "check/findings.h"
#include "render/sentence.h"

#include <reports/number.h>

#include <math.h>

static rp_number amount(const rp_check *check, rp_rule_kind kind, double value) {
    if (kind == RP_CHECK_GROWTH) {
        return rp_bytes(value);
    }
    const bool is_rate =
        kind == RP_CHECK_BUDGET || (kind == RP_CHECK_BASELINE && check->has_frames);
    return is_rate ? rp_rounded(value) : rp_count(value);
}

static void say_work(rp_sentence *words, const rp_check *check, const rp_checked_run *run) {
    rp_say(words, "%s at %s of its own %s", rp_counted((double)run->allocations, "allocation").text,
           rp_count((double)run->site_count).text, check->has_sites ? "sites" : "types");
    if (check->has_frames) {
        rp_say(words, ", with %s of play", rp_counted(run->play_frames, "frame").text);
    } else {
        rp_say(words, ", in %s", rp_duration(run->seconds * 1e9).text);
    }
}

static void say_unsure_sites(rp_sentence *words, const rp_check_rule *rule) {
    bool has[RP_BUSIER + 1] = {false};
    for (size_t i = 0; i < rule->finding_count; i++) {
        has[rule->findings[i].change] = true;
    }
    if (has[RP_BUSIER_LATER] || has[RP_LONGER_SCENE] || has[RP_BUSIER_OR_SPEED]) {
        rp_say(words, " The runs differ in length or speed, which may explain the rises below. "
                      "Record both in the same way, on like machines.");
    }
    if (has[RP_FEW_BURSTS]) {
        rp_say(words,
               " Some bursts are larger, but too few to rule out chance. Record for longer.");
    }
    if (has[RP_WIDER_SWING]) {
        rp_say(words, " The baseline's memory moved too much in play to rule out chance. Seed the "
                      "game, or record for longer.");
    }
    if (has[RP_LARGE_BURST]) {
        rp_say(words, " A few frames add much. If a level loads there, mark it with "
                      "poolbench_loading(); --max-burst sets a limit for such frames.");
    }
}

static void say_ended_sooner(rp_sentence *words, const rp_check *check) {
    rp_say(words,
           " The game ended after %s of the baseline's %s of play, before it came to %s. If that "
           "is intended, it is the new baseline.",
           rp_count(check->now.play_frames).text,
           rp_counted(check->before.play_frames, "frame").text, check->unreached_site);
}

static const char *why_loading_is_unsure(const rp_check *check) {
    if (!check->has_frames) {
        return "slices, most of the run, are loading only by a guess";
    }
    return check->lacks_lifetimes ? "frames are loading only by a guess"
                                  : "frames are loading only by a guess, and look much like play";
}

static void say_doubt(rp_sentence *words, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    switch (rule->doubt) {
    case RP_SURE:
        break;
    case RP_UNSURE_RUN:
        rp_say(words, " That may not be the game's whole run.");
        break;
    case RP_UNSURE_HEAP:
        rp_say(words, " That counts only the recorded heaps.");
        break;
    case RP_UNSURE_LIFETIMES:
        rp_say(words, " That leaves out the managed heap, whose growth shows only in a recording "
                      "of at least 120 frames that was made with --lifetimes.");
        break;
    case RP_UNSURE_BASELINE:
        rp_say(words, " The baseline may not be the game's whole run.");
        break;
    case RP_UNSURE_LITTLE_WORK:
        rp_say(words, " This run did not do the same work, and may have stopped early. It made ");
        say_work(words, check, &check->now);
        rp_say(words, ", and the baseline ");
        say_work(words, check, &check->before);
        rp_say(words, ". If that is intended, it is the new baseline.");
        break;
    case RP_UNSURE_ENDED_SOONER:
        say_ended_sooner(words, check);
        break;
    case RP_UNSURE_UNKNOWN_WORK:
        rp_say(words, " A run without frames was stopped from outside, so its count follows the "
                      "machine's speed. Let the game end by itself, or mark its frames with "
                      "poolbench_frame().");
        break;
    case RP_UNSURE_SITES:
        say_unsure_sites(words, rule);
        break;
    case RP_UNSURE_LOADING:
        rp_say(words,
               " But the first %s %s. With "
               "them the figure is %s. Say what is loading, with --loading or poolbench_loading().",
               rp_count(check->now.guessed_frames).text, why_loading_is_unsure(check),
               amount(check, kind, rule->value_with_loading).text);
        break;
    }
}

static void say_growth(rp_sentence *words, const rp_check *check) {
    const rp_check_rule *rule = &check->rules[RP_CHECK_GROWTH];
    rp_say(words, "Live memory %s by %s in play, and may grow by %s.",
           rule->value < 0 ? "shrinks" : "grows", rp_bytes(fabs(rule->value)).text,
           rp_bytes(rule->limit).text);
    const double resident_growth = (double)check->now.coverage.resident_growth_bytes;
    if (!rule->failed && resident_growth > rule->limit) {
        rp_say(words, " Resident memory, with the recorder's own, grows by %s.",
               rp_bytes(resident_growth).text);
    }
}

static const char *where_kept(const rp_check *check) {
    return check->lacks_lifetimes ? " outside the managed heap" : "";
}

static void say_memory(rp_sentence *words, const rp_check *check) {
    const rp_check_rule *rule = &check->rules[RP_CHECK_MEMORY];
    if (rule->failed) {
        rp_say(words, "A %s leaks, keeps more or asks for larger blocks. ",
               check->has_sites ? "site" : "type");
    }
    rp_say(words, "As play ends, the game's own code holds %s%s; in the baseline, %s.",
           rp_bytes(rule->value).text, where_kept(check), rp_bytes(rule->limit).text);
    if (check->lacks_lifetimes) {
        rp_say(words, " Managed leaks are not judged; they need two runs made with --lifetimes.");
    }
}

static void say_figures(rp_sentence *words, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    const rp_number value = amount(check, kind, rule->value);
    const rp_number limit = amount(check, kind, rule->limit);
    if (kind == RP_CHECK_BASELINE) {
        if (rule->doubt == RP_SURE) {
            rp_say(words, "%s %s is new or busier by over %s%s%s. ", rule->failed ? "A" : "No",
                   check->has_sites ? "site" : "type", rp_percent(check->tolerance).text,
                   check->tolerance > 0 && !rule->failed ? ", beyond chance" : "",
                   rule->finding_count > 0 && !rule->failed ? ", except as listed below" : "");
        }
        rp_say(words, "Allocations %s: %s, and %s in the baseline.",
               check->has_frames ? "a frame" : "in all", value.text, limit.text);
    } else if (kind == RP_CHECK_LOADING) {
        rp_say(words,
               "Outside play, the game's own code makes %s and keeps %s%s; in the "
               "baseline, %s and %s.",
               rp_counted(rule->value, "allocation").text, rp_bytes(fmax(rule->kept_bytes, 0)).text,
               where_kept(check), limit.text, rp_bytes(fmax(rule->kept_bytes_before, 0)).text);
    } else if (kind == RP_CHECK_MEMORY) {
        say_memory(words, check);
    } else if (kind == RP_CHECK_BUDGET) {
        rp_say(words,
               "The mean frame makes %s allocations, and the budget is %s. The busiest, frame "
               "%lld, makes %s.",
               value.text, limit.text, (long long)check->busiest_frame,
               rp_count(check->rules[RP_CHECK_BURST].value).text);
    } else if (kind == RP_CHECK_BURST) {
        rp_say(words, "The busiest frame, %lld, makes %s, and the budget is %s.",
               (long long)check->busiest_frame, rp_counted(rule->value, "allocation").text,
               limit.text);
    } else if (kind == RP_CHECK_GROWTH) {
        say_growth(words, check);
    } else {
        rp_say(words, "The tuned sizes give %s %s in %s pools.", value.text,
               rule->value == 1 ? "miss" : "misses", limit.text);
    }
}

static void put_rule(rp_document *document, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    const char *unless_failed = rule->doubt != RP_SURE ? "Cannot tell" : "Passed";
    rp_sentence words = {0};
    say_figures(&words, check, kind);
    say_doubt(&words, check, kind);
    rp_sentence_item(document, rule->failed ? "FAILED" : unless_failed, &words);
}

static void put_blind_spots(rp_document *document, const rp_check *check) {
    rp_put_blind_spots(document, "Not seen", &check->now.coverage);
    if (check->rules[RP_CHECK_BASELINE].doubt == RP_UNSURE_BASELINE) {
        rp_put_blind_spots(document, "Not seen in the baseline", &check->before.coverage);
    }
}

static bool has_doubt(const rp_check *check, rp_check_doubt doubt) {
    bool found = false;
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        found |= check->rules[kind].doubt == doubt;
    }
    return found;
}

static void say_play(rp_sentence *words, const rp_checked_run *run) {
    rp_say(words, "%s of play", rp_counted(run->play_frames, "frame").text);
    if (run->guessed_frames > 1) {
        rp_say(words, ", after %s that seem to be loading", rp_count(run->guessed_frames).text);
    }
}

static void put_method(rp_document *document, const rp_check *check) {
    rp_sentence words = {0};
    if (check->has_frames) {
        rp_say(&words, "Judged by counts, in ");
        say_play(&words, &check->now);
        if (check->has_baseline) {
            rp_say(&words, ". The baseline has ");
            say_play(&words, &check->before);
        }
        rp_say(&words, ".");
    } else {
        rp_say(&words, "The run has no frames, so the counts are those of the whole run.");
    }
    if (check->leaves_out_drivers) {
        rp_say(&words, " Drivers and system libraries are left out.");
    }
    if (has_doubt(check, RP_UNSURE_HEAP)) {
        rp_say(&words, " To judge only what was recorded, give --ignore-unseen-heaps.");
    }
    if (check->now.coverage.spots[RP_BLIND_STATUS]) {
        rp_say(&words, " If that status means success, give --exit-status %u.",
               (unsigned)check->now.coverage.ending.code);
    }
    rp_sentence_paragraph(document, &words);
}

bool rp_write_check(FILE *out, const rp_check *check, rp_format format) {
    rp_document document = {.out = out, .format = format};
    const char *unless_failed = check->is_in_doubt ? "CANNOT TELL" : "passed";
    rp_heading(&document, 2, "Allocation check of %s: %s", check->name,
               check->failed ? "FAILED" : unless_failed);
    put_blind_spots(&document, check);
    if (check->obstacle != NULL) {
        rp_item(&document, "Cannot tell", "%s.", check->obstacle);
        return rp_document_finish(&document);
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (check->rules[kind].asked) {
            put_rule(&document, check, kind);
        }
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (check->rules[kind].finding_count > 0) {
            rp_put_findings(&document, check, kind);
        }
    }
    put_method(&document, check);
    return rp_document_finish(&document);
}
