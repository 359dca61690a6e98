/* Matches a tuning file's rows to an outline's types. */
#include "sizing/site_names.h"
#include "sizing/tuning_file.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

/* One scenario's rows. */
typedef struct section {
    const rp_tuning_row *rows;
    size_t count;
} section;

static int has_type(const void *name, const void *row) {
    return strcmp(name, ((const rp_tuning_row *)row)->type);
}

/* CSV puts an apostrophe before a name that looks like a formula, and a spreadsheet may or may not
 * take it away again. */
static const rp_tuning_row *find_row(section in, const char *name) {
    const rp_tuning_row *row = bsearch(name, in.rows, in.count, sizeof *in.rows, has_type);
    if (row == NULL) {
        char *guarded = sc_format("'%s", name);
        row = bsearch(guarded, in.rows, in.count, sizeof *in.rows, has_type);
        free(guarded);
    }
    return row;
}

/* The caller frees them. */
static pb_known_type *known_types_of(section in) {
    pb_known_type *known = sc_alloc(in.count, sizeof *known);
    for (size_t i = 0; i < in.count; i++) {
        known[i] = (pb_known_type){in.rows[i].type, in.rows[i].site, in.rows[i].object_size};
    }
    return known;
}

/* By name, or by call site, whose types a later recording may name otherwise. */
static size_t shared_types(section in, const sc_outline *outline) {
    size_t shared = 0;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        shared += find_row(in, outline->types[t].name) != NULL;
    }
    pb_known_type *known = known_types_of(in);
    const size_t sites = pb_count_known_sites(outline, known, in.count);
    free(known);
    return sites > shared ? sites : shared;
}

static section best_section(const rp_tuning_file *file, const sc_outline *outline) {
    section best = {0};
    size_t most_shared = 0;
    for (size_t first = 0, end = 0; first < file->row_count; first = end) {
        const char *name = file->rows[first].scenario;
        while (end < file->row_count && strcmp(file->rows[end].scenario, name) == 0) {
            end++;
        }
        const section here = {&file->rows[first], end - first};
        const size_t shared = shared_types(here, outline);
        if (shared > 0 && strcmp(name, outline->name) == 0) {
            return here;
        }
        if (shared > most_shared) {
            best = here;
            most_shared = shared;
        }
    }
    if (best.count > 0 && best.count < file->row_count) {
        pb_warning("%s has no scenario '%s' with these types; using the sizes of '%s'", file->path,
                   outline->name, best.rows->scenario);
    }
    return best;
}

/* Names that only one side has. */
typedef struct strays {
    const char *first;
    size_t count;
} strays;

static void add_stray(strays *list, const char *name) {
    if (list->count == 0) {
        list->first = name;
    }
    list->count++;
}

static void warn_of(strays list, const char *owner, const char *other, const char *outcome) {
    if (list.count == 1) {
        pb_warning("'%s' is in %s but not in %s, and %s", list.first, owner, other, outcome);
    } else if (list.count > 1) {
        pb_warning("'%s' and %zu more are in %s but not in %s; each %s", list.first, list.count - 1,
                   owner, other, outcome);
    }
}

void pb_tuning_file_name_sites(const rp_tuning_file *file, sc_outline *outline) {
    pb_known_type *known = known_types_of((section){file->rows, file->row_count});
    pb_adopt_site_names(outline, known, file->row_count);
    free(known);
}

const rp_tuning_row **pb_tuning_file_rows(const rp_tuning_file *file, sc_outline *outline) {
    const section chosen = best_section(file, outline);
    if (chosen.count == 0) {
        pb_error("%s has sizes for none of the types of %s", file->path, outline->name);
        return NULL;
    }
    pb_tuning_file_name_sites(
        &(rp_tuning_file){.rows = (rp_tuning_row *)chosen.rows, .row_count = chosen.count},
        outline);
    const rp_tuning_row **rows = sc_alloc(outline->type_count, sizeof(rp_tuning_row *));
    bool *used = sc_alloc(chosen.count, sizeof *used);
    strays untuned = {0};
    strays unused = {0};
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const rp_tuning_row *row = find_row(chosen, outline->types[t].name);
        if (row != NULL) {
            rows[t] = row;
            used[row - chosen.rows] = true;
        } else {
            add_stray(&untuned, outline->types[t].name);
        }
    }
    for (size_t i = 0; i < chosen.count; i++) {
        if (!used[i]) {
            add_stray(&unused, chosen.rows[i].type);
        }
    }
    free(used);
    warn_of(untuned, outline->name, file->path, "starts untuned");
    warn_of(unused, file->path, outline->name, "is left out");
    return rows;
}

pb_pool_size *pb_tuning_file_sizes(const rp_tuning_file *file, sc_outline *outline) {
    const rp_tuning_row **rows = pb_tuning_file_rows(file, outline);
    pb_pool_size *sizes = rows != NULL ? sc_alloc(outline->type_count, sizeof *sizes) : NULL;
    for (uint32_t t = 0; rows != NULL && t < outline->type_count; t++) {
        sizes[t] = rows[t] != NULL ? (pb_pool_size){rows[t]->initial, rows[t]->growth_step}
                                   : (pb_pool_size){.capacity = outline->types[t].prewarm};
    }
    free((void *)rows);
    return sizes;
}
