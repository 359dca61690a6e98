#include <reports/info.h>

#include <reports/csv.h>
#include <reports/document.h>
#include <scenarios/frame_source.h>
#include <scenarios/heap_mark.h>
#include <scenarios/words.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    SHOWN_TYPES = 20,
    SHOWN_ITEMS = 8, /* heaps, or windows */
    NAME_COLUMNS = 40
};

static void put_type(rp_csv *csv, const sc_type *type) {
    rp_csv_text(csv, "type", type->name);
    rp_csv_integer(csv, "size", type->size);
    rp_csv_integer(csv, "spawns", type->spawns);
    rp_csv_integer(csv, "despawns", type->despawns);
    rp_csv_number(csv, "peak_live", type->lacks_lifetimes ? NAN : (double)type->peak_live, 0);
    rp_csv_end_row(csv);
}

bool rp_write_info_csv(FILE *out, const rp_info *info) {
    const sc_outline *outline = info->outline;
    rp_csv csv = {.out = out, .in_header = true, .unix_lines = true};
    put_type(&csv, &(sc_type){0});
    for (size_t i = 0; i < outline->type_count; i++) {
        put_type(&csv, info->types[i]);
    }
    return !ferror(out);
}

static void write_totals(rp_document *document, const rp_info *info) {
    const sc_outline *outline = info->outline;
    rp_item(document, outline->sliced ? "Slices of the clock" : "Frames",
            "%s (%" PRId64 " to %" PRId64 "), %s s at %s a second", rp_count(info->frames).text,
            outline->first_frame, outline->first_frame + info->frames - 1,
            rp_rounded(info->frames * outline->frame_seconds).text,
            rp_rounded(1 / outline->frame_seconds).text);
    rp_item(document, "Events", "%s%s, of %s on %s", outline->lower_bound ? "at least " : "",
            rp_count((double)info->events).text,
            rp_counted((double)outline->type_count, "type").text,
            rp_counted(outline->thread_count, "thread").text);
    if (info->loading_frames > 0) {
        rp_item(document, "Loading", "%s of the %s, with %s", rp_count(info->loading_frames).text,
                outline->sliced ? "slices" : "frames",
                rp_counted((double)info->loading_events, "event").text);
    }
    if (info->closing_events > 0) {
        rp_item(document, "After the last frame", "%s",
                rp_counted((double)info->closing_events, "event").text);
    }
    rp_item(document, "Peak live", "%s", rp_bytes((double)info->peak_live_bytes).text);
}

static void write_ending(rp_document *document, const sc_coverage *coverage) {
    const sc_ending ending = coverage->ending;
    if (ending.kind == SC_ENDING_EXIT) {
        rp_item(document, "Ended", "by itself, with status %" PRIu32, ending.code);
    } else if (ending.kind == SC_ENDING_SIGNAL) {
        rp_item(document, "Ended", "by signal %" PRIu32, ending.code);
    } else if (ending.kind == SC_ENDING_STOPPED) {
        rp_item(document, "Ended", "by poolbench, while the game still ran");
    } else {
        rp_item(document, "Ended", "not known%s",
                coverage->cut_off ? ", since the file is cut off" : "");
    }
}

static void write_presenter(rp_document *document, const sc_recorded_game *game,
                            const sc_presenter *presenter) {
    const char *thread_name = sc_game_thread_name(game, presenter->thread);
    sc_string words = {0};
    sc_append(&words, "%s by %s", rp_count((double)presenter->presents).text,
              sc_frame_source_function((sc_frame_source)presenter->source));
    if (presenter->window != 0) {
        sc_append(&words, " to window %" PRIu32, presenter->window);
    }
    if (sc_game_facts_of(game)->timed) {
        sc_append(&words, ", on thread %" PRIu32, presenter->thread);
    }
    if (thread_name[0] != '\0') {
        sc_append(&words, " (%s)", thread_name);
    }
    rp_item(document, presenter->source == SC_FRAME_MARKER ? "Marks" : "Presents", "%s",
            words.text);
    sc_string_free(&words);
}

