/* The ways in which two runs are not like for like. */
#include <reports/compare.h>

#include "compare/pairing.h"

#include <reports/number.h>

#include <stdarg.h>
#include <string.h>

/* From here on, the allowance for drift outgrows the default threshold. */
#define MAX_QUIET_PACE 1.15

typedef struct listener {
    void (*warn)(void *context, const char *sentence);
    void *context;
} listener;

__attribute__((format(printf, 2, 3))) static void tell(listener to, const char *format, ...) {
    char sentence[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    to.warn(to.context, sentence);
}

static void compare_facts(listener to, const char *topic, const rp_facts *before,
                          const rp_facts *after, bool only_shared) {
    for (size_t i = 0; i < before->count; i++) {
        const rp_fact *fact = &before->items[i];
        const char *now = rp_facts_find(after, fact->name);
        if (now ? strcmp(now, fact->value) != 0 : !only_shared) {
            tell(to, "The %s: %.80s was %.200s, and is now %.200s.", topic, fact->name, fact->value,
                 now ? now : "not given");
        }
    }
    for (size_t i = 0; i < after->count && !only_shared; i++) {
        const rp_fact *fact = &after->items[i];
        if (!rp_facts_find(before, fact->name)) {
            tell(to, "The %s: %.80s was not given, and is now %.200s.", topic, fact->name,
                 fact->value);
        }
    }
}

static void compare_scenarios(listener to, const rp_summary *before, const rp_summary *after) {
    const char *name = after->scenario->name;
    if (!rp_same_work(before->scenario, after->scenario)) {
        tell(to, "The workload of %.200s differs, so its entrants are listed but not judged.",
             name);
        return;
    }
    if (before->scenario->tuned != after->scenario->tuned) {
        tell(to, "Only the %s run of %.200s has tuned pool sizes.",
             before->scenario->tuned ? "old" : "new", name);
    }
    for (size_t i = 0; i < after->ranked_count; i++) {
        const rp_figures *now = &after->entrants[i];
        const rp_figures *then = rp_find_entrant(before, now);
        if (then && !rp_same_layout(then->entrant, now->entrant)) {
            tell(to, "%.200s keeps the objects of %.200s in another way now, so it is not judged.",
                 now->label, name);
        }
    }
    double pace = after->baseline->frame_ns / before->baseline->frame_ns;
    if (pace > MAX_QUIET_PACE || pace < 1 / MAX_QUIET_PACE) {
        tell(to,
             "The system malloc's own time for %.200s changed by %s, so the machine was in another "
             "state, and small changes cannot be judged.",
             name, rp_signed_percent(pace - 1).text);
    }
    const bool old_in_doubt = before->doubt != RP_DOUBT_NONE;
    const bool new_in_doubt = after->doubt != RP_DOUBT_NONE;
    if (old_in_doubt || new_in_doubt) {
        tell(to,
             "%.200s is in doubt in %s, which can hide a change. Measure again on a quiet "
             "machine, or with more --rounds.",
             name,
             !new_in_doubt   ? "the old run"
             : !old_in_doubt ? "the new run"
                             : "both runs");
    }
}

void rp_comparison_warnings(const rp_comparison *comparison,
                            void (*warn)(void *context, const char *sentence), void *context) {
    listener to = {warn, context};
    const rp_results *before = comparison->before;
    const rp_results *after = comparison->after;
    compare_facts(to, "machine differs", &before->machine, &after->machine, false);
    compare_facts(to, "compiler differs", &before->compiler, &after->compiler, false);
    /* An allocator that only one run has shows as entrants that appeared or vanished. */
    compare_facts(to, "versions differ", &before->versions, &after->versions, true);
    compare_facts(to, "settings differ", &before->settings, &after->settings, false);
    for (size_t i = 0; i < after->scenario_count; i++) {
        const rp_summary *now = &comparison->after_summaries[i];
        const rp_summary *then =
            rp_find_scenario(comparison->before_summaries, before->scenario_count, now);
        if (then) {
            compare_scenarios(to, then, now);
        }
    }
}
