/* `poolbench info`: what a workload holds. */
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "system/message.h"

#include <reports/csv.h>
#include <reports/document.h>
#include <scenarios/words.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_TYPES = 20,
    NAME_COLUMNS = 40
};

/* The most spawned first. Ties keep the workload's own order. */
static int compare_types(const void *left, const void *right, void *context) {
    const sc_type *a = (const sc_type *)context + *(const uint32_t *)left;
    const sc_type *b = (const sc_type *)context + *(const uint32_t *)right;
    if (a->spawns != b->spawns) {
        return a->spawns > b->spawns ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void write_csv(const sc_trace *trace, const uint32_t *order) {
    rp_csv csv = {.out = stdout, .unix_lines = true};
    rp_csv_header(&csv, "type,size,spawns,despawns,peak_live");
    for (uint32_t i = 0; i < trace->type_count; i++) {
        const sc_type *type = &trace->types[order[i]];
        rp_csv_text(&csv, type->name);
        rp_csv_integer(&csv, type->size);
        rp_csv_integer(&csv, type->spawns);
        rp_csv_integer(&csv, type->despawns);
        rp_csv_integer(&csv, type->peak_live);
        rp_csv_end_row(&csv);
    }
}

static void write_totals(rp_document *document, const sc_trace *trace) {
    uint32_t loading_frames = 0;
    uint32_t loading_events = 0;
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        if (trace->loading[frame]) {
            loading_frames++;
            loading_events += trace->frame_start[frame + 1] - trace->frame_start[frame];
        }
    }
    rp_item(document, "Frames", "%s (%" PRId64 " to %" PRId64 "), %s s at %s a second",
            rp_count(trace->frame_count).text, trace->first_frame,
            trace->first_frame + trace->frame_count - 1,
            rp_rounded(trace->frame_count * trace->frame_seconds).text,
            rp_rounded(1 / trace->frame_seconds).text);
    rp_item(document, "Events", "%s%s, of %s type%s on %" PRIu32 " thread%s",
            trace->lower_bound ? "at least " : "", rp_count(trace->event_count).text,
            rp_count(trace->type_count).text, trace->type_count == 1 ? "" : "s",
            trace->thread_count, trace->thread_count == 1 ? "" : "s");
    if (loading_frames > 0) {
        rp_item(document, "Loading", "%s of the frames, with %s events",
                rp_count(loading_frames).text, rp_count(loading_events).text);
    }
    rp_item(document, "Peak live", "%s", rp_bytes((double)sc_trace_peak_live_bytes(trace)).text);
}

static void add_remarks(rp_table *table, const sc_type *type) {
    char text[256] = "";
    char *end = text;
    if (type->prewarm != 0) {
        end += snprintf(end, 32, ", prewarm %" PRIu32, type->prewarm);
    }
    if (type->cap != 0) {
        end += snprintf(end, 32, ", cap %" PRIu32, type->cap);
    }
    if (type->cost_ns != 0) {
        end += snprintf(end, 48, ", cost %.32s", rp_duration(type->cost_ns).text);
    }
    if (type->origin == SC_ORIGIN_ENGINE) {
        end = stpcpy(end, ", engine");
    }
    for (unsigned bit = 0; sc_trait_words[bit] != NULL; bit++) {
        if (type->traits & 1U << bit) {
            end = stpcpy(stpcpy(end, ", "), sc_trait_words[bit]);
        }
    }
    rp_table_text(table, end == text ? "" : text + 2);
}

static void add_count(rp_table *table, uint64_t count) {
    rp_table_number(table, (double)count, rp_count((double)count));
}

static void write_types(rp_document *document, const sc_trace *trace, const uint32_t *order) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},       {"size", RP_ALIGN_RIGHT},
                                        {"spawns", RP_ALIGN_RIGHT},    {"despawns", RP_ALIGN_RIGHT},
                                        {"peak live", RP_ALIGN_RIGHT}, {"remarks", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    uint64_t other_spawns = 0;
    for (uint32_t i = 0; i < trace->type_count; i++) {
        const sc_type *type = &trace->types[order[i]];
        if (i >= SHOWN_TYPES) {
            other_spawns += type->spawns;
            continue;
        }
        size_t fit = rp_text_fit(type->name, NAME_COLUMNS);
        rp_table_printf(&table, "%.*s%s", (int)fit, type->name,
                        type->name[fit] != '\0' ? "..." : "");
        add_count(&table, type->size);
        add_count(&table, type->spawns);
        add_count(&table, type->despawns);
        add_count(&table, type->peak_live);
        add_remarks(&table, type);
    }
    rp_document_table(document, &table);
    if (trace->type_count > SHOWN_TYPES) {
        rp_paragraph(document, "Types not shown: %s, with %s spawns. --csv lists them all.",
                     rp_count(trace->type_count - SHOWN_TYPES).text,
                     rp_count((double)other_spawns).text);
    }
}

static void write_sites(rp_document *document, const sc_trace *trace, const uint32_t *order) {
    bool headed = false;
    for (uint32_t i = 0; i < trace->type_count && i < SHOWN_TYPES; i++) {
        const sc_type *type = &trace->types[order[i]];
        if (type->site != NULL) {
            if (!headed) {
                rp_heading(document, 2, "Call sites");
            }
            headed = true;
            rp_item(document, type->name, "%s", type->site);
        }
    }
}

static bool write_summary(const sc_trace *trace, const uint32_t *order) {
    rp_document document = {.out = stdout, .format = RP_FORMAT_TERMINAL};
    rp_heading(&document, 1, "%s", trace->name);
    write_totals(&document, trace);
    write_types(&document, trace, order);
    write_sites(&document, trace, order);
    if (trace->note_count > 0) {
        rp_heading(&document, 2, "Notes");
    }
    for (uint32_t i = 0; i < trace->note_count; i++) {
        rp_item(&document, NULL, "%s", trace->notes[i]);
    }
    return rp_document_finish(&document) || pb_error("cannot write the summary");
}

static pb_exit run_info(const pb_args *args) {
    pb_workload_request options;
    if (!pb_arg_workload(args, &options)) {
        return PB_EXIT_USAGE;
    }
    bool as_csv = pb_arg_given(args, "csv");
    options.shows_notes = !as_csv;
    sc_trace trace;
    if (!pb_workload_load(args->operands[0], &options, &trace)) {
        return PB_EXIT_FAILED;
    }
    uint32_t *order = calloc(trace.type_count + 1, sizeof *order);
    bool written = order != NULL;
    if (written) {
        for (uint32_t i = 0; i < trace.type_count; i++) {
            order[i] = i;
        }
        qsort_r(order, trace.type_count, sizeof *order, compare_types, trace.types);
        if (as_csv) {
            write_csv(&trace, order);
        } else {
            written = write_summary(&trace, order);
        }
    } else {
        pb_error("out of memory");
    }
    free(order);
    sc_trace_free(&trace);
    return written ? PB_EXIT_OK : PB_EXIT_FAILED;
}

static const pb_option info_options[] = {
    {"csv", NULL, "print every type as type,size,spawns,despawns,peak_live", 0}, {0}};

const pb_command pb_info_command = {
    .name = "info",
    .operands = "WORKLOAD",
    .summary = "Show a workload's frames, object types and peaks",
    .details = "A WORKLOAD is a built-in name, a file, or - for standard input. A file may be an "
               "event log, live counts, an Unreal CSV profile, a scenario file, a recording or a "
               "heaptrack file, plain or compressed with gzip or zstd.",
    .options = {info_options, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_info};
