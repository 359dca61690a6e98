/* Matches a log's ids to objects and hands the events to the builder. Each event waits for a few
 * more, while its place in the id map is fetched from memory: that wait is otherwise about half of
 * the time that a large log takes to load. */
#ifndef SCENARIOS_IMPORT_EVENT_QUEUE_H
#define SCENARIOS_IMPORT_EVENT_QUEUE_H

#include "id_map.h"
#include "import/rows.h"

#include <scenarios/builder.h>

typedef struct sc_logged_event {
    uint64_t line;
    uint32_t frames_passed; /* since the event before */
    uint32_t type;          /* SC_MAX_TYPES for a despawn of a type that never spawned */
    uint32_t thread;
    bool despawn;
} sc_logged_event;

enum {
    SC_QUEUED_EVENTS = 16
};

/* Zeroed, with `builder` and `rows` set. */
typedef struct sc_event_queue {
    sc_builder *builder;
    sc_rows *rows; /* takes the failures */
    uint64_t unknown_despawns, first_unknown_line;

    sc_id_map objects;
    size_t added, applied;
    struct sc_queued_event {
        sc_logged_event event;
        uint64_t key;
        int id_length;
        char id[44]; /* its start, for a message */
    } waiting[SC_QUEUED_EVENTS];
} sc_event_queue;

/* A failure may be that of an earlier event, and names that event's line. */
bool sc_event_queue_add(sc_event_queue *queue, sc_logged_event event, sc_text id);

/* Applies the waiting events. */
bool sc_event_queue_flush(sc_event_queue *queue);
void sc_event_queue_free(sc_event_queue *queue);

#endif
