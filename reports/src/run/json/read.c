#include <reports/json.h>

#include "run/json/consistency.h"
#include "run/json/frames.h"
#include "run/json/read_fields.h"
#include "run/json/upgrade.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool read_memory(const json_t *object, rp_memory *memory, sc_error *error) {
    rp_records samples = {0};
    bool read = rp_read_fields(object, rp_memory_fields, memory, error) &&
                rp_read_columns(object, "samples", rp_memory_sample_fields, sizeof *memory->samples,
                                &samples, error);
    memory->samples = samples.items;
    memory->sample_count = samples.count;
    return read || rp_fail_inside(error, "memory", SIZE_MAX);
}

static bool read_frames(const json_t *text, size_t count, rp_run_entrant *entrant,
                        sc_error *error) {
    /* A frame takes a character at least, which bounds what a false count can allocate. */
    if (json_is_string(text) && json_string_length(text) >= count) {
        entrant->frame_ns = sc_alloc(count, sizeof *entrant->frame_ns);
        if (rp_frames_unpack(json_string_value(text), entrant->frame_ns, count)) {
            return true;
        }
    }
    return sc_fail(error, "frames does not hold the %zu times that frame_count promises", count);
}

static bool read_entrant(const json_t *object, const rp_scenario *scenario, rp_run_entrant *entrant,
                         sc_error *error) {
    rp_records rounds = {0};
    bool read =
        rp_read_fields(object, rp_entrant_fields, entrant, error) &&
        rp_read_columns(object, "rounds", rp_round_fields, sizeof *entrant->rounds, &rounds, error);
    entrant->rounds = rounds.items;
    if (read && rounds.count != scenario->round_count) {
        return sc_fail(error, "rounds holds %zu, but round_count is %zu", rounds.count,
                       scenario->round_count);
    }
    return read && read_memory(json_object_get(object, "memory"), &entrant->memory, error) &&
           read_frames(json_object_get(object, "frames"), scenario->frame_count, entrant, error);
}

static bool read_entrants(const json_t *object, const char *key, const rp_scenario *scenario,
                          rp_run_entrant **entrants, size_t *count, sc_error *error) {
    rp_records records;
    if (!rp_make_records(object, key, sizeof **entrants, &records, error)) {
        return false;
    }
    *entrants = records.items;
    *count = records.count;
    for (size_t i = 0; i < records.count; i++) {
        const json_t *entrant = json_array_get(json_object_get(object, key), i);
        if (!read_entrant(entrant, scenario, &(*entrants)[i], error)) {
            return rp_fail_inside(error, key, i);
        }
    }
    return true;
}

/* Call it after an entrant was read, whose frames vouch for frame_count. */
static bool read_frame_set(const json_t *object, const char *key, size_t frame_count, bool **set,
                           sc_error *error) {
    const json_t *ranges = json_object_get(object, key);
    if (!json_is_array(ranges)) {
        return sc_fail(error, "%s is not a list", key);
    }
    *set = sc_alloc(frame_count, sizeof **set);
    json_int_t previous_end = 0;
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        json_int_t first = 0;
        json_int_t end = 0;
        if (json_unpack(json_array_get(ranges, i), "[II!]", &first, &end) != 0 ||
            first < previous_end || end <= first || (uint64_t)end > frame_count) {
            return sc_fail(error, "%s[%zu] is not a range of frames after the one before", key, i);
        }
        for (json_int_t frame = first; frame < end; frame++) {
            (*set)[frame] = true;
        }
        previous_end = end;
    }
    return true;
}

static bool read_notes(const json_t *object, rp_scenario *scenario, sc_error *error) {
    static const rp_field note = {"note", RP_FIELD_TEXT, 0};
    rp_records notes;
    bool read = rp_make_records(object, "notes", sizeof *scenario->notes, &notes, error);
    scenario->notes = notes.items;
    scenario->note_count = notes.count;
    for (size_t i = 0; i < notes.count; i++) {
        const json_t *text = json_array_get(json_object_get(object, "notes"), i);
        if (!rp_read_field(text, &note, &scenario->notes[i], error)) {
            return rp_fail_inside(error, "notes", i);
        }
    }
    return read;
}

/* It may be left out. */
static bool read_first_frame(const json_t *number, rp_scenario *scenario, sc_error *error) {
    scenario->first_frame = json_integer_value(number);
    return !number ||
           (json_is_integer(number) && scenario->first_frame >= -RP_MAX_FIRST_FRAME &&
            scenario->first_frame <= RP_MAX_FIRST_FRAME) ||
           sc_fail(error, "first_frame is not a whole number in range");
}

