/* The sentence that goes with each rule of a decision. */
#include "tuning/sections.h"

#include <math.h>

static const char *const plain[] = {
    [RP_REASON_COUNT_NEVER_RISES] =
        ("Its count never rises in play, but counts hide an object that "
         "replaces another; log its events."),
    [RP_REASON_ENGINE_OBJECT] = ("An engine's object mostly costs construction and collection, "
                                 "which C timings miss; state its cost with --cost."),
    [RP_REASON_IN_GAME_HEAP] =
        ("It is in one of the game's own heaps, so it costs no malloc, and "
         "its time is not measured. Its sizes hold; state its cost with --cost."),
    [RP_REASON_IN_FRAME_HEAP] = ("It is in one of the game's own heaps and ends within its frame, "
                                 "as in an arena, so it costs no malloc."),
    [RP_REASON_IN_GAME_POOL] =
        "It is in one of the game's own pools already, which these sizes suit.",
    [RP_REASON_GARBAGE] =
        "It is a class of the game's whose objects die in play, so a pool ends that garbage.",
    [RP_REASON_BUSY_SITE] = ("It is among the busiest sites, but this input does not hold its "
                             "time. Its sizes hold."),
    [RP_REASON_NO_REUSE] = ("Next to none of its blocks could take a freed one's place, so a pool "
                            "would have nothing to reuse."),
    [RP_REASON_UNEVEN_GROWTH] = ("It enlarges blocks, but no size that is cheap to reserve would "
                                 "end a quarter of its calls."),
    [RP_REASON_NOT_TIMED] = "Busier types were timed instead; raise --top to time it.",
    [RP_REASON_TOO_QUICK_TO_TIME] = "Its gets and returns took too little time to measure.",
    [RP_REASON_KEPT] =
        "It is kept from the earlier tuning, since a pooled type no longer calls malloc.",
    [RP_REASON_LEAK] = "Its site keeps growing, as a leak does, so it has no size.",
    [RP_REASON_NOT_OURS] =
        "It is in a driver or a system library, where only another malloc or a setting helps.",
    [RP_REASON_NEVER_MADE] = "It is never made.",
    [RP_REASON_ONLY_LOADING] = "It is made only while loading.",
    [RP_REASON_MADE_ONCE] = "It is made once in play.",
    [RP_REASON_ONLY_GROWS] = "Its live count only grows, so a pool would have nothing to reuse.",
};

#define SAY(...) (snprintf(said.text, sizeof said.text, __VA_ARGS__), said)

static rp_reason_text gain(const rp_tuned_scenario *scenario, const rp_tuned_type *type) {
    rp_reason_text said = {""};
    const rp_reason_text beside = isnan(type->timing.plain_ecs_us)
                                      ? said
                                      : SAY("; plain ECS creation and destruction saves %s µs",
                                            rp_rounded(type->timing.plain_ecs_us).text);
    return SAY("It is made %s%s times a second, and the %s pool saves %s µs %s over malloc "
               "for %s%.100s.",
               type->lower_bound ? "at least " : "", rp_rounded(type->usage.spawns_per_second).text,
               type->decision.strategy, rp_rate(scenario, type->decision.saved_us.value).text,
               rp_per(scenario), rp_bytes((double)type->plan.bytes).text, beside.text);
}

static rp_reason_text growing_buffer(const rp_change *change) {
    rp_reason_text said;
    if (change == NULL || change->block_bytes == 0) {
        return SAY("It looks like a growing buffer: reserve its usual final size, or keep the "
                   "buffer between uses.");
    }
    return SAY("Its site enlarges buffers: reserve %s there, which adds at most %s.",
               rp_bytes(change->block_bytes).text, rp_bytes((double)change->memory_bytes).text);
}