static void write_coverage(rp_document *document, const sc_recorded_game *game) {
    const sc_coverage *coverage = &sc_game_facts_of(game)->coverage;
    if (coverage->peak_resident_bytes > 0) {
        rp_item(document, "Peak resident", "%s",
                rp_bytes((double)coverage->peak_resident_bytes).text);
    }
    for (size_t i = 0; i < coverage->heap_count && i < SHOWN_ITEMS; i++) {
        const sc_game_heap *heap = &coverage->heaps[i];
        rp_item(document, "Heap", "%s, with %s", heap->name,
                rp_counted((double)heap->allocations, "object").text);
    }
    if (coverage->heap_count > SHOWN_ITEMS) {
        rp_item(document, "Heaps not shown", "%zu", coverage->heap_count - SHOWN_ITEMS);
    }
    for (size_t i = 0; i < coverage->presenter_count && i < SHOWN_ITEMS; i++) {
        write_presenter(document, game, &coverage->presenters[i]);
    }
    if (coverage->presenter_count > SHOWN_ITEMS) {
        rp_item(document, "Windows and threads not shown", "%zu",
                coverage->presenter_count - SHOWN_ITEMS);
    }
    write_ending(document, coverage);
}

static void add_remarks(rp_table *table, const sc_type *type) {
    sc_string remarks = {0};
    char *heap = sc_heap_of_site(type->site);
    if (heap != NULL) {
        sc_append(&remarks, "heap %s", heap);
    }
    free(heap);
    if (type->prewarm != 0) {
        sc_append_item(&remarks, ", ", "prewarm %" PRIu32, type->prewarm);
    }
    if (type->cap != 0) {
        sc_append_item(&remarks, ", ", "cap %" PRIu32, type->cap);
    }
    if (type->cost_ns != 0) {
        sc_append_item(&remarks, ", ", "cost %s", rp_duration(type->cost_ns).text);
    }
    if (type->origin == SC_ORIGIN_ENGINE) {
        sc_append_item(&remarks, ", ", "engine");
    }
    for (unsigned bit = 0; sc_trait_words[bit] != NULL; bit++) {
        if (type->traits & 1U << bit) {
            sc_append_item(&remarks, ", ", "%s", sc_trait_words[bit]);
        }
    }
    rp_table_text(table, remarks.text);
    sc_string_free(&remarks);
}

static void write_types(rp_document *document, const rp_info *info) {
    const sc_outline *outline = info->outline;
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},       {"size", RP_ALIGN_RIGHT},
                                        {"spawns", RP_ALIGN_RIGHT},    {"despawns", RP_ALIGN_RIGHT},
                                        {"peak live", RP_ALIGN_RIGHT}, {"remarks", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    double other_spawns = 0;
    for (size_t i = 0; i < outline->type_count; i++) {
        const sc_type *type = info->types[i];
        if (i >= SHOWN_TYPES) {
            other_spawns += (double)type->spawns;
            continue;
        }
        size_t fit = rp_text_fit(type->name, NAME_COLUMNS);
        rp_table_printf(&table, "%.*s%s", (int)fit, type->name,
                        type->name[fit] != '\0' ? "..." : "");
        rp_table_text(&table, rp_count(type->size).text);
        rp_table_text(&table, rp_count((double)type->spawns).text);
        rp_table_text(&table, rp_count((double)type->despawns).text);
        rp_table_text(&table, type->lacks_lifetimes ? NULL : rp_count(type->peak_live).text);
        add_remarks(&table, type);
    }
    rp_document_table(document, &table);
    if (outline->type_count > SHOWN_TYPES) {
        rp_paragraph(document, "Types not shown: %s, with %s spawns. --csv lists them all.",
                     rp_count((double)(outline->type_count - SHOWN_TYPES)).text,
                     rp_count(other_spawns).text);
    }
}

bool rp_write_info(FILE *out, const rp_info *info) {
    const sc_outline *outline = info->outline;
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    rp_heading(&document, 1, "%s", outline->name);
    write_totals(&document, info);
    if (info->game != NULL) {
        write_coverage(&document, info->game);
    }
    write_types(&document, info);
    bool has_heading = false;
    for (size_t i = 0; i < outline->type_count && i < SHOWN_TYPES; i++) {
        if (info->types[i]->site != NULL) {
            if (!has_heading) {
                has_heading = true;
                rp_heading(&document, 2, "Call sites");
            }
            rp_item(&document, info->types[i]->name, "%s", info->types[i]->site);
        }
    }
    if (outline->note_count > 0) {
        rp_heading(&document, 2, "Notes");
    }
    for (size_t i = 0; i < outline->note_count; i++) {
        rp_item(&document, NULL, "%s", outline->notes[i]);
    }
    return rp_document_finish(&document);
}
