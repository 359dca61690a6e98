#include "tune/verdict.h"

#include "system/memory.h"

#include <reports/number.h>

#include <math.h>
#include <stdlib.h>

enum {
    /* A recording has dozens of sites that run once a frame and would save some nanoseconds each.
     */
    MINOR_CALLS_PER_FRAME = 5,
    MINOR_DIVISOR = 20,

    MOST_TIMED_BYTES = 256 << 20, /* a dozen processes hold this much at once */
    LEAST_TIMED_SPAWNS = 100,     /* fewer would time a process's first calls, not the pool */
    POOL_COST_NS = 10             /* a generous price for a get and a return */
};

/* A rare type is worth a pool if its stated cost takes this share of one frame. */
static const double least_hitch_share = 0.001;

/* Takes the reason over. Gives true. */
static bool decide(rp_tuned_type *type, rp_verdict verdict, char *reason) {
    free(type->reason);
    type->verdict = verdict;
    type->untimed = false;
    type->reason = reason;
    return true;
}

static bool dont_pool(rp_tuned_type *type, char *reason) {
    return decide(type, RP_VERDICT_DONT_POOL, reason);
}

static bool inconclusive(rp_tuned_type *type, char *reason) {
    return decide(type, RP_VERDICT_INCONCLUSIVE, reason);
}

static rp_number rate_of(const rp_tuned_type *type) {
    return rp_rounded(type->usage.spawns_per_second);
}

static bool judge_unused(rp_tuned_type *type) {
    if (type->usage.spawns == 0) {
        return dont_pool(type, pb_copy_text("It is never made."));
    }
    if (type->lower_bound) {
        return inconclusive(type, pb_copy_text("Its count never rises in play, but counts hide an "
                                               "object that replaces another; log its events."));
    }
    return dont_pool(type, pb_copy_text("It is made only while loading."));
}

static bool judge_stated_cost(rp_tuned_type *type, double frame_seconds) {
    const double cost_ns = type->stated_cost_ns;
    const double burst_ns = cost_ns * type->usage.largest_burst;
    const rp_number cost = rp_duration(cost_ns);
    type->saved_us = (rp_interval){cost_ns * type->usage.spawns_per_frame / 1e3, NAN, NAN};
    if (cost_ns <= POOL_COST_NS) {
        return dont_pool(
            type, pb_format("Its stated cost of %s is about that of a pool itself.", cost.text));
    }
    if (type->usage.steady_per_second < RP_LEAST_SPAWNS_PER_SECOND &&
        burst_ns < least_hitch_share * frame_seconds * 1e9) {
        return dont_pool(type, pb_format("At its stated cost of %s it is rare, and its worst frame "
                                         "spends only %s on it.",
                                         cost.text, rp_duration(burst_ns).text));
    }
    return decide(type, RP_VERDICT_POOL,
                  pb_format("At its stated cost of %s, a pool saves %s a frame, and %s in its "
                            "worst frame.",
                            cost.text, rp_duration(type->saved_us.value * 1e3).text,
                            rp_duration(burst_ns).text));
}

static bool judge_rare(rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    if (type->lower_bound) {
        return inconclusive(type, pb_format("Its counts show only %s spawns a second in steady "
                                            "play, but they are a lower bound; log its events.",
                                            rp_rounded(usage->steady_per_second).text));
    }
    if (usage->play_spawns == 1) {
        return dont_pool(type, pb_copy_text("It is made once in play."));
    }
    if (usage->spawns_per_second < RP_LEAST_SPAWNS_PER_SECOND) {
        return dont_pool(type, pb_format("It is made only %s times a second, and a pool pays from "
                                         "about %d.",
                                         rate_of(type).text, RP_LEAST_SPAWNS_PER_SECOND));
    }
    return dont_pool(
        type,
        pb_format("Apart from a burst at frame %lld and any like it, it is made only %s times a "
                  "second, and a pool pays from about %d.",
                  (long long)usage->busiest_frame, rp_rounded(usage->steady_per_second).text,
                  RP_LEAST_SPAWNS_PER_SECOND));
}

