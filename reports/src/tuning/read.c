#include <reports/tuning.h>
#include <reports/tuning_file.h>
#include <scenarios/sheet.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_JSON_BYTES = 256 << 20
};

static void free_row(rp_tuning_row *row) {
    free(row->scenario);
    free(row->type);
    free(row->site);
    free(row->verdict);
    free(row->strategy);
    free(row->best_malloc);
}

static bool check_version(const char *path, double version, sc_error *error) {
    if (version > RP_TUNING_VERSION) {
        return sc_fail(error,
                       "%s has format version %g, but this poolbench reads up to %d; update it",
                       path, version, RP_TUNING_VERSION);
    }
    return true;
}

static int by_scenario_then_type(const void *left, const void *right) {
    const rp_tuning_row *a = left;
    const rp_tuning_row *b = right;
    const int order = strcmp(a->scenario, b->scenario);
    return order != 0 ? order : strcmp(a->type, b->type);
}

static bool sort_rows(rp_tuning_file *file, sc_error *error) {
    if (file->row_count == 0) {
        return true;
    }
    qsort(file->rows, file->row_count, sizeof *file->rows, by_scenario_then_type);
    for (const rp_tuning_row *row = file->rows + 1; row < file->rows + file->row_count; row++) {
        if (by_scenario_then_type(row - 1, row) == 0) {
            return sc_fail(error, "%s lists '%s' twice in one scenario", file->path, row->type);
        }
    }
    return true;
}

static bool is_count(double number) {
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number;
}

enum {
    TYPE,
    INITIAL,
    SCENARIO,
    GROWTH_STEP,
    VERSION,
    SITE,
    SIZE,
    VERDICT,
    BEST_MALLOC,
    SPAWNS,
    SAVED,
    SAVED_OVER_BEST,
    MAX,
    MAX_LIVE,
    PEAK_LIVE,
    STRATEGY,
    AT_CAP,
    COLUMN_COUNT,
    REQUIRED_COLUMNS = INITIAL + 1
};

static const char *const column_names[COLUMN_COUNT + 1] = {
    [TYPE] = "type",
    [INITIAL] = "initial",
    [SCENARIO] = "scenario",
    [GROWTH_STEP] = "growth_step",
    [VERSION] = "format_version",
    [SITE] = "site",
    [SIZE] = "size",
    [VERDICT] = "verdict",
    [BEST_MALLOC] = "best_malloc",
    [SPAWNS] = "spawns_per_frame",
    [SAVED] = "saved_us_per_frame",
    [SAVED_OVER_BEST] = "saved_us_over_best",
    [MAX] = "max",
    [MAX_LIVE] = "max_live",
    [PEAK_LIVE] = "peak_live",
    [STRATEGY] = "strategy",
    [AT_CAP] = "at_cap",
};

static rp_at_cap at_cap_named(const char *name) {
    for (rp_at_cap at_cap = RP_AT_CAP_SKIP; at_cap <= RP_AT_CAP_REPLACE_OLDEST; at_cap++) {
        if (strcmp(name, rp_at_cap_name(at_cap)) == 0) {
            return at_cap;
        }
    }
    return RP_AT_CAP_UNDECLARED;
}

/* For a figure that sizes no pool. Gives NAN unless the cell holds a number. */
static double figure_at(sc_sheet *sheet, size_t column) {
    double figure = NAN;
    sc_sheet_real(sheet, column, &figure);
    return figure;
}

static bool read_row(sc_sheet *sheet, rp_tuning_file *file, sc_error *error) {
    uint32_t version = 1;
    if (!sc_sheet_count(sheet, VERSION, &version)) {
        return false;
    }
    if (!check_version(file->path, version, error)) {
        return false;
    }
    rp_tuning_row row = {0};
    if (!sc_sheet_count(sheet, SIZE, &row.object_size)) {
        return false;
    }
    if (!sc_sheet_count(sheet, INITIAL, &row.initial)) {
        return false;
    }
    if (!sc_sheet_count(sheet, GROWTH_STEP, &row.growth_step)) {
        return false;
    }
    if (!sc_sheet_count(sheet, MAX, &row.max)) {
        return false;
    }
    if (!sc_sheet_count(sheet, MAX_LIVE, &row.max_live)) {
        return false;
    }
    if (!sc_sheet_count(sheet, PEAK_LIVE, &row.peak_live)) {
        return false;
    }
    row.type = sc_sheet_text(sheet, TYPE);
    if (row.type == NULL) {
        return false;
    }
    row.scenario = sc_sheet_text(sheet, SCENARIO);
    row.site = sc_sheet_text(sheet, SITE);
    row.verdict = sc_sheet_text(sheet, VERDICT);
    row.strategy = sc_sheet_text(sheet, STRATEGY);
    char *at_cap = sc_sheet_text(sheet, AT_CAP);
    row.at_cap = at_cap != NULL ? at_cap_named(at_cap) : RP_AT_CAP_UNDECLARED;
    free(at_cap);
    row.best_malloc = sc_sheet_text(sheet, BEST_MALLOC);
    row.spawns_per_frame = figure_at(sheet, SPAWNS);
    row.saved_us = figure_at(sheet, SAVED);
    row.saved_over_best_us = figure_at(sheet, SAVED_OVER_BEST);
    SC_APPEND(file->rows, file->row_count) = row;
    return true;
}