static bool read_workload(const json_t *object, rp_scenario *scenario, sc_error *error) {
    if (!rp_read_fields(object, rp_scenario_fields, scenario, error)) {
        return false;
    }
    rp_records types = {0};
    const bool has_types =
        rp_read_columns(object, "types", rp_type_fields, sizeof(rp_type), &types, error);
    scenario->types = types.items;
    scenario->type_count = types.count;
    if (!has_types) {
        return false;
    }
    rp_records omissions = {0};
    const bool has_omissions = rp_read_columns(object, "omissions", rp_omission_fields,
                                               sizeof(rp_omission), &omissions, error);
    scenario->omissions = omissions.items;
    scenario->omission_count = omissions.count;
    if (!has_omissions || !read_notes(object, scenario, error)) {
        return false;
    }
    return read_first_frame(json_object_get(object, "first_frame"), scenario, error);
}

static bool read_scenario(const json_t *object, rp_scenario *scenario, sc_error *error) {
    if (!read_workload(object, scenario, error)) {
        return false;
    }
    if (!read_entrants(object, "cells", scenario, &scenario->entrants, &scenario->entrant_count,
                       error)) {
        return false;
    }
    if (!read_entrants(object, "warmings", scenario, &scenario->warmings, &scenario->warming_count,
                       error)) {
        return false;
    }
    if (!rp_check_scenario(scenario, error)) {
        return false;
    }
    if (!read_frame_set(object, "loading", scenario->frame_count, &scenario->loading, error)) {
        return false;
    }
    return read_frame_set(object, "world_loads", scenario->frame_count, &scenario->world_loads,
                          error);
}

static bool read_results(const json_t *root, rp_results *results, sc_error *error) {
    rp_records scenarios;
    if (!rp_read_fields(root, rp_results_fields, results, error) ||
        !rp_make_records(root, "scenarios", sizeof(rp_scenario), &scenarios, error)) {
        return false;
    }
    results->scenarios = scenarios.items;
    results->scenario_count = scenarios.count;
    for (size_t i = 0; i < scenarios.count; i++) {
        const json_t *object = json_array_get(json_object_get(root, "scenarios"), i);
        if (!read_scenario(object, &results->scenarios[i], error)) {
            return rp_fail_inside(error, "scenarios", i);
        }
    }
    return rp_check_scenario_names(results, error);
}

static bool check_format(const json_t *root, sc_error *error) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcmp(format, RP_FORMAT_NAME) != 0) {
        return sc_fail(error, "this JSON is not from `poolbench run`: its \"format\" is not \"%s\"",
                       RP_FORMAT_NAME);
    }
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version < 1) {
        return sc_fail(error, "the file is damaged: version is not a positive whole number");
    }
    if (version > RP_RESULTS_VERSION) {
        return sc_fail(error,
                       "the file has format version %lld, but this poolbench reads up to version "
                       "%d; use a newer poolbench",
                       (long long)version, RP_RESULTS_VERSION);
    }
    return true;
}

typedef struct source {
    FILE *in;
    size_t length; /* read so far */
    bool utf16;
} source;

/* Drops the byte order mark that Windows editors add. */
static size_t read_block(void *buffer, size_t capacity, void *context) {
    source *from = context;
    size_t length = fread(buffer, 1, capacity, from->in);
    if (from->length == 0 && length >= 3) {
        from->utf16 = memcmp(buffer, "\xFF\xFE", 2) == 0 || memcmp(buffer, "\xFE\xFF", 2) == 0;
        if (memcmp(buffer, "\xEF\xBB\xBF", 3) == 0) {
            memset(buffer, ' ', 3);
        }
    }
    from->length += length;
    return length;
}

static bool explain_syntax(const source *from, const json_error_t *fault, sc_error *error) {
    if (ferror(from->in)) {
        return sc_fail(error, "cannot read it: %s", strerror(errno));
    }
    if (from->length == 0) {
        return sc_fail(error, "the file is empty");
    }
    if (from->utf16) {
        return sc_fail(error, "the file is in UTF-16; save it as UTF-8");
    }
    bool at_end = feof(from->in) && (size_t)fault->position == from->length;
    if (json_error_code(fault) == json_error_premature_end_of_input) {
        return sc_fail(error, "the file is truncated: it ends after %zu bytes", from->length);
    }
    return sc_fail(error, "the file is %snot valid JSON: %s, at line %d, column %d",
                   at_end ? "truncated or " : "", fault->text, fault->line, fault->column);
}

bool rp_read_json(FILE *in, rp_results *results, sc_error *error) {
    *results = (rp_results){0};
    source from = {.in = in};
    json_error_t fault;
    json_t *root = json_load_callback(read_block, &from, JSON_REJECT_DUPLICATES, &fault);
    if (!root) {
        return explain_syntax(&from, &fault, error);
    }
    bool read = check_format(root, error);
    if (read && json_integer_value(json_object_get(root, "version")) == 1) {
        rp_upgrade_from_version_1(root);
    }
    sc_error cause;
    if (read && !read_results(root, results, &cause)) {
        read = sc_fail(error, "the file is damaged: %s", cause.message);
        rp_results_free(results);
    }
    json_decref(root);
    return read;
}
