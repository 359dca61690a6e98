#include "allocators/parts.h"

#include <math.h>

const char *rp_entrant_verdict(const rp_entrant *entrant) {
    if (entrant->role == RP_ENTRANT_BASELINE) {
        return "baseline";
    }
    if (entrant->role == RP_ENTRANT_CONTROL) {
        return "control";
    }
    if (entrant->failed) {
        return "failed";
    }
    if (entrant->other_work) {
        return "other work";
    }
    switch (entrant->lead.mean) {
    case RP_FOUND_UNSURE:
        return "cannot tell";
    case RP_FOUND_SAME:
        return rp_outcome_name(RP_OUTCOME_NO_DIFFERENCE);
    case RP_FOUND_BETTER:
        return rp_outcome_name(RP_OUTCOME_FASTER);
    case RP_FOUND_WORSE:
        return rp_outcome_name(RP_OUTCOME_SLOWER);
    default:
        return rp_outcome_name(entrant->outcome);
    }
}

rp_interval rp_clamped_interval(rp_interval interval, double scale) {
    interval.value *= scale;
    interval.low = interval.low < 0 ? 0 : interval.low * scale;
    interval.high *= scale;
    return interval;
}

void rp_put_control(rp_document *document, const rp_race *race) {
    rp_item(document, "Control", "the system allocator strayed %s from itself over %u rounds",
            rp_percent(race->control_stray).text, race->rounds);
}

void rp_put_run_facts(rp_document *document, const rp_results *run) {
    rp_item(document, "date", "%s", run->created);
    rp_put_facts(document, &run->machine);
    rp_put_facts(document, &run->versions);
    rp_put_facts(document, &run->settings);
}

void rp_put_caveats(rp_document *document, const rp_race *race) {
    static const char *const judged[] = {
        [RP_WORK_RUN] = "of a whole run, since the game has no frames in play",
        [RP_WORK_FRAME] = "a frame of play, without loading",
        [RP_WORK_ALLOCATION] =
            "for each allocation, since the game has no frames to count its work by"};
    if (race->by_cpu) {
        rp_item(document, "Judged", "processor time %s%s", judged[race->work],
                race->paced ? ". It paces itself, so a gain is spare time, not more frames" : "");
    }
    if (race->backgrounded) {
        rp_item(document, "Launcher",
                "it leaves the game in the background, which was followed to its end");
    }
    for (size_t i = 0; i < race->entrant_count; i++) {
        if (race->entrants[i].note[0] != '\0') {
            rp_item(document, race->entrants[i].name, "%s", race->entrants[i].note);
        }
    }
    rp_put_noise_warnings(document, race);
}

void rp_put_noise_warnings(rp_document *document, const rp_race *race) {
    if (race->disturbed) {
        rp_warning(document,
                   "This run was disturbed: the control's interval reaches beyond %s. Close "
                   "other programs, make the command do the same work each time, or raise "
                   "--rounds.",
                   rp_percent(RP_CALM_SHARE).text);
    }
    if (race->too_short) {
        rp_warning(document, "The command is so short that this mostly compares start-up. Give it "
                             "a second or more of work.");
    }
}
