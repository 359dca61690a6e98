#include "synthetic.h"

#include "check.h"

typedef struct recipe {
    const char *strategy;
    const char *allocator;
    rp_role role;
    bool pooled;
    bool stable;
    double frame_ns;
    double iterate_ns;
    double rss_bytes;
} recipe;

static const recipe recipes[ENTRANT_NAMED_COUNT] = {
    {"malloc", "system", RP_ROLE_BASELINE, false, true, 100e3, 40e3, 1048576},
    {"malloc", "system", RP_ROLE_CONTROL, false, true, 100e3, 40e3, 1048576},
    {"noop", "system", RP_ROLE_FLOOR, false, false, 5e3, 1e3, 0},
    {"malloc", "jemalloc", RP_ROLE_CANDIDATE, false, true, 80e3, 40e3, 2097152},
    {"stack", "system", RP_ROLE_CANDIDATE, true, true, 50e3, 38e3, 786432},
    {"array", "system", RP_ROLE_CANDIDATE, true, false, 25e3, 10e3, 524288},
};

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        abort();
    }
    return memory;
}

static double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return ((double)(*state >> 11) + 0.5) / 9007199254740992.0;
}

static double normal(uint64_t *state) {
    double radius = sqrt(-2 * log(uniform(state)));
    return radius * cos(2 * M_PI * uniform(state));
}

static rp_memory make_memory(const recipe *made_of) {
    rp_memory memory = {400000,
                        made_of->rss_bytes,
                        made_of->rss_bytes,
                        1000,
                        2048,
                        4096,
                        zeroed(3, sizeof(rp_memory_sample)),
                        3};
    for (uint32_t i = 0; i < 3; i++) {
        memory.samples[i] = (rp_memory_sample){i * 100, i * 200000.0, made_of->rss_bytes * i / 2};
    }
    return memory;
}

static rp_run_entrant make_entrant(const recipe *made_of, const rp_scenario *scenario,
                                   synthetic_run *run) {
    rp_run_entrant entrant = {.strategy = strdup(made_of->strategy),
                              .allocator = strdup(made_of->allocator),
                              .provider = strdup("libc.so.6"),
                              .warming = strdup("startup"),
                              .role = made_of->role,
                              .pooled = made_of->pooled,
                              .stable = made_of->stable,
                              .checksum = made_of->role == RP_ROLE_FLOOR ? 0 : 0xFEDCBA9876543210,
                              .misses = made_of->pooled ? 3 : NAN,
                              .rounds = zeroed(scenario->round_count, sizeof(rp_round)),
                              .frame_ns = zeroed(scenario->frame_count, sizeof(double)),
                              .memory = make_memory(made_of)};
    for (size_t i = 0; i < scenario->round_count; i++) {
        double drift = run->noise > 0 ? 1 + 0.1 * (double)(i % 4) : 1;
        double frames = SYNTHETIC_PLAY_FRAMES * run->machine_pace * drift *
                        exp(run->noise * normal(&run->seed));
        double events_ns = frames * (made_of->frame_ns - made_of->iterate_ns);
        entrant.rounds[i] =
            (rp_round){.play_ns = frames * made_of->frame_ns,
                       .iterate_ns = frames * made_of->iterate_ns,
                       .setup_ns = 7000,
                       .loading_ns = 9e6,
                       .warm_ns = frames * made_of->frame_ns / 2,
                       .events_ns = events_ns,
                       .get_ns = events_ns * 0.75,
                       .return_ns = events_ns * 0.25,
                       .worst_ns = 5 * frames * made_of->frame_ns / SYNTHETIC_PLAY_FRAMES};
    }
    for (size_t i = 0; i < scenario->frame_count; i++) {
        double factor = scenario->loading[i] ? 100 : i == SYNTHETIC_SPIKE_FRAME ? 5 : 1;
        entrant.frame_ns[i] = made_of->frame_ns * factor;
    }
    return entrant;
}

