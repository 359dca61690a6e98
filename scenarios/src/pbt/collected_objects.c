/* A sizing run may collect a million objects in every frame. Few of them are new, and a collector
 * keeps most in their order, so a sweep sorts only what is out of order. */
#include "pbt/collected_objects.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

void sc_collected_free(sc_collected_objects *objects) {
    free(objects->items);
    free(objects->ranges);
}

void sc_collected_add(sc_collected_objects *objects, sc_collected_object object) {
    SC_RESERVE(objects->items, objects->capacity, objects->count + 1);
    objects->items[objects->count++] = object;
}

void sc_collected_keep(sc_collected_objects *objects, sc_surviving_range range) {
    SC_RESERVE(objects->ranges, objects->range_capacity, objects->range_count + 1);
    objects->ranges[objects->range_count++] = range;
}

static int by_address(const void *left, const void *right) {
    const uint64_t a = ((const sc_collected_object *)left)->address;
    const uint64_t b = ((const sc_collected_object *)right)->address;
    return (a > b) - (a < b);
}

static int by_start(const void *left, const void *right) {
    const uint64_t a = ((const sc_surviving_range *)left)->from;
    const uint64_t b = ((const sc_surviving_range *)right)->from;
    return (a > b) - (a < b);
}

/* Sorts the objects after the ordered ones, and merges them in from the end. */
static void put_in_order(sc_collected_objects *objects) {
    size_t rest = objects->count - objects->ordered;
    if (rest == 0) {
        return;
    }
    sc_collected_object *items = objects->items;
    sc_collected_object *sorted = sc_alloc(rest, sizeof *sorted);
    memcpy(sorted, items + objects->ordered, rest * sizeof *sorted);
    qsort(sorted, rest, sizeof *sorted, by_address);
    for (size_t first = objects->ordered; rest > 0;) {
        const size_t place = first + rest - 1;
        const bool takes_first = first > 0 && items[first - 1].address > sorted[rest - 1].address;
        items[place] = takes_first ? items[--first] : sorted[--rest];
    }
    free(sorted);
    objects->ordered = objects->count;
}

void sc_collected_sweep(sc_collected_objects *objects, sc_death_visitor *visit, void *context) {
    put_in_order(objects);
    if (objects->range_count > 1) {
        qsort(objects->ranges, objects->range_count, sizeof *objects->ranges, by_start);
    }
    const size_t count = objects->count;
    sc_collected_object *moved = NULL;
    size_t moved_count = 0;
    size_t at = 0;
    objects->count = 0;
    for (size_t i = 0; i < count; i++) {
        sc_collected_object object = objects->items[i];
        while (at < objects->range_count &&
               objects->ranges[at].from + objects->ranges[at].bytes <= object.address) {
            at++;
        }
        if (at == objects->range_count || object.address < objects->ranges[at].from) {
            visit(context, &object);
        } else if (objects->ranges[at].to == objects->ranges[at].from) {
            objects->items[objects->count++] = object;
        } else {
            object.address += objects->ranges[at].to - objects->ranges[at].from;
            SC_APPEND(moved, moved_count) = object;
        }
    }
    objects->ordered = objects->count;
    objects->range_count = 0;
    for (size_t i = 0; i < moved_count; i++) {
        objects->items[objects->count++] = moved[i];
    }
    free(moved);
}
