/* Whether a strategy can replay a trace, judged from the events themselves. */
#include "measure/measure.h"

#include "adapters/plugins.h"

#include <scenarios/base.h>

#include <stdlib.h>

typedef struct habits {
    bool oldest_first;
    bool changes_thread;
} habits;

typedef struct birth {
    uint32_t number; /* counts its type's spawns */
    uint32_t thread;
} birth;

typedef struct type_state {
    birth *births; /* by slot */
    uint32_t spawned;
    uint32_t despawned;
} type_state;

static habits observe(const sc_trace *trace) {
    type_state *types = sc_alloc(trace->outline.type_count, sizeof *types);
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        types[i].births = sc_alloc(trace->outline.types[i].peak_live, sizeof(birth));
    }
    habits found = {.oldest_first = true};
    for (const sc_event *event = trace->events; event < trace->events + trace->event_count;
         event++) {
        type_state *type = &types[event->type];
        birth *object = &type->births[event->slot];
        if (event->despawn) {
            found.oldest_first &= object->number == type->despawned++;
            found.changes_thread |= object->thread != event->thread;
        } else {
            *object = (birth){type->spawned++, event->thread};
        }
    }
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        free(types[i].births);
    }
    free(types);
    return found;
}

static bool returns_only_in_bulk(const sc_trace *trace) {
    uint64_t despawns = 0;
    uint64_t in_bulk = 0;
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        despawns += trace->outline.types[i].despawns;
    }
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        in_bulk += trace->outline.markers[i].kind == SC_MARKER_BULK_RETURN
                       ? trace->outline.markers[i].count
                       : 0;
    }
    return in_bulk == despawns && (trace->outline.parallel || trace->outline.thread_count <= 1);
}

static bool all_types_are_stable(const sc_trace *trace) {
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        if (trace->outline.types[type].spawns > 0 &&
            !sc_type_is_stable(&trace->outline.types[type])) {
            return false;
        }
    }
    return true;
}

const char *pb_measure_obstacle(const sc_trace *trace, const char *name) {
    const pb_strategy *strategy = pb_strategy_find(name);
    if (!strategy) {
        return "there is no such strategy";
    }
    uint32_t traits = strategy->traits;
    if ((traits & PB_STRATEGY_IN_PARTS) && pb_plugins_update() != NULL) {
        return "it keeps an object in parts, and the plug-in's update takes whole ones";
    }
    if (trace->outline.parallel && !(traits & PB_STRATEGY_ANY_THREAD)) {
        if (!(traits & PB_STRATEGY_PER_THREAD)) {
            return "it is not thread-safe, and this workload runs on two threads";
        }
        if (observe(trace).changes_thread) {
            return "each thread has its own pool, and here one thread returns what another got";
        }
    }
    if (!(traits & PB_STRATEGY_STABLE) && all_types_are_stable(trace)) {
        return "it moves objects, and every type here needs stable addresses";
    }
    if ((traits & PB_STRATEGY_OLDEST_FIRST) && trace->outline.lower_bound) {
        return "it can return only the oldest object, and live counts do not say which one goes";
    }
    if ((traits & PB_STRATEGY_OLDEST_FIRST) && !observe(trace).oldest_first) {
        return "it can return only the oldest object, and here objects go in another order";
    }
    if ((traits & PB_STRATEGY_BULK_ONLY) && !returns_only_in_bulk(trace)) {
        return "it can only return all objects together, and here they go one by one";
    }
    return NULL;
}