static void add_entrants(rp_scenario *scenario, synthetic_run *run) {
    scenario->entrant_count = ENTRANT_NAMED_COUNT + run->extra_pools;
    scenario->entrants = zeroed(scenario->entrant_count, sizeof(rp_run_entrant));
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        recipe made_of = recipes[i < ENTRANT_NAMED_COUNT ? i : ENTRANT_STACK];
        char name[32];
        if (i >= ENTRANT_NAMED_COUNT) {
            snprintf(name, sizeof name, "pool%zu", i);
            made_of.strategy = name;
            made_of.frame_ns += 2e3 * (double)i;
        }
        scenario->entrants[i] = make_entrant(&made_of, scenario, run);
    }
    scenario->warming_count = 2;
    scenario->warmings = zeroed(2, sizeof(rp_run_entrant));
    for (size_t i = 0; i < 2; i++) {
        scenario->warmings[i] = make_entrant(&recipes[ENTRANT_STACK], scenario, run);
    }
    synthetic_rename(&scenario->warmings[0].warming, "none");
}

static rp_scenario make_scenario(size_t index, synthetic_run *run) {
    char name[32];
    snprintf(name, sizeof name, "game%zu", index + 1);
    size_t frames = SYNTHETIC_LOADING_FRAMES + SYNTHETIC_PLAY_FRAMES;
    rp_scenario scenario = {.name = strdup(name),
                            .workload_hash = 0x8000000000000001 + index,
                            .frame_seconds = 1.0 / 60,
                            .threads = 1,
                            .frame_count = frames,
                            .loading = zeroed(frames, sizeof(bool)),
                            .play_gets = 10 * SYNTHETIC_PLAY_FRAMES,
                            .play_returns = 10 * SYNTHETIC_PLAY_FRAMES,
                            .play_updates = 100 * SYNTHETIC_PLAY_FRAMES,
                            .round_count = run->rounds ? run->rounds : 5,
                            .types = zeroed(1, sizeof(rp_type)),
                            .type_count = 1,
                            .omissions = zeroed(1, sizeof(rp_omission)),
                            .omission_count = 1,
                            .notes = zeroed(1, sizeof(char *)),
                            .note_count = 1};
    for (size_t i = 0; i < SYNTHETIC_LOADING_FRAMES; i++) {
        scenario.loading[i] = true;
    }
    scenario.types[0] = (rp_type){strdup("bullet"), 64, 2100, 2000, 100, 128, false};
    scenario.omissions[0] = (rp_omission){strdup("ring"), strdup("objects die out of order")};
    scenario.notes[0] = strdup("the opening burst counts as loading");
    add_entrants(&scenario, run);
    return scenario;
}

rp_results synthetic_results(synthetic_run run) {
    run.machine_pace = run.machine_pace > 0 ? run.machine_pace : 1;
    run.seed *= 0x9E3779B97F4A7C15;
    rp_results results = {.created = strdup("2030-01-02T03:04:05Z"),
                          .scenario_count = run.scenarios ? run.scenarios : 1};
    rp_facts_add(&results.machine, "cpu", "Made-up CPU");
    rp_facts_add(&results.compiler, "name", "cc 1");
    rp_facts_add(&results.versions, "poolbench", "1.0.0");
    rp_facts_add(&results.settings, "seed", "1");
    results.scenarios = zeroed(results.scenario_count, sizeof(rp_scenario));
    for (size_t i = 0; i < results.scenario_count; i++) {
        results.scenarios[i] = make_scenario(i, &run);
    }
    return results;
}

void synthetic_slow_down(rp_scenario *scenario, size_t entrant, double factor) {
    for (size_t i = 0; i < scenario->round_count; i++) {
        scenario->entrants[entrant].rounds[i].play_ns *= factor;
    }
}

void synthetic_rename(char **name, const char *text) {
    free(*name);
    *name = strdup(text);
}
