#include "check/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    LAST_PART = PB_LEAK_PARTS - 1,
    SPARE_BYTES = 1 << 20,
    LEAST_LEAKED_BLOCKS = 100,
    LEAST_LEAKED_BYTES = 64 << 10,
    LEAST_SIZED_OBJECTS = 100,
    SURE_SWINGS = 3,  /* a population that wanders may pass one by chance */
    LARGER_BLOCKS = 4 /* times as large; a container that doubles may differ by two */
};

static const double larger_objects = 1.5; /* times as large, in a managed heap */

typedef struct comparison {
    const pb_groups *groups;
    pb_site_group *functions; /* the game's own; a size may change, so its sizes are joined */
    size_t function_count;
    pb_site_group game;
    double length;      /* of the new run's play, in the baseline's; at least 1 */
    size_t shared_part; /* the last of the new run's that the baseline has reached */
    rp_check_rule rule;
} comparison;

typedef struct range {
    double least, most;
} range;

static range range_of(const int64_t floors[PB_LEAK_PARTS]) {
    range found = {INFINITY, -INFINITY};
    for (size_t part = 0; part < PB_LEAK_PARTS; part++) {
        found.least = fmin(found.least, (double)floors[part]);
        found.most = fmax(found.most, (double)floors[part]);
    }
    return found;
}

/* What is held in that part beyond all that the baseline's play held. What loading keeps has a rule
 * of its own, unless there are no frames. */
static double rise_by(const comparison *runs, size_t part, const int64_t *now,
                      const int64_t *before) {
    const double loaded = runs->groups->now->parts->play_frames > 0 ? (double)now[0] : 0;
    return (double)now[part] - fmax(loaded, range_of(before).most);
}

/* What grew or swung in the baseline may do so once more, and further in a longer run. */
static double swing_of(const comparison *runs, const int64_t *before) {
    const range held = range_of(before);
    return (held.most - held.least) * (2 * runs->length - 1);
}

static bool keeps_more_by(const comparison *runs, size_t part, double swings) {
    const int64_t *before = runs->game.before.floors.bytes;
    const double allowed = runs->groups->tolerance * range_of(before).most + SPARE_BYTES;
    return rise_by(runs, part, runs->game.now.floors.bytes, before) >
           allowed + swings * swing_of(runs, before);
}

static bool leaks_by(const comparison *runs, const pb_site_group *function, size_t part) {
    const pb_floors *now = &function->now.floors;
    const pb_floors *before = &function->before.floors;
    const double spare_blocks = LEAST_LEAKED_BLOCKS + SURE_SWINGS * swing_of(runs, before->blocks);
    const double spare_bytes = LEAST_LEAKED_BYTES + SURE_SWINGS * swing_of(runs, before->bytes);
    return function->now.leaks &&
           (rise_by(runs, part, now->blocks, before->blocks) > spare_blocks ||
            rise_by(runs, part, now->bytes, before->bytes) > spare_bytes);
}

static bool has_new_leak(const comparison *runs, const pb_site_group *function) {
    return leaks_by(runs, function, LAST_PART);
}

/* More blocks of the same size are for the other rules to judge. */
static bool has_larger_blocks(const comparison *runs, const pb_site_group *function) {
    const pb_heap_use *now = &function->now.all;
    const pb_heap_use *before = &function->before.all;
    double expected = 0;
    if (before->allocations > 0) {
        const double times = (double)now->allocations / (double)before->allocations;
        expected = (double)before->allocated_bytes * fmax(times, runs->length);
    }
    const double of_game = (double)runs->game.before.all.allocated_bytes * runs->length;
    const double notable = runs->groups->tolerance * of_game + SPARE_BYTES;
    const double mean_bytes = (double)now->allocated_bytes / fmax((double)now->allocations, 1);
    const bool is_large = before->allocations > 0 || mean_bytes >= SPARE_BYTES;
    return is_large && (double)now->allocated_bytes > fmax(LARGER_BLOCKS * expected, notable);
}

/* One large array hardly moves a geometric mean. */
static double usual_bytes(const pb_group_run *run) {
    return exp(run->play_log_bytes / (double)run->play.allocations);
}

/* A collector runs by the bytes that are made, so larger objects cost as much as more of them. */
static bool makes_larger_garbage(const comparison *runs, const pb_site_group *function) {
    const pb_heap_use *now = &function->now.play;
    const pb_heap_use *before = &function->before.play;
    if (function->site->form == SC_FORM_NONE || now->allocations < LEAST_SIZED_OBJECTS ||
        before->allocations < LEAST_SIZED_OBJECTS) {
        return false;
    }
    const double times = (double)now->allocations / (double)before->allocations;
    const double added = (double)now->allocated_bytes - times * (double)before->allocated_bytes;
    const double notable =
        runs->groups->tolerance * ((double)runs->game.now.play.allocated_bytes - added);
    return added > notable &&
           usual_bytes(&function->now) > larger_objects * usual_bytes(&function->before);
}

