/* The values in a scenario file: numbers, perhaps with a unit, and ranges of them. */
#ifndef SCENARIOS_SCENARIO_QUANTITY_H
#define SCENARIOS_SCENARIO_QUANTITY_H

#include "genres/scenario/scenario.h"

#include <scenarios/quantity.h>

extern const sc_quantity sc_object_count, sc_spawn_rate, sc_duration, sc_play_time, sc_frame_rate,
    sc_byte_size, sc_cost_ns;

/* Reads "2", "500 ms", "0.5-2" or "1 to 3 s". */
bool sc_parse_range(sc_text text, const sc_quantity *quantity, sc_range *range);

#endif
