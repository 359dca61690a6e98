/* The tables of figures. */
#include "run/parts.h"

#include <math.h>

#define LEFT(title)                                                                                \
    { title, RP_ALIGN_LEFT }
#define RIGHT(title)                                                                               \
    { title, RP_ALIGN_RIGHT }

static void add_ns(rp_table *table, double ns) {
    rp_table_number(table, ns, rp_rounded(ns));
}

static void add_us(rp_table *table, double ns) {
    rp_table_number(table, ns, rp_microseconds(ns));
}

static void add_bytes(rp_table *table, double bytes) {
    rp_table_number(table, bytes, rp_bytes(bytes));
}

static void add_count(rp_table *table, double count) {
    rp_table_number(table, count, rp_count(count));
}

static void add_speedup(rp_table *table, rp_interval speedup, bool is_reference) {
    rp_table_number(table, speedup.value,
                    is_reference ? rp_ratio(speedup.value) : rp_ratio_interval(speedup));
}

/* The speedup, or "no difference" where there is no column for the verdict. */
static void add_gain(rp_table *table, rp_gain gain, bool is_reference) {
    if (gain.outcome == RP_OUTCOME_NO_DIFFERENCE) {
        rp_table_number(table, gain.speedup.value, (rp_number){"no difference"});
    } else {
        add_speedup(table, gain.speedup, is_reference);
    }
}

static void add_label(rp_table *table, const rp_figures *figures, const rp_figures *winner) {
    rp_table_text(table, figures ? figures->label : NULL);
    if (figures && figures == winner) {
        rp_table_stress(table);
    }
}

static void add_speedup_and_verdict(rp_table *table, const rp_summary *summary,
                                    const rp_figures *figures) {
    bool is_baseline = figures == summary->baseline;
    bool is_floor = figures->entrant->role == RP_ROLE_FLOOR;
    add_label(table, figures, summary->fastest);
    add_speedup(table, figures->over_baseline.speedup, is_baseline);
    rp_table_text(table, is_baseline ? "baseline"
                         : is_floor  ? ""
                                     : rp_outcome_name(figures->over_baseline.outcome));
}

static const rp_column speed_columns[] = {
    LEFT("strategy"),  RIGHT("speedup (95%)"), LEFT("verdict"),        RIGHT("vs best malloc"),
    RIGHT("frame µs"), RIGHT("saved µs"),      RIGHT("by allocation"), RIGHT("by layout")};

static void add_speed_row(rp_table *table, const rp_summary *summary, const rp_figures *figures) {
    /* The floor does less work, and a difference inside the noise has no parts. */
    bool differs = figures->entrant->role == RP_ROLE_CANDIDATE &&
                   figures->over_baseline.outcome != RP_OUTCOME_NO_DIFFERENCE;
    add_speedup_and_verdict(table, summary, figures);
    if (figures < summary->entrants + summary->ranked_count) {
        add_gain(table, figures->over_best_malloc, figures == summary->best_malloc);
    } else {
        rp_table_text(table, NULL);
    }
    add_us(table, figures->frame_ns);
    add_us(table, differs ? figures->over_baseline.saved_ns.value : NAN);
    add_us(table, differs ? figures->allocation_saved_ns : NAN);
    add_us(table, differs ? figures->layout_saved_ns : NAN);
}

static const rp_column cost_columns[] = {LEFT("strategy"), RIGHT("op ns"),     RIGHT("95%"),
                                         RIGHT("get ns"),  RIGHT("return ns"), RIGHT("iterate ns"),
                                         RIGHT("p50 µs"),  RIGHT("p99 µs"),    RIGHT("max µs")};

static void add_cost_row(rp_table *table, const rp_summary *summary, const rp_figures *figures) {
    (void)summary;
    rp_interval op_ns = figures->op_ns;
    add_label(table, figures, NULL);
    add_ns(table, op_ns.value);
    rp_table_printf(table, "%s%s%s", rp_rounded(op_ns.low).text, isnan(op_ns.low) ? "" : "–",
                    rp_rounded(op_ns.high).text);
    rp_table_sort_by(table, op_ns.low);
    add_ns(table, figures->get_ns);
    add_ns(table, figures->return_ns);
    add_ns(table, figures->iterate_ns);
    add_us(table, figures->frame_p50_ns);
    add_us(table, figures->frame_p99_ns);
    add_us(table, figures->frame_max_ns);
}

static const rp_column start_columns[] = {
    LEFT("strategy"),         RIGHT("set-up µs"), RIGHT("loading µs"),
    RIGHT("first frames µs"), RIGHT("worst µs"),  RIGHT("at frame"),
    RIGHT("misses"),          RIGHT("warm µs"),   RIGHT("warm speedup")};

static void add_start_row(rp_table *table, const rp_summary *summary, const rp_figures *figures) {
    add_label(table, figures, NULL);
    add_us(table, figures->setup_ns);
    add_us(table, figures->loading_ns);
    add_us(table, figures->first_frames_ns);
    add_us(table, figures->frame_max_ns);
    add_count(table, figures->worst_frame);
    add_count(table, figures->entrant->misses);
    add_us(table, figures->warm_frame_ns);
    add_gain(table, figures->warm_over_baseline, figures == summary->baseline);
}

