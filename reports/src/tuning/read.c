#include <reports/tuning.h>
#include <reports/tuning_file.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void free_row(rp_tuning_row *row) {
    free(row->scenario);
    free(row->type);
    free(row->site);
    free(row->verdict);
    free(row->best_malloc);
}

/* Takes the row's texts over. */
static bool add_row(rp_tuning_file *file, rp_tuning_row row, rp_error *error) {
    const size_t count = file->row_count;
    rp_tuning_row *rows = (count & (count - 1)) == 0
                              ? reallocarray(file->rows, 2 * count + 1, sizeof row)
                              : file->rows;
    file->rows = rows != NULL ? rows : file->rows;
    if (!rows || !row.scenario || !row.type || !row.site || !row.verdict || !row.best_malloc) {
        free_row(&row);
        return rp_fail(error, "out of memory");
    }
    rows[file->row_count++] = row;
    return true;
}

static bool check_version(const char *path, double version, rp_error *error) {
    return version <= RP_TUNING_VERSION ||
           rp_fail(error, "%s has format version %g, but this poolbench reads up to %d; update it",
                   path, version, RP_TUNING_VERSION);
}

static int by_scenario_then_type(const void *left, const void *right) {
    const rp_tuning_row *a = left;
    const rp_tuning_row *b = right;
    const int order = strcmp(a->scenario, b->scenario);
    return order != 0 ? order : strcmp(a->type, b->type);
}

static bool sort_rows(rp_tuning_file *file, rp_error *error) {
    if (file->row_count == 0) {
        return rp_fail(error, "%s lists no pools", file->path);
    }
    qsort(file->rows, file->row_count, sizeof *file->rows, by_scenario_then_type);
    for (const rp_tuning_row *row = file->rows + 1; row < file->rows + file->row_count; row++) {
        if (by_scenario_then_type(row - 1, row) == 0) {
            return rp_fail(error, "%s lists '%s' twice in one scenario", file->path, row->type);
        }
    }
    return true;
}

static bool is_count(double number) {
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number;
}

bool rp_read_tuning_csv(rp_sheet sheet, rp_tuning_file *file, rp_error *error) {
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
        MAX_LIVE
    };
    static const char *const names[] = {"type",
                                        "initial",
                                        "scenario",
                                        "growth_step",
                                        "format_version",
                                        "site",
                                        "size",
                                        "verdict",
                                        "best_malloc",
                                        "spawns_per_frame",
                                        "saved_us_per_frame",
                                        "saved_us_over_best",
                                        "max",
                                        "max_live",
                                        NULL};
    void *cells = sheet.context;
    bool good = sheet.find_columns(cells, names, 2);
    while (good && sheet.next(cells)) {
        uint32_t version = 1;
        rp_tuning_row row = {.spawns_per_frame = NAN, .saved_us = NAN, .saved_over_best_us = NAN};
        if (!sheet.count(cells, VERSION, &version) || !check_version(file->path, version, error) ||
            !sheet.count(cells, SIZE, &row.object_size) ||
            !sheet.count(cells, INITIAL, &row.initial) ||
            !sheet.count(cells, GROWTH_STEP, &row.growth_step)) {
            return false;
        }
        double sizes[2] = {0, 0};
        sheet.real(cells, MAX, &sizes[0]);
        sheet.real(cells, MAX_LIVE, &sizes[1]);
        row.max = is_count(sizes[0]) ? (uint32_t)sizes[0] : 0;
        row.max_live = is_count(sizes[1]) ? (uint32_t)sizes[1] : 0;
        sheet.real(cells, SPAWNS, &row.spawns_per_frame);
        sheet.real(cells, SAVED, &row.saved_us);
        sheet.real(cells, SAVED_OVER_BEST, &row.saved_over_best_us);
        row.best_malloc = sheet.text(cells, BEST_MALLOC);
        row.scenario = sheet.text(cells, SCENARIO);
        row.type = sheet.text(cells, TYPE);
        row.site = sheet.text(cells, SITE);
        row.verdict = sheet.text(cells, VERDICT);
        good = add_row(file, row, error);
    }
    return good && sort_rows(file, error);
}

static bool read_pool(json_t *pool, const char *scenario, size_t index, rp_tuning_file *file,
                      rp_error *error) {
    const char *name = NULL;
    double count = 0;
    double growth_step = 0;
    json_error_t fault;
    const bool unpacked = json_unpack_ex(pool, &fault, 0, "{s:s, s:F, s?F}", "name", &name, "count",
                                         &count, "growth_step", &growth_step) == 0;
    if (!unpacked || !is_count(count) || !is_count(growth_step)) {
        return rp_fail(error,
                       "%s: pool %zu of scenario '%s' needs a name, and a count and any "
                       "growth_step that are whole numbers from 0 to %u%s%s",
                       file->path, index + 1, scenario, UINT32_MAX, unpacked ? "" : ": ",
                       unpacked ? "" : fault.text);
    }
    const double size = json_number_value(json_object_get(pool, "size"));
    const json_t *verdict = json_object_get(pool, "verdict");
    return add_row(
        file,
        (rp_tuning_row){strdup(scenario), strdup(name), strdup(""),
                        strdup(json_is_string(verdict) ? json_string_value(verdict) : ""),
                        is_count(size) ? (uint32_t)size : 0, (uint32_t)count, (uint32_t)growth_step,
                        strdup(""), 0, 0, NAN, NAN, NAN},
        error);
}

static bool read_hints(json_t *root, rp_tuning_file *file, rp_error *error) {
    const char *format = "";
    double version = 0;
    if (json_unpack(root, "{s:s, s:F}", "format", &format, "version", &version) != 0 ||
        strcmp(format, RP_WARM_HINTS_FORMAT) != 0) {
        return rp_fail(error, "%s is JSON, but lacks the format and version of warm_hints.json",
                       file->path);
    }
    bool good = check_version(file->path, version, error);
    json_t *scenarios = json_object_get(root, "scenarios");
    for (size_t s = 0; good && s < json_array_size(scenarios); s++) {
        const char *name = NULL;
        json_t *pools = NULL;
        if (json_unpack(json_array_get(scenarios, s), "{s:s, s:o}", "name", &name, "pools",
                        &pools) != 0 ||
            !json_is_array(pools)) {
            return rp_fail(error, "%s: scenario %zu needs a name and a list of pools", file->path,
                           s + 1);
        }
        for (size_t i = 0; good && i < json_array_size(pools); i++) {
            good = read_pool(json_array_get(pools, i), name, i, file, error);
        }
    }
    return good;
}

bool rp_read_warm_hints(const char *text, size_t length, rp_tuning_file *file, rp_error *error) {
    json_error_t fault;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    const bool good = root != NULL
                          ? read_hints(root, file, error) && sort_rows(file, error)
                          : rp_fail(error, "%s:%d: %s", file->path, fault.line, fault.text);
    json_decref(root);
    return good;
}

void rp_tuning_file_free(rp_tuning_file *file) {
    for (size_t i = 0; i < file->row_count; i++) {
        free_row(&file->rows[i]);
    }
    free(file->rows);
    *file = (rp_tuning_file){0};
}
