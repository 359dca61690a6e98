/* Builds the tree of results.json. */
#include <reports/json.h>

#include "run/json/fields.h"
#include "run/json/frames.h"

#include <reports/text.h>

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static void set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        sc_out_of_memory();
    }
}

static void append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        sc_out_of_memory();
    }
}

/* Frees `text`. */
static json_t *take_text(char *text) {
    json_t *value = json_string(text);
    free(text);
    return value;
}

static json_t *facts_value(const rp_facts *facts) {
    json_t *object = json_object();
    for (size_t i = 0; i < facts->count; i++) {
        char *name = rp_text_as_utf8(facts->items[i].name);
        set(object, name, take_text(rp_text_as_utf8(facts->items[i].value)));
        free(name);
    }
    return object;
}

static json_t *amount_value(double amount) {
    return fabs(amount) <= RP_LARGEST_AMOUNT ? json_integer(llround(amount)) : json_null();
}

static json_t *field_value(const rp_field *field, const void *record) {
    const void *member = (const char *)record + field->offset;
    switch (field->kind) {
    case RP_FIELD_TEXT:
        return take_text(rp_text_as_utf8(*(char *const *)member));
    case RP_FIELD_FLAG:
        return json_boolean(*(const bool *)member);
    case RP_FIELD_U32:
        return json_integer(*(const uint32_t *)member);
    case RP_FIELD_U64:
        return json_integer((json_int_t) * (const uint64_t *)member);
    case RP_FIELD_SIZE:
        return json_integer((json_int_t) * (const size_t *)member);
    case RP_FIELD_HASH:
        return json_sprintf("%016" PRIx64, *(const uint64_t *)member);
    case RP_FIELD_AMOUNT:
    case RP_FIELD_DIFFERENCE:
        return amount_value(*(const double *)member);
    case RP_FIELD_SECONDS:
        return json_real(*(const double *)member);
    case RP_FIELD_ROLE:
        return json_string(rp_role_name(*(const rp_role *)member));
    case RP_FIELD_FACTS:
        return facts_value(member);
    }
    return NULL;
}

static void set_fields(json_t *object, const rp_field *fields, const void *record) {
    for (const rp_field *field = fields; field->name; field++) {
        set(object, field->name, field_value(field, record));
    }
}

/* An array of records is stored as one array for each field, which names each field only once. */
static json_t *columns_value(const rp_field *fields, const void *records, size_t size,
                             size_t count) {
    json_t *object = json_object();
    for (const rp_field *field = fields; field->name; field++) {
        json_t *column = json_array();
        for (size_t i = 0; i < count; i++) {
            append(column, field_value(field, (const char *)records + i * size));
        }
        set(object, field->name, column);
    }
    return object;
}

#define COLUMNS(fields, records, count) columns_value(fields, records, sizeof *(records), count)

static json_t *entrants_value(const rp_scenario *scenario, const rp_run_entrant *entrants,
                              size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        const rp_run_entrant *entrant = &entrants[i];
        json_t *memory = json_object();
        set_fields(memory, rp_memory_fields, &entrant->memory);
        set(memory, "samples",
            COLUMNS(rp_memory_sample_fields, entrant->memory.samples,
                    entrant->memory.sample_count));
        json_t *object = json_object();
        set_fields(object, rp_entrant_fields, entrant);
        set(object, "rounds", COLUMNS(rp_round_fields, entrant->rounds, scenario->round_count));
        set(object, "memory", memory);
        set(object, "frames", take_text(rp_frames_pack(entrant->frame_ns, scenario->frame_count)));
        append(array, object);
    }
    return array;
}

/* The first frame of each run of frames in the set, and the one after its last. */
static json_t *frame_set_value(const bool *frames, size_t frame_count) {
    json_t *ranges = json_array();
    size_t first = 0;
    for (size_t frame = 0; frames && frame <= frame_count; frame++) {
        if (frame == frame_count || !frames[frame]) {
            if (frame > first) {
                append(ranges, json_pack("[II]", (json_int_t)first, (json_int_t)frame));
            }
            first = frame + 1;
        }
    }
    return ranges;
}

static json_t *scenario_value(const rp_scenario *scenario) {
    json_t *notes = json_array();
    for (size_t i = 0; i < scenario->note_count; i++) {
        append(notes, take_text(rp_text_as_utf8(scenario->notes[i])));
    }
    json_t *object = json_object();
    set_fields(object, rp_scenario_fields, scenario);
    set(object, "first_frame", json_integer(scenario->first_frame));
    set(object, "loading", frame_set_value(scenario->loading, scenario->frame_count));
    set(object, "world_loads", frame_set_value(scenario->world_loads, scenario->frame_count));
    set(object, "notes", notes);
    set(object, "omissions",
        COLUMNS(rp_omission_fields, scenario->omissions, scenario->omission_count));
    set(object, "types", COLUMNS(rp_type_fields, scenario->types, scenario->type_count));
    set(object, "cells", entrants_value(scenario, scenario->entrants, scenario->entrant_count));
    set(object, "warmings", entrants_value(scenario, scenario->warmings, scenario->warming_count));
    return object;
}

bool rp_write_json(FILE *out, const rp_results *results, sc_error *error) {
    json_t *scenarios = json_array();
    for (size_t i = 0; i < results->scenario_count; i++) {
        append(scenarios, scenario_value(&results->scenarios[i]));
    }
    json_t *root = json_pack("{sssi}", "format", RP_FORMAT_NAME, "version", RP_RESULTS_VERSION);
    set_fields(root, rp_results_fields, results);
    set(root, "scenarios", scenarios);
    bool written = json_dumpf(root, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF;
    json_decref(root);
    return written || sc_fail(error, "a write failed; is the disk full?");
}