static rp_reason_text minor_site(const rp_tuned_scenario *scenario, const rp_usage *usage) {
    rp_reason_text said;
    const rp_number calls = rp_rate(scenario, usage->spawns_per_frame);
    if (isnan(usage->game_us) || scenario->advice.answer == RP_GAME_NOT_TIMED) {
        return SAY("Its %s calls %s are too small a part of the game's to be worth a change.",
                   calls.text, rp_per(scenario));
    }
    if (usage->play_spawns < RP_LEAST_SITE_CALLS) {
        return SAY("It is made only %u times in play.", (unsigned)usage->play_spawns);
    }
    return SAY("Its %s calls %s take %s µs in the game, too little to be worth a change.",
               calls.text, rp_per(scenario), rp_rate(scenario, usage->game_us).text);
}

rp_reason_text rp_reason_of(const rp_tuned_scenario *scenario, const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    const char *strategy = type->decision.strategy;
    const rp_interval saved = type->decision.saved_us;
    const rp_number cost = rp_duration(type->stated_cost_ns);
    const rp_number burst = rp_duration(type->stated_cost_ns * usage->largest_burst);
    const rp_number steady = rp_rounded(usage->steady_per_second);
    rp_reason_text said;
    switch (type->decision.reason) {
    case RP_REASON_GAIN:
        return gain(scenario, type);
    case RP_REASON_STATED_COST:
        return SAY("At its stated cost of %s, a pool saves %s a %s, and %s in its worst %s.",
                   cost.text, rp_duration(saved.value * 1e3).text, rp_frame_word(scenario),
                   burst.text, rp_frame_word(scenario));
    case RP_REASON_STATED_COST_TOO_LOW:
        return SAY("Its stated cost of %s is about that of a pool itself.", cost.text);
    case RP_REASON_STATED_COST_TOO_RARE:
        return SAY("At its stated cost of %s it is rare, and its worst %s spends only %s on it.",
                   cost.text, rp_frame_word(scenario), burst.text);
    case RP_REASON_COUNTS_TOO_LOW:
        return SAY("Its counts show only %s spawns a second in steady play, but they are a lower "
                   "bound; log its events.",
                   steady.text);
    case RP_REASON_TOO_FEW_TO_TIME:
        return SAY("Its %u spawns in play are too few to time; bring a longer run.",
                   (unsigned)usage->play_spawns);
    case RP_REASON_TOO_LARGE_TO_TIME:
        return SAY("Its pool is over %s, too large to time.", rp_bytes(RP_MOST_TIMED_BYTES).text);
    case RP_REASON_ENTITY_WITHOUT_GAIN:
        return SAY("The %s pool is no faster than malloc, but an entity is not made with malloc; "
                   "state what your ECS takes with --cost.",
                   strategy);
    case RP_REASON_WITHIN_NOISE:
        return SAY("The %s pool's saving over malloc is within the noise: %s to %s µs %s.",
                   strategy, rp_rate(scenario, saved.low).text, rp_rate(scenario, saved.high).text,
                   rp_per(scenario));
    case RP_REASON_RARE:
        return SAY("It is made only %s times a second, and a pool pays from about %d.",
                   rp_rounded(usage->spawns_per_second).text, RP_LEAST_SPAWNS_PER_SECOND);
    case RP_REASON_RARE_BUT_FOR_BURSTS:
        return SAY("Apart from a burst at %s %lld and any like it, it is made only %s times a "
                   "second, and a pool pays from about %d.",
                   rp_frame_word(scenario), (long long)usage->busiest_frame, steady.text,
                   RP_LEAST_SPAWNS_PER_SECOND);
    case RP_REASON_COSTLY_SITE:
        return SAY("Its %s calls %s take %s µs in the game, and a change saves at most that.",
                   rp_rate(scenario, usage->spawns_per_frame).text, rp_per(scenario),
                   rp_rate(scenario, usage->game_us).text);
    case RP_REASON_MINOR_SITE:
        return minor_site(scenario, usage);
    case RP_REASON_GROWING_BUFFER:
        return growing_buffer(rp_change_of(scenario, type));
    case RP_REASON_LOSS:
        return SAY("The %s pool costs %s µs %s more than malloc.", strategy,
                   rp_rate(scenario, -saved.value).text, rp_per(scenario));
    default:
        return SAY("%s", plain[type->decision.reason]);
    }
}
