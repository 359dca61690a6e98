#include "import/population.h"

#include "array.h"
#include "import/notes.h"
#include "import/number.h"

#include <math.h>

typedef struct sc_count_change {
    uint32_t column; /* NEXT_ROW moves on by `value` frames */
    uint32_t value;
} change;

#define NEXT_ROW UINT32_MAX

bool sc_populations_widen(sc_populations *table, size_t count) {
    if (!sc_array_reserve(&table->columns, &table->capacity, count, sizeof(sc_population))) {
        return SC_ROWS_FAIL(table->rows, "out of memory");
    }
    while (table->count < count) {
        table->columns[table->count++] = (sc_population){0};
    }
    return true;
}

static bool add_change(sc_populations *table, change added) {
    if (table->change_count == SC_MAX_EVENTS) {
        return SC_ROWS_FAIL(table->rows, "more changes than the limit of %d", SC_MAX_EVENTS);
    }
    if (!sc_array_reserve(&table->changes, &table->change_capacity, table->change_count + 1,
                          sizeof added)) {
        return SC_ROWS_FAIL(table->rows, "out of memory");
    }
    table->changes[table->change_count++] = added;
    return true;
}

bool sc_populations_advance(sc_populations *table, uint32_t frames) {
    return add_change(table, (change){NEXT_ROW, frames});
}

bool sc_populations_take(sc_populations *table, size_t column, sc_text cell) {
    sc_population *own = &table->columns[column];
    int64_t live = 0;
    double real;
    const char *fault = sc_parse_whole(cell, &live);
    own->numbers++;
    own->fractions += fault != NULL && !sc_looks_grouped(cell) && sc_parse_real(cell, &real) &&
                      real != floor(real);
    if (fault == NULL && (live < 0 || live > SC_MAX_EVENTS)) {
        fault = live < 0 ? "is negative" : "passes the limit of events";
    }
    if (fault != NULL && own->bad_line == 0) {
        own->bad_line = table->rows->line;
        own->bad_fault = fault;
        snprintf(own->bad_text, sizeof own->bad_text, "%.*s", SC_QUOTE(cell));
    }
    if (own->bad_line != 0 || live == own->live) {
        return true;
    }
    own->live = (uint32_t)live;
    return add_change(table, (change){(uint32_t)column, own->live});
}

/* Gives NULL, or the cause of a failure. */
static const char *set_live(sc_population *population, sc_builder *builder, uint64_t live) {
    size_t had = population->end - population->oldest;
    for (; had > live; had--) {
        sc_builder_despawn(builder, population->type, population->slots[population->oldest++], 0);
    }
    if (population->oldest > had) {
        memmove(population->slots, population->slots + population->oldest, had * sizeof(uint32_t));
        population->oldest = 0;
        population->end = had;
    }
    if (sc_builder_expect(builder, population->type, live - had)) {
        if (!sc_array_reserve(&population->slots, &population->capacity, population->oldest + live,
                              sizeof(uint32_t))) {
            return "out of memory";
        }
        for (; had < live; had++) {
            population->slots[population->end++] = sc_builder_spawn(builder, population->type, 0);
        }
    }
    return sc_builder_failure(builder);
}

static const char *make_events(sc_populations *table, size_t total, sc_builder *builder) {
    const char *failure = sc_builder_failure(builder);
    bool held = false; /* some change may still wait for a row that was counted */
    for (size_t first = 0, end = 0; first <= table->change_count && failure == NULL;
         first = ++end) {
        for (; end < table->change_count && table->changes[end].column != NEXT_ROW; end++) {
            table->columns[table->changes[end].column].live = table->changes[end].value;
        }
        const bool counted = total == SIZE_MAX || table->columns[total].live > 0;
        const size_t count = !counted ? 0 : held ? table->count : end - first;
        for (size_t i = 0; i < count && failure == NULL; i++) {
            sc_population *own = &table->columns[held ? i : table->changes[first + i].column];
            failure = own->name != NULL ? set_live(own, builder, own->live) : NULL;
        }
        held = !counted;
        sc_builder_advance(builder, end < table->change_count ? table->changes[end].value : 0);
    }
    return failure;
}

bool sc_populations_build(sc_populations *table, size_t total, sc_origin origin,
                          const sc_load_options *options, sc_builder *builder) {
    sc_rows *rows = table->rows;
    for (size_t i = 0; i < table->count; i++) {
        sc_population *own = &table->columns[i];
        own->live = 0;
        if (own->name != NULL && own->bad_line != 0) {
            return sc_input_fail(
                rows->input, own->bad_line, rows->error, "the live count '%s' of '%.100s' %s%s",
                own->bad_text, own->name, own->bad_fault,
                origin == SC_ORIGIN_ENGINE ? "" : "; --type chooses the columns to read");
        }
        if (own->name != NULL) {
            own->type = sc_builder_add_type(
                builder, &(sc_type){.name = (char *)own->name, .origin = origin});
        }
    }
    const char *failure = make_events(table, total, builder);
    if (failure != NULL) {
        return sc_input_fail(rows->input, 0, rows->error, "%s", failure);
    }
    sc_builder_outline(builder)->lower_bound = true;
    sc_builder_note(
        builder, "Made from live counts, so %s lower bounds and lifetimes are not known.",
        origin == SC_ORIGIN_ENGINE ? "spawns and despawns are" : "spawns, despawns and peaks are");
    sc_assume_sizes(builder, options);
    return true;
}

void sc_populations_free(sc_populations *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->columns[i].heading);
        free(table->columns[i].slots);
    }
    free(table->columns);
    free(table->changes);
}
