/* A scenario file: a designer's description of a game, parsed and then simulated. */
#ifndef SCENARIOS_SCENARIO_SCENARIO_H
#define SCENARIOS_SCENARIO_SCENARIO_H

#include "import/importer.h"

enum {
    SC_SCENARIO_VERSION = 1,
    SC_MAX_PHASES = 1000
};

/* Drawn evenly. A single value has equal ends. */
typedef struct sc_range {
    double low, high;
} sc_range;

/* The part of a type that a phase can change. Durations are in seconds. */
typedef enum sc_setting {
    SC_SETTING_COUNT,    /* spawned when the game or a scene starts */
    SC_SETTING_RATE,     /* spawns a second */
    SC_SETTING_BURST,    /* spawned at once... */
    SC_SETTING_EVERY,    /* ...this often; 0 for only once a phase */
    SC_SETTING_DELAY,    /* from the phase's start to its first burst; negative: as `every` */
    SC_SETTING_WARNING,  /* how long ahead a burst is announced as a wave */
    SC_SETTING_LIFETIME, /* INFINITY: until the scene ends */
    SC_SETTINGS
} sc_setting;

typedef struct sc_behaviour {
    sc_range of[SC_SETTINGS];
} sc_behaviour;

typedef struct sc_scenario_type {
    sc_type declared; /* owns its name; a size of 0 is not given */
    sc_behaviour behaviour;
    bool replaces_oldest; /* at its cap; otherwise the spawn is skipped */
    bool persistent;      /* outlives scene changes */
    uint64_t line;
} sc_scenario_type;

typedef struct sc_override {
    uint32_t type;
    sc_setting setting;
    sc_range value;
} sc_override;

typedef struct sc_phase {
    double seconds;
    bool is_scene;
    double loading_seconds; /* negative: one frame of a scene, none of a phase */
    size_t first_override, override_count;
    uint64_t line;
} sc_phase;

typedef struct sc_scenario {
    double seconds; /* 0: the phases once, or a minute */
    double fps;     /* 0: the default */
    sc_scenario_type *types;
    uint32_t type_count;
    sc_phase *phases;
    uint32_t phase_count;
    sc_override *overrides;
    size_t override_count;
} sc_scenario;

/* Fills a zeroed scenario, which the caller frees even after a failure. */
bool sc_scenario_parse(sc_input *input, sc_scenario *scenario, sc_error *error);
void sc_scenario_free(sc_scenario *scenario);

/* Plays at the frame rate of the builder's trace. A failure's message does not name the file. */
bool sc_scenario_play(const sc_scenario *scenario, const sc_simulation *simulation,
                      sc_builder *builder, sc_error *error);

#endif
