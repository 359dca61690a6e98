#include "import/event_queue.h"

typedef struct sc_queued_event queued_event;

#define FAIL(queue, line, ...)                                                                     \
    ((queue)->applied = (queue)->added, (queue)->rows->failed = true,                              \
     sc_input_fail((queue)->rows->input, line, (queue)->rows->error, __VA_ARGS__))

static bool apply_spawn(sc_event_queue *queue, const queued_event *next) {
    const sc_logged_event *event = &next->event;
    bool added;
    sc_object *object = sc_id_map_put(&queue->objects, next->key, &added);
    if (!added) {
        return FAIL(queue, event->line,
                    "a second spawn of type '%.100s' with id '%.*s', which is still live",
                    sc_builder_outline(queue->builder)->types[event->type].name, next->id_length,
                    next->id);
    }
    object->slot = sc_builder_spawn(queue->builder, event->type, event->thread);
    object->type = (uint16_t)event->type;
    return true;
}

static void apply_despawn(sc_event_queue *queue, const queued_event *next) {
    const sc_logged_event *event = &next->event;
    sc_object object;
    if (event->type != SC_MAX_TYPES && sc_id_map_take(&queue->objects, next->key, &object)) {
        sc_builder_despawn(queue->builder, object.type, object.slot, event->thread);
        return;
    }
    if (queue->unknown_despawns == 0) {
        queue->first_unknown_line = event->line;
    }
    queue->unknown_despawns++;
}

static bool apply_next(sc_event_queue *queue) {
    const queued_event *next = &queue->waiting[queue->applied % SC_QUEUED_EVENTS];
    queue->applied++;
    if (next->event.frames_passed > 0) {
        sc_builder_advance(queue->builder, next->event.frames_passed);
    }
    if (next->event.despawn) {
        apply_despawn(queue, next);
    } else if (!apply_spawn(queue, next)) {
        return false;
    }
    const char *failure = sc_builder_failure(queue->builder);
    if (failure != NULL) {
        return FAIL(queue, next->event.line, "%s", failure);
    }
    return true;
}

bool sc_event_queue_add(sc_event_queue *queue, sc_logged_event event, sc_text id) {
    queued_event *last = &queue->waiting[queue->added % SC_QUEUED_EVENTS];
    queue->added++;
    last->event = event;
    last->key = sc_text_hash(id, event.type);
    sc_id_map_prefetch(&queue->objects, last->key);
    last->id_length = (int)(id.length < sizeof last->id ? id.length : sizeof last->id);
    memcpy(last->id, id.start, (size_t)last->id_length);
    if (queue->added - queue->applied < SC_QUEUED_EVENTS) {
        return true;
    }
    return apply_next(queue);
}

bool sc_event_queue_flush(sc_event_queue *queue) {
    while (queue->applied < queue->added) {
        if (!apply_next(queue)) {
            return false;
        }
    }
    return true;
}

void sc_event_queue_free(sc_event_queue *queue) {
    sc_id_map_free(&queue->objects);
}
