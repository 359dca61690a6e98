#include "import/population.h"

#include "import/notes.h"
#include "import/number.h"

#include <math.h>
#include <stdlib.h>

typedef struct sc_count_change {
    uint32_t column; /* NEXT_ROW moves on by `value` frames */
    uint32_t value;
} change;

#define NEXT_ROW UINT32_MAX

void sc_populations_widen(sc_populations *table, size_t count) {
    while (table->count < count) {
        SC_APPEND(table->columns, table->count) = (sc_population){0};
    }
}

static bool add_change(sc_populations *table, change added) {
    if (table->change_count == SC_MAX_EVENTS) {
        return SC_ROWS_FAIL(table->rows, "more changes than the limit of %d", SC_MAX_EVENTS);
    }
    SC_APPEND(table->changes, table->change_count) = added;
    return true;
}

bool sc_populations_advance(sc_populations *table, uint32_t frames) {
    return add_change(table, (change){NEXT_ROW, frames});
}

static bool is_fraction(sc_text cell) {
    double real;
    if (sc_looks_grouped(cell) || !sc_parse_real(cell, &real)) {
        return false;
    }
    return real != floor(real);
}

bool sc_populations_take(sc_populations *table, size_t column, sc_text cell) {
    sc_population *population = &table->columns[column];
    int64_t live = 0;
    const char *fault = sc_parse_whole(cell, &live);
    population->numbers++;
    if (fault != NULL && is_fraction(cell)) {
        population->fractions++;
    }
    if (fault == NULL && (live < 0 || live > SC_MAX_EVENTS)) {
        fault = live < 0 ? "is negative" : "passes the limit of events";
    }
    if (fault != NULL && population->bad_line == 0) {
        population->bad_line = table->rows->line;
        population->bad_fault = fault;
        snprintf(population->bad_text, sizeof population->bad_text, "%.*s", SC_QUOTE(cell));
    }
    if (population->bad_line != 0 || live == population->live) {
        return true;
    }
    population->live = (uint32_t)live;
    return add_change(table, (change){(uint32_t)column, population->live});
}

static void set_live(sc_population *population, sc_builder *builder) {
    const size_t live = population->live;
    size_t had = population->end - population->oldest;
    for (; had > live; had--) {
        sc_builder_despawn(builder, population->type, population->slots[population->oldest], 0);
        population->oldest++;
    }
    if (population->oldest > had) {
        memmove(population->slots, population->slots + population->oldest, had * sizeof(uint32_t));
        population->oldest = 0;
        population->end = had;
    }
    if (!sc_builder_expect(builder, population->type, live - had)) {
        return;
    }
    SC_RESERVE(population->slots, population->capacity, population->oldest + live);
    for (; had < live; had++) {
        population->slots[population->end++] = sc_builder_spawn(builder, population->type, 0);
    }
}

static void update_column(sc_populations *table, size_t column, sc_builder *builder) {
    if (table->columns[column].name != NULL && sc_builder_failure(builder) == NULL) {
        set_live(&table->columns[column], builder);
    }
}

/* Sets the counts of the row whose changes start at `first`, and gives their end. */
static size_t take_row(sc_populations *table, size_t first) {
    size_t end = first;
    for (; end < table->change_count && table->changes[end].column != NEXT_ROW; end++) {
        table->columns[table->changes[end].column].live = table->changes[end].value;
    }
    return end;
}

static void make_events(sc_populations *table, size_t total, sc_builder *builder) {
    bool held = false; /* some change may still wait for a row that was counted */
    size_t first = 0;
    while (first <= table->change_count && sc_builder_failure(builder) == NULL) {
        const size_t end = take_row(table, first);
        const bool counted = total == SIZE_MAX || table->columns[total].live > 0;
        if (counted && held) {
            for (size_t column = 0; column < table->count; column++) {
                update_column(table, column, builder);
            }
        } else if (counted) {
            for (size_t i = first; i < end; i++) {
                update_column(table, table->changes[i].column, builder);
            }
        }
        held = !counted;
        if (end < table->change_count) {
            sc_builder_advance(builder, table->changes[end].value);
        }
        first = end + 1;
    }
}

bool sc_populations_build(sc_populations *table, size_t total, sc_origin origin,
                          const sc_load_options *options, sc_builder *builder) {
    sc_rows *rows = table->rows;
    for (size_t i = 0; i < table->count; i++) {
        sc_population *population = &table->columns[i];
        population->live = 0;
        if (population->name != NULL && population->bad_line != 0) {
            return sc_input_fail(
                rows->input, population->bad_line, rows->error,
                "the live count '%s' of '%.100s' %s%s", population->bad_text, population->name,
                population->bad_fault,
                origin == SC_ORIGIN_ENGINE ? "" : "; --type chooses the columns to read");
        }
        if (population->name != NULL) {
            population->type = sc_builder_add_type(
                builder, &(sc_type){.name = (char *)population->name, .origin = origin});
        }
    }
    make_events(table, total, builder);
    const char *failure = sc_builder_failure(builder);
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
