#include "run/json/upgrade.h"

#include <stdbool.h>
#include <string.h>

/* Version 1 said by a note that a workload's types need stable addresses. */
static const char STABLE_TYPES_NOTE[] = "The game keeps pointers to what these call sites allocate";

static const char MOVED_TYPES_NOTE[] =
    "This run is from release 1.1 or before, whose array and ECS pools also moved the types that "
    "were declared stable. If the workload has any, measure it again.";

static bool starts_with(const json_t *value, const char *start) {
    const char *text = json_string_value(value);
    return text != NULL && strncmp(text, start, strlen(start)) == 0;
}

/* Adds a column with one value throughout, as long as the column `like`. */
static void add_column(json_t *columns, const char *name, const char *like, json_t *value) {
    json_t *column = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(columns, like)); i++) {
        json_array_append(column, value);
    }
    json_object_set_new(columns, name, column);
}

/* The ECS strategies had a hot/cold split, and a pool that moves objects moved those of all types.
 */
static void upgrade_entrants(const json_t *entrants) {
    for (size_t i = 0; i < json_array_size(entrants); i++) {
        json_t *entrant = json_array_get(entrants, i);
        const json_t *strategy = json_object_get(entrant, "strategy");
        const bool split = starts_with(strategy, "ecs_") || starts_with(strategy, "columns");
        json_object_set_new(entrant, "split", json_boolean(split));
        json_object_set_new(entrant, "with_stack", json_false());
        add_column(json_object_get(entrant, "rounds"), "worst_ns", "play_ns", json_null());
    }
}

static bool has_moving_pool(const json_t *entrants) {
    for (size_t i = 0; i < json_array_size(entrants); i++) {
        const json_t *entrant = json_array_get(entrants, i);
        if (json_is_true(json_object_get(entrant, "pooled")) &&
            json_is_false(json_object_get(entrant, "stable"))) {
            return true;
        }
    }
    return false;
}

static void upgrade_scenario(json_t *scenario) {
    json_t *notes = json_object_get(scenario, "notes");
    bool stable = false;
    for (size_t i = 0; i < json_array_size(notes); i++) {
        stable = stable || starts_with(json_array_get(notes, i), STABLE_TYPES_NOTE);
    }
    if (!stable && has_moving_pool(json_object_get(scenario, "cells"))) {
        json_array_append_new(notes, json_string(MOVED_TYPES_NOTE));
    }
    add_column(json_object_get(scenario, "types"), "stable", "name", json_boolean(stable));
    /* Its settings and notes say whether the heap was aged, which it weighed in another way. */
    json_object_set_new(scenario, "aged_heap", json_false());
    json_object_set_new(scenario, "evicted_bytes", json_integer(0));
    json_object_set_new(scenario, "world_load_name", json_string(""));
    json_object_set_new(scenario, "world_loads", json_array());
    upgrade_entrants(json_object_get(scenario, "cells"));
    upgrade_entrants(json_object_get(scenario, "warmings"));
}

void rp_upgrade_from_version_1(json_t *root) {
    const json_t *scenarios = json_object_get(root, "scenarios");
    for (size_t i = 0; i < json_array_size(scenarios); i++) {
        upgrade_scenario(json_array_get(scenarios, i));
    }
}
