/* The live objects of one type in a scenario, by age and by time of death. */
#ifndef SCENARIOS_SCENARIO_HERD_H
#define SCENARIOS_SCENARIO_HERD_H

#include <scenarios/builder.h>

#define SC_NEVER UINT32_MAX

/* Zeroed, with `builder` and `type` set. */
typedef struct sc_herd {
    sc_builder *builder;
    uint32_t type;
    uint32_t live;

    struct sc_herd_member *members; /* a ring by age; member 0 is its head, the rest slot + 1 */
    struct sc_herd_death *deaths;   /* a heap; entries of objects that left early are passed over */
    size_t member_capacity, death_capacity, death_count;
    uint32_t last_serial;
} sc_herd;

/* Gives false if the builder has failed. */
bool sc_herd_spawn(sc_herd *herd, uint32_t death_frame);

/* Needs a live object. */
void sc_herd_remove_oldest(sc_herd *herd);

/* Despawns those that die in this frame or earlier. */
void sc_herd_expire(sc_herd *herd, uint32_t frame);
void sc_herd_free(sc_herd *herd);

#endif