bool pb_judge_usage(rp_tuned_type *type, sc_origin origin, double frame_seconds) {
    const rp_usage *usage = &type->usage;
    if (usage->play_spawns == 0) {
        return judge_unused(type);
    }
    if (type->stated_cost_ns > 0) {
        return judge_stated_cost(type, frame_seconds);
    }
    if (origin == SC_ORIGIN_ENGINE) {
        return inconclusive(type, pb_copy_text("An engine's object mostly costs construction and "
                                               "collection, which C timings miss; state its cost "
                                               "with --cost."));
    }
    if (usage->play_spawns == 1 || usage->steady_per_second < RP_LEAST_SPAWNS_PER_SECOND) {
        return judge_rare(type);
    }
    if (type->growing_buffer) {
        return dont_pool(type, pb_copy_text("It looks like a growing buffer: reserve its final "
                                            "size, or keep the buffer between uses."));
    }
    if (usage->only_grows) {
        return dont_pool(type, pb_copy_text("Its live count only grows, so a pool would have "
                                            "nothing to reuse."));
    }
    if (usage->play_spawns < LEAST_TIMED_SPAWNS) {
        return inconclusive(type, pb_format("Its %u spawns in play are too few to time; bring a "
                                            "longer run.",
                                            (unsigned)usage->play_spawns));
    }
    if (type->plan.bytes > MOST_TIMED_BYTES ||
        (uint64_t)usage->peak_live * type->size > MOST_TIMED_BYTES) {
        return inconclusive(type, pb_format("Its pool is over %s, too large to time.",
                                            rp_bytes(MOST_TIMED_BYTES).text));
    }
    inconclusive(type, pb_copy_text("Busier types were timed instead; raise --top to time it."));
    type->untimed = true;
    return false;
}

bool pb_judge_minor_site(rp_tuned_type *type, double busiest_per_frame) {
    const double calls = type->usage.spawns_per_frame;
    if (!type->call_site || calls >= MINOR_CALLS_PER_FRAME ||
        calls * MINOR_DIVISOR >= busiest_per_frame) {
        return false;
    }
    return dont_pool(
        type,
        pb_format(
            "Its %s calls a frame are too few to be worth a change, beside the busiest site's %s.",
            rp_rounded(calls).text, rp_rounded(busiest_per_frame).text));
}

static void judge_gain(rp_tuned_type *type, const rp_timing *plain_ecs) {
    char beside[192] = "";
    if (plain_ecs != NULL) {
        snprintf(beside, sizeof beside, "; plain ECS creation and destruction saves %s µs",
                 rp_rounded(plain_ecs->allocation_us.value).text);
    }
    decide(type, RP_VERDICT_POOL,
           pb_format("It is made %s%s times a second, and the %s pool saves %s µs a frame "
                     "over malloc for %s%s.",
                     type->lower_bound ? "at least " : "", rate_of(type).text, type->strategy,
                     rp_rounded(type->saved_us.value).text, rp_bytes((double)type->plan.bytes).text,
                     beside));
}

void pb_judge_timing(rp_tuned_type *type) {
    const rp_interval saved = type->saved_us;
    const rp_timing *plain_ecs = rp_timing_of(type, "ecs_plain");
    if (isnan(saved.low)) {
        inconclusive(type, pb_copy_text("Its gets and returns took too little time to measure."));
    } else if (saved.low > 0) {
        judge_gain(type, plain_ecs);
    } else if (plain_ecs != NULL) {
        inconclusive(type, pb_format("The %s pool is no faster than malloc, but an entity is not "
                                     "made with malloc; state what your ECS takes with --cost.",
                                     type->strategy));
    } else if (saved.high < 0) {
        dont_pool(type, pb_format("The %s pool costs %s µs a frame more than malloc.",
                                  type->strategy, rp_rounded(-saved.value).text));
    } else {
        inconclusive(type,
                     pb_format("The %s pool's saving over malloc is within the noise: %s to %s "
                               "µs a frame.",
                               type->strategy, rp_rounded(saved.low).text,
                               rp_rounded(saved.high).text));
    }
}
