#include "tune/tuning_file.h"

#include "system/memory.h"
#include "system/message.h"

#include <reports/tuning.h>
#include <scenarios/sheet.h>

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_JSON_BYTES = 256 << 20
};

/* Takes the row's texts over. */
static void add_row(pb_tuning_file *file, pb_tuning_row row) {
    const size_t count = file->row_count;
    if ((count & (count - 1)) == 0) {
        file->rows = pb_resize(file->rows, count > 0 ? 2 * count : 1, sizeof *file->rows);
    }
    file->rows[file->row_count++] = row;
}

static bool check_version(const char *path, double version, sc_error *error) {
    return version <= RP_TUNING_VERSION ||
           sc_fail(error, "%s has format version %g, but this poolbench reads up to %d; update it",
                   path, version, RP_TUNING_VERSION);
}

static bool read_csv(sc_sheet *sheet, pb_tuning_file *file, sc_error *error) {
    enum {
        TYPE,
        INITIAL,
        SCENARIO,
        GROWTH_STEP,
        VERSION,
        SITE,
        SIZE
    };
    static const char *const names[] = {"type",           "initial", "scenario", "growth_step",
                                        "format_version", "site",    "size",     NULL};
    if (!sc_sheet_find_columns(sheet, names, 2)) {
        const sc_error cause = *error;
        return sc_fail(error,
                       "%s; --tuning takes a tuning.csv, or a warm_hints.json that starts with {",
                       cause.message);
    }
    while (sc_sheet_next(sheet)) {
        uint32_t version = 1;
        uint32_t object_size = 0;
        pb_pool_size size = {0};
        if (!sc_sheet_count(sheet, VERSION, &version) ||
            !check_version(file->path, version, error) ||
            !sc_sheet_count(sheet, SIZE, &object_size) ||
            !sc_sheet_count(sheet, INITIAL, &size.capacity) ||
            !sc_sheet_count(sheet, GROWTH_STEP, &size.growth_step)) {
            return false;
        }
        add_row(file, (pb_tuning_row){sc_sheet_text(sheet, SCENARIO), sc_sheet_text(sheet, TYPE),
                                      size, sc_sheet_text(sheet, SITE), object_size});
    }
    return true;
}

static bool is_count(double number) {
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number;
}

static bool read_pool(json_t *pool, const char *scenario, size_t index, pb_tuning_file *file,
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
    add_row(file, (pb_tuning_row){
                      .scenario = pb_copy_text(scenario),
                      .type = pb_copy_text(name),
                      .size = {.capacity = (uint32_t)count, .growth_step = (uint32_t)growth_step}});
    return true;
}

static bool read_hints(json_t *root, pb_tuning_file *file, sc_error *error) {
    const char *format = "";
    double version = 0;
    if (json_unpack(root, "{s:s, s:F}", "format", &format, "version", &version) != 0 ||
        strcmp(format, RP_WARM_HINTS_FORMAT) != 0) {
        return sc_fail(error, "%s is JSON, but lacks the format and version of warm_hints.json",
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
            return sc_fail(error, "%s: scenario %zu needs a name and a list of pools", file->path,
                           s + 1);
        }
        for (size_t i = 0; good && i < json_array_size(pools); i++) {
            good = read_pool(json_array_get(pools, i), name, i, file, error);
        }
    }
    return good;
}

static bool read_json(const char *text, size_t length, pb_tuning_file *file, sc_error *error) {
    json_error_t fault;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    const bool good = root != NULL
                          ? read_hints(root, file, error)
                          : sc_fail(error, "%s:%d: %s", file->path, fault.line, fault.text);
    json_decref(root);
    return good;
}

static bool read_stream(FILE *stream, pb_tuning_file *file, sc_error *error) {
    sc_sheet *sheet = sc_sheet_open(stream, file->path, error);
    if (sheet == NULL) {
        return false;
    }
    size_t length = 0;
    const char *json = sc_sheet_other_text(sheet, '{', MOST_JSON_BYTES, &length);
    const bool good =
        json != NULL ? read_json(json, length, file, error) : read_csv(sheet, file, error);
    return sc_sheet_close(sheet) && good;
}

static int by_scenario_then_type(const void *left, const void *right) {
    const pb_tuning_row *a = left;
    const pb_tuning_row *b = right;
    const int order = strcmp(a->scenario, b->scenario);
    return order != 0 ? order : strcmp(a->type, b->type);
}

bool pb_tuning_file_read(const char *path, pb_tuning_file *file) {
    *file = (pb_tuning_file){.path = path};
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return pb_error("cannot open %s: %s", path, strerror(errno));
    }
    sc_error error;
    const bool good = read_stream(stream, file, &error);
    fclose(stream);
    if (!good) {
        return pb_error("%s", error.message);
    }
    if (file->row_count == 0) {
        return pb_error("%s lists no pools", path);
    }
    qsort(file->rows, file->row_count, sizeof *file->rows, by_scenario_then_type);
    for (size_t i = 1; i < file->row_count; i++) {
        if (by_scenario_then_type(&file->rows[i - 1], &file->rows[i]) == 0) {
            return pb_error("%s lists '%s' twice in one scenario", path, file->rows[i].type);
        }
    }
    return true;
}

void pb_tuning_file_free(pb_tuning_file *file) {
    for (size_t i = 0; i < file->row_count; i++) {
        free(file->rows[i].scenario);
        free(file->rows[i].type);
        free(file->rows[i].site);
    }
    free(file->rows);
    *file = (pb_tuning_file){0};
}
