/* `poolbench soak`, behind `make soak`: does any pool's memory creep in a long session? */
#include "cli/commands.h"
#include "measure/measure.h"
#include "soak/tides.h"
#include "system/memory.h"
#include "system/message.h"

#include <reports/table.h>

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES_A_MINUTE = 3600,
    EARLY_MINUTES = 15
};

/* Resident memory moves by a few pages from one process to the next. */
static const double FLAT_FACTOR = 1.01;
static const double RESIDENT_MARGIN_BYTES = 16384;

typedef struct soak {
    const pb_allocator *allocator;
    uint32_t frames;
    rp_table table;
    bool all_flat;
} soak;

static void add_row(soak *bench, const char *pool, const char *order, const rp_memory *early,
                    const rp_memory *whole) {
    bool flat =
        whole->peak_reserved_bytes <= early->peak_reserved_bytes * FLAT_FACTOR &&
        !(whole->peak_rss_bytes > early->peak_rss_bytes * FLAT_FACTOR + RESIDENT_MARGIN_BYTES);
    bench->all_flat &= flat;
    rp_table_text(&bench->table, pool);
    rp_table_text(&bench->table, order);
    const double figures[] = {early->peak_reserved_bytes, whole->peak_reserved_bytes,
                              early->peak_rss_bytes, whole->peak_rss_bytes};
    for (size_t i = 0; i < PB_COUNT(figures); i++) {
        rp_table_number(&bench->table, figures[i], rp_bytes(figures[i]));
    }
    rp_table_text(&bench->table, flat ? "flat" : "grows");
}

static bool suits(const pb_strategy *strategy, pb_tide_order order) {
    uint32_t traits = strategy->traits;
    pb_tide_order own = traits & PB_STRATEGY_OLDEST_FIRST ? PB_TIDE_OLDEST_FIRST
                        : traits & PB_STRATEGY_BULK_ONLY  ? PB_TIDE_BULK
                                                          : PB_TIDE_RANDOM;
    return (traits & PB_STRATEGY_POOLED) &&
           (order == own || (order == PB_TIDE_TWO_THREADS && (traits & PB_STRATEGY_ANY_THREAD)));
}

static bool measure_memory(const soak *bench, pb_tide_order order, uint32_t frames,
                           rp_scenario *scenario) {
    sc_trace trace;
    sc_error error;
    if (!pb_tides_simulate(order, frames, &trace, &error)) {
        return pb_error("%s", error.message);
    }
    pb_cell_request *cells = NULL;
    size_t count = 0;
    for (size_t i = 0; pb_strategy_at(i); i++) {
        if (suits(pb_strategy_at(i), order)) {
            cells = pb_resize(cells, count + 1, sizeof *cells);
            cells[count++] =
                (pb_cell_request){.strategy = pb_strategy_name(i), .allocator = bench->allocator};
        }
    }
    pb_measure_settings untimed = {.passes = PB_PASS_MEMORY};
    bool measured = pb_measure(&trace, cells, count, &untimed, scenario);
    free(cells);
    sc_trace_free(&trace);
    return measured;
}

static bool soak_order(soak *bench, pb_tide_order order) {
    rp_scenario early = {0};
    rp_scenario whole = {0};
    bool measured = measure_memory(bench, order, EARLY_MINUTES * FRAMES_A_MINUTE, &early) &&
                    measure_memory(bench, order, bench->frames, &whole);
    for (size_t i = 0; measured && i < whole.cell_count && i < early.cell_count; i++) {
        add_row(bench, whole.cells[i].strategy, whole.name, &early.cells[i].memory,
                &whole.cells[i].memory);
    }
    rp_scenario_free(&early);
    rp_scenario_free(&whole);
    return measured;
}

static pb_exit run(const pb_args *args) {
    static const rp_column columns[] = {
        {"Pool", RP_ALIGN_LEFT},
        {"Returns", RP_ALIGN_LEFT},
        {"Reserved, 15 min", RP_ALIGN_RIGHT},
        {"Reserved, whole run", RP_ALIGN_RIGHT},
        {"Resident, 15 min", RP_ALIGN_RIGHT},
        {"Resident, whole run", RP_ALIGN_RIGHT},
        {"Memory", RP_ALIGN_LEFT},
    };
    uint64_t minutes = 120;
    if (!pb_arg_integer(args, "minutes", EARLY_MINUTES + 1,
                        PB_MAX_MEASURED_FRAMES / FRAMES_A_MINUTE, &minutes)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators;
    bool measured = pb_allocators_find("system", &allocators) == PB_ALLOCATOR_OK;
    soak bench = {allocators.items, (uint32_t)minutes * FRAMES_A_MINUTE, RP_TABLE(columns), true};
    for (pb_tide_order order = 0; measured && order < PB_TIDE_COUNT; order++) {
        measured = soak_order(&bench, order);
    }
    if (measured) {
        rp_memory early = {.peak_rss_bytes = NAN};
        rp_memory whole = early;
        early.peak_reserved_bytes = pb_tides_play_voices(EARLY_MINUTES * FRAMES_A_MINUTE);
        whole.peak_reserved_bytes = pb_tides_play_voices(bench.frames);
        add_row(&bench, "voice", "finished or stolen", &early, &whole);
        measured = rp_table_write(&bench.table, stdout, RP_FORMAT_MARKDOWN);
    }
    rp_table_free(&bench.table);
    pb_allocators_free(&allocators);
    return !measured ? PB_EXIT_FAILED : bench.all_flat ? PB_EXIT_OK : PB_EXIT_REGRESSION;
}

static const pb_option option_table[] = {
    {"minutes", "N", "of game time (default 120)", 0},
    {0},
};

const pb_command pb_soak_command = {
    .name = "soak",
    .details = "Compares each pool's peak memory over a long session with its peak in the first "
               "15 minutes. Exits with 3 if one grew.",
    .options = {option_table},
    .run = run,
};
