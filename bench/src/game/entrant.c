#include "game/entrant.h"

#include "game/settings.h"

#include <math.h>

/* Up to this share of the allocations are glibc's own, under any malloc. */
static const double usual_glibc_share = 0.01;

void pb_entrant_note(rp_entrant *entrant, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sentence = sc_vformat(format, arguments);
    va_end(arguments);
    const size_t used = strlen(entrant->note);
    snprintf(entrant->note + used, sizeof entrant->note - used, "%s%s", used > 0 ? " " : "",
             sentence);
    free(sentence);
}

void pb_entrant_note_mishap(rp_entrant *entrant, const char *failure) {
    if (entrant->mishaps++ == 0) {
        pb_entrant_note(entrant, "A run failed, perhaps by chance, and was repeated (%.400s).",
                        failure);
    } else {
        pb_entrant_note(entrant, "So did another.");
    }
}

rp_entrant pb_entrant_record(const pb_launch *launch, const char *name, rp_entrant_role role) {
    const rp_interval unknown = {NAN, NAN, NAN};
    rp_entrant entrant = {.name = name,
                          .provider = launch->any_malloc ? NULL : launch->allocator->provider.path,
                          .role = role,
                          .speedup = unknown,
                          .wall_seconds = unknown,
                          .peak_rss_bytes = NAN,
                          .peak_anonymous_bytes = NAN,
                          .frames = NAN,
                          .allocations = NAN,
                          .times = {NAN, NAN, NAN, NAN, NAN},
                          .saved_seconds = NAN,
                          .play_frames = NAN,
                          .lead = {.loading_speedup = unknown,
                                   .worst_speedup = unknown,
                                   .worst_us = unknown,
                                   .over_budget = unknown}};
    const char *ignored = pb_ignored_setting(launch->allocator);
    if (ignored != NULL) {
        entrant.ineffective = true;
        pb_entrant_note(&entrant, "This malloc ignores %s, or a part of it.", ignored);
    }
    return entrant;
}

void pb_entrant_describe(rp_entrant *entrant, const pb_launch *launch,
                         const pb_observation *observation) {
    const pb_copy_result *result = &observation->result;
    entrant->peak_rss_bytes = observation->memory.rss_bytes;
    entrant->peak_anonymous_bytes = observation->memory.anonymous_bytes;
    entrant->frames = result->frames.count > 0 ? (double)result->frames.count : NAN;
    entrant->allocations = result->allocations > 0 ? result->allocations : NAN;
    if (observation->usual_status != 0) {
        pb_entrant_note(entrant, "It exits with status %d after playing, which was taken as usual.",
                        observation->usual_status);
    }
    if (result->crash_status != 0) {
        char *ending = pb_process_describe(result->crash_status);
        pb_entrant_note(entrant, "A program that it starts %s, which it does not pass on.", ending);
        free(ending);
    }
    if (observation->mishap[0] != '\0') {
        pb_entrant_note_mishap(entrant, observation->mishap);
    }
    if (observation->glibc_share > usual_glibc_share) {
        pb_entrant_note(entrant,
                        "%s of its allocations still went to glibc, as those of a plug-in that is "
                        "loaded with RTLD_DEEPBIND do.",
                        rp_percent(observation->glibc_share).text);
    }
    if (pb_asks_for_huge_pages(launch->allocator) && !observation->huge_pages) {
        entrant->ineffective = true;
        pb_entrant_note(entrant, "The game was seen with no huge pages.");
    }
}
