#include "run/json/fields.h"

/* A member's name is its key in the file: renaming one needs a new format version. */
#define FIELD(record, member, kind)                                                                \
    { #member, RP_FIELD_##kind, offsetof(record, member) }

const rp_field rp_results_fields[] = {
    FIELD(rp_results, created, TEXT),   FIELD(rp_results, machine, FACTS),
    FIELD(rp_results, compiler, FACTS), FIELD(rp_results, versions, FACTS),
    FIELD(rp_results, settings, FACTS), {0},
};

const rp_field rp_scenario_fields[] = {
    FIELD(rp_scenario, name, TEXT),
    FIELD(rp_scenario, workload_hash, HASH),
    FIELD(rp_scenario, frame_seconds, SECONDS),
    FIELD(rp_scenario, threads, U32),
    FIELD(rp_scenario, lower_bound, FLAG),
    FIELD(rp_scenario, tuned, FLAG),
    FIELD(rp_scenario, aged_heap, FLAG),
    FIELD(rp_scenario, evicted_bytes, U64),
    FIELD(rp_scenario, world_load_name, TEXT),
    FIELD(rp_scenario, frame_count, SIZE),
    FIELD(rp_scenario, play_gets, U64),
    FIELD(rp_scenario, play_returns, U64),
    FIELD(rp_scenario, play_updates, U64),
    FIELD(rp_scenario, round_count, SIZE),
    {0},
};

const rp_field rp_type_fields[] = {
    FIELD(rp_type, name, TEXT),     FIELD(rp_type, size, U64),
    FIELD(rp_type, spawns, U64),    FIELD(rp_type, despawns, U64),
    FIELD(rp_type, peak_live, U64), FIELD(rp_type, prewarm, U64),
    FIELD(rp_type, stable, FLAG),   {0},
};

const rp_field rp_omission_fields[] = {
    FIELD(rp_omission, strategy, TEXT),
    FIELD(rp_omission, reason, TEXT),
    {0},
};

const rp_field rp_entrant_fields[] = {
    FIELD(rp_run_entrant, strategy, TEXT), FIELD(rp_run_entrant, allocator, TEXT),
    FIELD(rp_run_entrant, provider, TEXT), FIELD(rp_run_entrant, warming, TEXT),
    FIELD(rp_run_entrant, role, ROLE),     FIELD(rp_run_entrant, pooled, FLAG),
    FIELD(rp_run_entrant, stable, FLAG),   FIELD(rp_run_entrant, with_stack, FLAG),
    FIELD(rp_run_entrant, split, FLAG),    FIELD(rp_run_entrant, checksum, HASH),
    FIELD(rp_run_entrant, misses, AMOUNT), {0},
};

const rp_field rp_round_fields[] = {
    FIELD(rp_round, play_ns, AMOUNT),
    FIELD(rp_round, disturbed_ns, DIFFERENCE),
    FIELD(rp_round, iterate_ns, DIFFERENCE),
    FIELD(rp_round, setup_ns, AMOUNT),
    FIELD(rp_round, loading_ns, AMOUNT),
    FIELD(rp_round, warm_ns, AMOUNT),
    FIELD(rp_round, events_ns, DIFFERENCE),
    FIELD(rp_round, get_ns, DIFFERENCE),
    FIELD(rp_round, return_ns, DIFFERENCE),
    FIELD(rp_round, worst_ns, AMOUNT),
    {0},
};

const rp_field rp_memory_fields[] = {
    FIELD(rp_memory, peak_live_bytes, AMOUNT),
    FIELD(rp_memory, peak_reserved_bytes, AMOUNT),
    FIELD(rp_memory, peak_rss_bytes, DIFFERENCE),
    FIELD(rp_memory, mean_idle_bytes, DIFFERENCE),
    FIELD(rp_memory, held_reserved_bytes, AMOUNT),
    FIELD(rp_memory, held_rss_bytes, DIFFERENCE),
    {0},
};

const rp_field rp_memory_sample_fields[] = {
    FIELD(rp_memory_sample, frame, U32),
    FIELD(rp_memory_sample, live_bytes, AMOUNT),
    FIELD(rp_memory_sample, reserved_bytes, AMOUNT),
    {0},
};