static const rp_column memory_columns[] = {
    LEFT("strategy"),   RIGHT("peak live"),     RIGHT("peak reserved"), RIGHT("peak resident"),
    RIGHT("mean idle"), RIGHT("held reserved"), RIGHT("held resident")};

static void add_memory_row(rp_table *table, const rp_summary *summary, const rp_figures *figures) {
    const rp_memory *memory = &figures->entrant->memory;
    add_label(table, figures, summary->leanest);
    add_bytes(table, memory->peak_live_bytes);
    add_bytes(table, memory->peak_reserved_bytes);
    add_bytes(table, memory->peak_rss_bytes);
    add_bytes(table, memory->mean_idle_bytes);
    add_bytes(table, memory->held_reserved_bytes);
    add_bytes(table, memory->held_rss_bytes);
}

static const struct entrant_table {
    const char *title;
    const char *caption;
    const rp_column *columns;
    size_t column_count;
    void (*add_row)(rp_table *table, const rp_summary *summary, const rp_figures *figures);
} entrant_tables[] = {
    {"Speed",
     "Whole frames against the system malloc. Layout is the part of the saving that comes from "
     "updating live objects; allocation is the rest.",
     speed_columns, SC_COUNT(speed_columns), add_speed_row},
    {"Operations and frames",
     "An op is one get or one return, with filling the object and the bookkeeping; it is the mean "
     "of the two, by their numbers. These come from a replay without updates or growth, so a frame "
     "takes longer than its ops and its updates add up to. Iterate is one object's update. The "
     "percentiles are of frames.",
     cost_columns, SC_COUNT(cost_columns), add_cost_row},
    {"Cold start and warm state",
     "The first pass pays for set-up and growth. The first frames, the worst and the warm are each "
     "one frame's time; the warm pass plays again on the pools or heap that the first left.",
     start_columns, SC_COUNT(start_columns), add_start_row},
    {"Memory",
     "Live is what the game asked for, reserved what the strategy holds, resident what the process "
     "pays, in whole pages and without what its allocator takes just to start. Held is what "
     "remains after every object was returned.",
     memory_columns, SC_COUNT(memory_columns), add_memory_row},
};

static void put_warming_table(rp_document *document, const rp_summary *summary) {
    static const rp_column columns[] = {
        LEFT("warming"),     RIGHT("worst frame µs"), RIGHT("p99 µs"),    RIGHT("set-up µs"),
        RIGHT("loading µs"), RIGHT("misses"),         RIGHT("mean idle"), RIGHT("peak reserved")};
    rp_heading(document, 3, "Warming");
    rp_paragraph(document,
                 "%s under each way of making objects ready. Warming trades the worst frame "
                 "against set-up time and idle memory.",
                 summary->warmings[0].label);
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < summary->scenario->warming_count; i++) {
        const rp_figures *figures = &summary->warmings[i];
        const bool other = strcmp(figures->label, summary->warmings[0].label) != 0;
        rp_table_printf(&table, "%s%s%s", figures->entrant->warming, other ? ", for " : "",
                        other ? figures->label : "");
        add_us(&table, figures->frame_max_ns);
        add_us(&table, figures->frame_p99_ns);
        add_us(&table, figures->setup_ns);
        add_us(&table, figures->loading_ns);
        add_count(&table, figures->entrant->misses);
        add_bytes(&table, figures->entrant->memory.mean_idle_bytes);
        add_bytes(&table, figures->entrant->memory.peak_reserved_bytes);
    }
    rp_document_table(document, &table);
}

static void put_world_load_table(rp_document *document, const rp_summary *summary) {
    static const rp_column columns[] = {LEFT("strategy"), RIGHT("median µs"), RIGHT("worst µs")};
    rp_heading(document, 3, "Each %s", summary->scenario->world_load_name);
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
        const rp_figures *figures = &summary->entrants[i];
        add_label(&table, figures, NULL);
        add_us(&table, figures->world_load_p50_ns);
        add_us(&table, figures->world_load_max_ns);
    }
    rp_document_table(document, &table);
}

void rp_put_entrant_tables(rp_document *document, const rp_summary *summary) {
    for (size_t t = 0; t < SC_COUNT(entrant_tables); t++) {
        const struct entrant_table *kind = &entrant_tables[t];
        rp_heading(document, 3, "%s", kind->title);
        rp_paragraph(document, "%s", kind->caption);
        rp_table table = {.columns = kind->columns, .column_count = kind->column_count};
        for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
            kind->add_row(&table, summary, &summary->entrants[i]);
        }
        rp_document_table(document, &table);
    }
    if (summary->world_load_count > 0) {
        put_world_load_table(document, summary);
    }
    if (summary->scenario->warming_count > 0) {
        put_warming_table(document, summary);
    }
}
