/* Where the allocations come from, whether or not a pool would help. */
#include "tuning/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A type, or all size classes of one call site. */
typedef struct entry {
    const rp_tuned_type *type; /* of the classes, the largest that play makes */
    double spawns_per_frame;
    double weight; /* orders the list */
    uint32_t least_size;
} entry;

typedef struct entries {
    entry *items;
    size_t count;
} entries;

static const char *place_of(const rp_tuned_type *type) {
    return type->site != NULL ? type->site : type->name;
}

static int by_weight(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    return strcmp(a->type->name, b->type->name);
}

static int by_place_then_size(const void *left, const void *right) {
    const rp_tuned_type *a = ((const entry *)left)->type;
    const rp_tuned_type *b = ((const entry *)right)->type;
    const int order = strcmp(place_of(a), place_of(b));
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

/* The types with a positive weight, heaviest first. Free the items. */
static entries collect(rp_document *document, const rp_tuned_scenario *scenario,
                       double (*weigh)(const rp_tuned_type *type)) {
    entries list = {.items = calloc(scenario->type_count + 1, sizeof(entry))};
    if (list.items == NULL) {
        document->failed = true;
        return list;
    }
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (weigh(type) > 0) {
            list.items[list.count++] =
                (entry){type, type->usage.spawns_per_frame, weigh(type), type->size};
        }
    }
    qsort(list.items, list.count, sizeof(entry), by_weight);
    return list;
}

static void join_size_classes(entries *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->items, list->count, sizeof(entry), by_place_then_size);
    entry *site = list->items;
    for (size_t i = 1; i < list->count; i++) {
        const entry *next = &list->items[i];
        if (strcmp(place_of(site->type), place_of(next->type)) == 0) {
            site->type = next->type;
            site->spawns_per_frame += next->spawns_per_frame;
            site->weight += next->weight;
        } else {
            *++site = *next;
        }
    }
    list->count = (size_t)(site - list->items) + 1;
    qsort(list->items, list->count, sizeof(entry), by_weight);
}

static void write_list_heading(rp_document *document, const char *title, size_t count,
                               size_t rows) {
    if (count > rows) {
        rp_heading(document, 3, "%s (%zu of %s)", title, rows, rp_count((double)count).text);
    } else {
        rp_heading(document, 3, "%s", title);
    }
}

static double spawn_rate(const rp_tuned_type *type) {
    return type->usage.spawns_per_frame;
}

void rp_tuning_busiest(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    const rp_column columns[] = {{"type", RP_ALIGN_LEFT},
                                 {rp_per(scenario), RP_ALIGN_RIGHT},
                                 {"burst", RP_ALIGN_RIGHT},
                                 {"p99 live", RP_ALIGN_RIGHT},
                                 {"life p50", RP_ALIGN_RIGHT},
                                 {"life p99", RP_ALIGN_RIGHT},
                                 {scenario->sliced ? "same slice" : "same frame", RP_ALIGN_RIGHT},
                                 {"advice", RP_ALIGN_LEFT}};
    entries list = collect(document, scenario, spawn_rate);
    if (list.count > 0) {
        rp_table table = RP_TABLE(columns);
        for (size_t i = 0; i < rp_at_most(list.count, rows); i++) {
            const rp_tuned_type *type = list.items[i].type;
            rp_table_name(&table, document, type->name);
            rp_table_text(&table, rp_rate(scenario, type->usage.spawns_per_frame).text);
            rp_table_text(&table, rp_count(type->usage.largest_burst).text);
            rp_table_text(&table, rp_count(type->usage.p99_live).text);
            rp_table_text(&table, rp_count(type->usage.lifetime_p50_frames).text);
            rp_table_text(&table, rp_count(type->usage.lifetime_p99_frames).text);
            rp_table_text(&table, rp_percent(type->usage.same_frame_share).text);
            rp_table_text(&table, type->decision.remedy != RP_REMEDY_NONE
                                      ? rp_remedy_name(type->decision.remedy)
                                      : rp_verdict_name(type->decision.verdict));
        }
        write_list_heading(document,
                           scenario->sliced ? "Most made in play, with lifetimes in slices"
                                            : "Most made in play, with lifetimes in frames",
                           list.count, rows);
        rp_document_table(document, &table);
    }
    free(list.items);
}

static double buffer_rate(const rp_tuned_type *type) {
    return type->decision.remedy == RP_REMEDY_RESERVE ? type->usage.spawns_per_frame : 0;
}

void rp_tuning_buffers(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    entries list = collect(document, scenario, buffer_rate);
    join_size_classes(&list);
    while (list.count > 0 && list.items[list.count - 1].spawns_per_frame <
                                 RP_LEAST_SPAWNS_PER_SECOND * scenario->frame_seconds) {
        list.count--;
    }
    double all_spawns = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        all_spawns += scenario->types[t].usage.spawns_per_frame;
    }
    if (list.count > 0) {
        write_list_heading(document, "Growing buffers: reserve, do not pool", list.count, rows);
    }
    for (size_t i = 0; i < rp_at_most(list.count, rows); i++) {
        const entry *site = &list.items[i];
        rp_item(document, place_of(site->type),
                "%s calls %s, %s of all, at sizes from %s up. Reserve %s.",
                rp_rate(scenario, site->spawns_per_frame).text, rp_per(scenario),
                rp_percent(site->spawns_per_frame / all_spawns).text,
                rp_bytes(site->least_size).text, rp_bytes(site->type->size).text);
    }
    free(list.items);
}

static double bytes_gained_per_second(const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    return usage->leaks        ? usage->gain_per_second * type->size
           : usage->only_grows ? usage->spawns_per_second * (1 - usage->reuse_share) * type->size
                               : 0;
}

void rp_tuning_growers(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    entries list = collect(document, scenario, bytes_gained_per_second);
    if (list.count > 0) {
        write_list_heading(document, "Growing without end: a leak or a cache", list.count, rows);
    }
    for (size_t i = 0; i < rp_at_most(list.count, rows); i++) {
        const rp_tuned_type *type = list.items[i].type;
        rp_item(document, type->name, "Gains %s a second, and reaches %s objects, %s.",
                rp_bytes(round(list.items[i].weight)).text, rp_count(type->usage.peak_live).text,
                rp_bytes((double)type->usage.peak_live * type->size).text);
    }
    free(list.items);
}

void rp_tuning_busy_frames(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    if (scenario->sliced) {
        return;
    }
    if (scenario->busy_frame_count > 0) {
        rp_heading(document, 3, "Worst play frames, by objects made");
    }
    const bool several = scenario->runs.count > 1;
    for (size_t i = 0; i < rp_at_most(scenario->busy_frame_count, rows); i++) {
        const rp_busy_frame *busy = &scenario->busy_frames[i];
        rp_item(document, NULL, "Frame %lld%s%s makes %s (%s), %s of them %s",
                (long long)busy->frame, several ? " of " : "",
                several ? scenario->runs.items[busy->run] : "", rp_count((double)busy->spawns).text,
                rp_bytes((double)busy->bytes).text, rp_count((double)busy->cause_spawns).text,
                busy->cause);
    }
}