/* A function that has gone may have been renamed to this one, or inlined into it. */
static pb_site_group with_former_selves(const comparison *runs, const pb_site_group *function) {
    pb_site_group joined = *function;
    const bool is_new = function->before.all.allocations == 0;
    for (size_t i = 0; i < runs->function_count; i++) {
        const pb_site_group *other = &runs->functions[i];
        if (!other->has_new_site && (is_new || pb_may_be_renamed(function->key, other->key))) {
            pb_join_groups(&joined, other);
        }
    }
    return joined;
}

typedef bool fault(const comparison *runs, const pb_site_group *function);

static bool has_fault(const comparison *runs, const pb_site_group *function, fault *is_at_fault) {
    if (!is_at_fault(runs, function)) {
        return false;
    }
    const pb_site_group joined = with_former_selves(runs, function);
    return is_at_fault(runs, &joined);
}

static void add_finding(comparison *runs, const pb_site_group *function, rp_measure measure,
                        rp_rise change) {
    rp_finding finding = pb_finding_for(function, 1);
    finding.value = (double)function->now.bytes_at_end;
    finding.before = (double)function->before.bytes_at_end;
    if (measure == RP_BYTES_ASKED) {
        finding.value = (double)function->now.all.allocated_bytes;
        finding.before = (double)function->before.all.allocated_bytes;
    }
    finding.measure = measure;
    finding.change = change;
    finding.weight = finding.value - finding.before;
    SC_APPEND(runs->rule.findings, runs->rule.finding_count) = finding;
    runs->rule.failed |= change == RP_BUSIER;
}

static bool keeps_notably_more(const comparison *runs, const pb_site_group *function) {
    const double added = (double)(function->now.bytes_at_end - function->before.bytes_at_end);
    return added > fmax(runs->rule.value - runs->rule.limit, 0) / 100;
}

static rp_rise rise_of_game(const comparison *runs) {
    if (!keeps_more_by(runs, LAST_PART, 1)) {
        return RP_NOT_BUSIER;
    }
    if (!keeps_more_by(runs, runs->shared_part, 1)) {
        return RP_BUSIER_LATER;
    }
    return keeps_more_by(runs, runs->shared_part, SURE_SWINGS) ? RP_BUSIER : RP_WIDER_SWING;
}

static void judge(comparison *runs) {
    const rp_rise of_game = rise_of_game(runs);
    for (size_t i = 0; i < runs->function_count; i++) {
        const pb_site_group *function = &runs->functions[i];
        if (has_fault(runs, function, has_new_leak)) {
            const bool is_early = leaks_by(runs, function, runs->shared_part);
            add_finding(runs, function, RP_BYTES_LEAKED, is_early ? RP_BUSIER : RP_BUSIER_LATER);
        } else if (of_game != RP_NOT_BUSIER && keeps_notably_more(runs, function)) {
            add_finding(runs, function, RP_BYTES_KEPT, of_game);
        } else if (has_fault(runs, function, has_larger_blocks) ||
                   makes_larger_garbage(runs, function)) {
            add_finding(runs, function, RP_BYTES_ASKED, RP_BUSIER);
        }
    }
    if (runs->rule.failed) {
        pb_keep_findings_from(&runs->rule, RP_BUSIER);
    } else if (runs->rule.finding_count > 0) {
        runs->rule.doubt = RP_UNSURE_SITES;
    }
}

static void list_functions(comparison *runs) {
    const pb_site_group *end = runs->groups->items + runs->groups->count;
    for (const pb_site_group *next = runs->groups->items; next < end;) {
        const pb_site_group *first = next;
        pb_site_group function = pb_empty_group(runs->groups);
        for (; next < end && pb_compare_sites(first->key, next->key, PB_SAME_FUNCTION) == 0;
             next++) {
            if (pb_counts_own_bytes(next)) {
                pb_join_groups(&function, next);
            }
        }
        if (function.site != NULL) {
            SC_APPEND(runs->functions, runs->function_count) = function;
            pb_join_groups(&runs->game, &function);
        }
    }
}

/* Runs without frames do the same work, however long they take. */
static void compare_lengths(comparison *runs) {
    const pb_parts *now = runs->groups->now->parts;
    const pb_parts *before = runs->groups->before->parts;
    const double by_frames = fmax(pb_frames_of(now) / pb_frames_of(before), 1);
    const double seconds_before = pb_seconds_of(before);
    runs->length = fmax(by_frames, seconds_before > 0 ? pb_seconds_of(now) / seconds_before : 1);
    runs->shared_part = (size_t)lround(LAST_PART / by_frames);
}

rp_check_rule pb_check_memory(const pb_groups *groups) {
    comparison runs = {.groups = groups, .game = pb_empty_group(groups)};
    list_functions(&runs);
    compare_lengths(&runs);
    runs.rule = (rp_check_rule){.asked = runs.function_count > 0,
                                .value = (double)runs.game.now.bytes_at_end,
                                .limit = (double)runs.game.before.bytes_at_end};
    judge(&runs);
    free(runs.functions);
    return runs.rule;
}