static bool read_csv(sc_sheet *sheet, rp_tuning_file *file, sc_error *error) {
    if (!sc_sheet_find_columns(sheet, column_names, REQUIRED_COLUMNS)) {
        const sc_error cause = *error;
        return sc_fail(error,
                       "%s; --tuning takes a tuning.csv, or a warm_hints.json that starts with {",
                       cause.message);
    }
    while (sc_sheet_next(sheet)) {
        if (!read_row(sheet, file, error)) {
            return false;
        }
    }
    return true;
}

/* These two are for keys that a pool may lack. */
static uint32_t count_at(const json_t *pool, const char *key) {
    const double number = json_number_value(json_object_get(pool, key));
    return is_count(number) ? (uint32_t)number : 0;
}

static const char *text_at(const json_t *pool, const char *key) {
    const json_t *text = json_object_get(pool, key);
    return json_is_string(text) ? json_string_value(text) : "";
}

static bool read_pool(json_t *pool, const char *scenario, size_t index, rp_tuning_file *file,
                      sc_error *error) {
    const char *name = NULL;
    double count = 0;
    double growth_step = 0;
    json_error_t fault;
    const bool unpacked = json_unpack_ex(pool, &fault, 0, "{s:s, s:F, s?F}", "name", &name, "count",
                                         &count, "growth_step", &growth_step) == 0;
    if (!unpacked || !is_count(count) || !is_count(growth_step)) {
        return sc_fail(error,
                       "%s: pool %zu of scenario '%s' needs a name, and a count and any "
                       "growth_step that are whole numbers from 0 to %u%s%s",
                       file->path, index + 1, scenario, UINT32_MAX, unpacked ? "" : ": ",
                       unpacked ? "" : fault.text);
    }
    SC_APPEND(file->rows, file->row_count) = (rp_tuning_row){
        .scenario = sc_copy_text(scenario),
        .type = sc_copy_text(name),
        .site = sc_copy_text(""),
        .verdict = sc_copy_text(text_at(pool, "verdict")),
        .strategy = sc_copy_text(text_at(pool, "strategy")),
        .object_size = count_at(pool, "size"),
        .max = count_at(pool, "max"),
        .max_live = count_at(pool, "max_live"),
        .at_cap = at_cap_named(text_at(pool, "at_cap")),
        .initial = (uint32_t)count,
        .growth_step = (uint32_t)growth_step,
        .best_malloc = sc_copy_text(""),
        .spawns_per_frame = NAN,
        .saved_us = NAN,
        .saved_over_best_us = NAN,
    };
    return true;
}

static bool read_scenario(json_t *scenario, size_t index, rp_tuning_file *file, sc_error *error) {
    const char *name = NULL;
    json_t *pools = NULL;
    const bool unpacked = json_unpack(scenario, "{s:s, s:o}", "name", &name, "pools", &pools) == 0;
    if (!unpacked || !json_is_array(pools)) {
        return sc_fail(error, "%s: scenario %zu needs a name and a list of pools", file->path,
                       index + 1);
    }
    for (size_t i = 0; i < json_array_size(pools); i++) {
        if (!read_pool(json_array_get(pools, i), name, i, file, error)) {
            return false;
        }
    }
    return true;
}

static bool read_hints(json_t *root, rp_tuning_file *file, sc_error *error) {
    const char *format = "";
    double version = 0;
    if (json_unpack(root, "{s:s, s:F}", "format", &format, "version", &version) != 0 ||
        strcmp(format, RP_WARM_HINTS_FORMAT) != 0) {
        return sc_fail(error, "%s is JSON, but lacks the format and version of warm_hints.json",
                       file->path);
    }
    if (!check_version(file->path, version, error)) {
        return false;
    }
    json_t *scenarios = json_object_get(root, "scenarios");
    if (!json_is_array(scenarios)) {
        return sc_fail(error, "%s needs a list of scenarios", file->path);
    }
    for (size_t i = 0; i < json_array_size(scenarios); i++) {
        if (!read_scenario(json_array_get(scenarios, i), i, file, error)) {
            return false;
        }
    }
    return true;
}

static bool read_json(const char *text, size_t length, rp_tuning_file *file, sc_error *error) {
    json_error_t fault;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    if (root == NULL) {
        return sc_fail(error, "%s:%d: %s", file->path, fault.line, fault.text);
    }
    const bool read = read_hints(root, file, error);
    json_decref(root);
    return read;
}

bool rp_read_tuning_file(FILE *stream, rp_tuning_file *file, sc_error *error) {
    sc_sheet *sheet = sc_sheet_open(stream, file->path, error);
    size_t length = 0;
    const char *json = sc_sheet_other_text(sheet, '{', MOST_JSON_BYTES, &length);
    const bool read =
        json != NULL ? read_json(json, length, file, error) : read_csv(sheet, file, error);
    const bool whole = sc_sheet_close(sheet);
    if (!read || !whole) {
        return false;
    }
    return sort_rows(file, error);
}

void rp_tuning_file_free(rp_tuning_file *file) {
    for (size_t i = 0; i < file->row_count; i++) {
        free_row(&file->rows[i]);
    }
    free(file->rows);
    *file = (rp_tuning_file){0};
}
