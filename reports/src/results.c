#include <reports/results.h>

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

const char *const rp_main_pools[] = {"stack", "concurrent", "array", "ecs_tag", NULL};

void rp_facts_add(rp_facts *facts, const char *name, const char *value) {
    SC_APPEND(facts->items, facts->count) = (rp_fact){sc_copy_text(name), sc_copy_text(value)};
}

const char *rp_facts_find(const rp_facts *facts, const char *name) {
    for (size_t i = 0; i < facts->count; i++) {
        if (strcmp(facts->items[i].name, name) == 0) {
            return facts->items[i].value;
        }
    }
    return NULL;
}

static void free_facts(rp_facts *facts) {
    for (size_t i = 0; facts->items && i < facts->count; i++) {
        free(facts->items[i].name);
        free(facts->items[i].value);
    }
    free(facts->items);
    *facts = (rp_facts){0};
}

void rp_entrant_free(rp_run_entrant *entrant) {
    free(entrant->strategy);
    free(entrant->allocator);
    free(entrant->provider);
    free(entrant->warming);
    free(entrant->rounds);
    free(entrant->frame_ns);
    free(entrant->memory.samples);
}

static void free_entrants(rp_run_entrant *entrants, size_t count) {
    for (size_t i = 0; entrants && i < count; i++) {
        rp_entrant_free(&entrants[i]);
    }
    free(entrants);
}

void rp_scenario_free(rp_scenario *scenario) {
    for (size_t i = 0; scenario->types && i < scenario->type_count; i++) {
        free(scenario->types[i].name);
    }
    for (size_t i = 0; scenario->omissions && i < scenario->omission_count; i++) {
        free(scenario->omissions[i].strategy);
        free(scenario->omissions[i].reason);
    }
    for (size_t i = 0; scenario->notes && i < scenario->note_count; i++) {
        free(scenario->notes[i]);
    }
    free_entrants(scenario->entrants, scenario->entrant_count);
    free_entrants(scenario->warmings, scenario->warming_count);
    free(scenario->name);
    free(scenario->loading);
    free(scenario->world_loads);
    free(scenario->world_load_name);
    free(scenario->types);
    free(scenario->omissions);
    free(scenario->notes);
    *scenario = (rp_scenario){0};
}

void rp_results_free(rp_results *results) {
    for (size_t i = 0; results->scenarios && i < results->scenario_count; i++) {
        rp_scenario_free(&results->scenarios[i]);
    }
    free(results->scenarios);
    free(results->created);
    free_facts(&results->machine);
    free_facts(&results->compiler);
    free_facts(&results->versions);
    free_facts(&results->settings);
    *results = (rp_results){0};
}

const char *rp_role_name(rp_role role) {
    static const char *const names[] = {[RP_ROLE_CANDIDATE] = "candidate",
                                        [RP_ROLE_BASELINE] = "baseline",
                                        [RP_ROLE_CONTROL] = "control",
                                        [RP_ROLE_FLOOR] = "floor"};
    return (size_t)role < sizeof names / sizeof *names ? names[role] : NULL;
}

const char *rp_entrant_strategy(const rp_run_entrant *entrant) {
    return entrant->role == RP_ROLE_CONTROL ? "control" : entrant->strategy;
}

int rp_entrant_order(const rp_run_entrant *a, const rp_run_entrant *b) {
    int order = strcmp(rp_entrant_strategy(a), rp_entrant_strategy(b));
    return order ? order : strcmp(a->allocator, b->allocator);
}
