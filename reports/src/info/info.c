#include <reports/info.h>

#include "render/sentence.h"

#include <reports/csv.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHOWN_TYPES = 20,
    NAME_COLUMNS = 40
};

static void put_type(rp_csv *csv, const rp_info_type *type) {
    rp_csv_text(csv, "type", type->name);
    rp_csv_integer(csv, "size", type->size);
    rp_csv_integer(csv, "spawns", type->spawns);
    rp_csv_integer(csv, "despawns", type->despawns);
    rp_csv_integer(csv, "peak_live", type->peak_live);
    rp_csv_end_row(csv);
}

bool rp_write_info_csv(FILE *out, const rp_info *info) {
    rp_csv csv = {.out = out, .in_header = true, .unix_lines = true};
    put_type(&csv, &(rp_info_type){0});
    for (size_t i = 0; i < info->type_count; i++) {
        put_type(&csv, &info->types[i]);
    }
    return !ferror(out);
}

static void write_totals(rp_document *document, const rp_info *info) {
    rp_item(document, info->sliced ? "Slices of the clock" : "Frames",
            "%s (%" PRId64 " to %" PRId64 "), %s s at %s a second", rp_count(info->frames).text,
            info->first_frame, info->first_frame + info->frames - 1,
            rp_rounded(info->frames * info->frame_seconds).text,
            rp_rounded(1 / info->frame_seconds).text);
    rp_item(document, "Events", "%s%s, of %s type%s on %" PRIu32 " thread%s",
            info->lower_bound ? "at least " : "", rp_count((double)info->events).text,
            rp_count((double)info->type_count).text, info->type_count == 1 ? "" : "s",
            info->threads, info->threads == 1 ? "" : "s");
    if (info->loading_frames > 0) {
        rp_item(document, "Loading", "%s of the %s, with %s events",
                rp_count(info->loading_frames).text, info->sliced ? "slices" : "frames",
                rp_count((double)info->loading_events).text);
    }
    rp_item(document, "Peak live", "%s", rp_bytes((double)info->peak_live_bytes).text);
}

static void add_remarks(rp_table *table, const rp_info *info, const rp_info_type *type) {
    rp_sentence words = {0};
    if (type->prewarm != 0) {
        rp_say(&words, ", prewarm %" PRIu32, type->prewarm);
    }
    if (type->cap != 0) {
        rp_say(&words, ", cap %" PRIu32, type->cap);
    }
    if (type->cost_ns != 0) {
        rp_say(&words, ", cost %s", rp_duration(type->cost_ns).text);
    }
    if (type->engine) {
        rp_say(&words, ", engine");
    }
    for (unsigned bit = 0; info->trait_words[bit] != NULL; bit++) {
        if (type->traits & 1U << bit) {
            rp_say(&words, ", %s", info->trait_words[bit]);
        }
    }
    rp_table_text(table, words.said.text != NULL ? words.said.text + 2 : "");
    sc_string_free(&words.said);
}

static void write_types(rp_document *document, const rp_info *info) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},       {"size", RP_ALIGN_RIGHT},
                                        {"spawns", RP_ALIGN_RIGHT},    {"despawns", RP_ALIGN_RIGHT},
                                        {"peak live", RP_ALIGN_RIGHT}, {"remarks", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    double other_spawns = 0;
    for (size_t i = 0; i < info->type_count; i++) {
        const rp_info_type *type = &info->types[i];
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
        rp_table_text(&table, rp_count(type->peak_live).text);
        add_remarks(&table, info, type);
    }
    rp_document_table(document, &table);
    if (info->type_count > SHOWN_TYPES) {
        rp_paragraph(document, "Types not shown: %s, with %s spawns. --csv lists them all.",
                     rp_count((double)(info->type_count - SHOWN_TYPES)).text,
                     rp_count(other_spawns).text);
    }
}

bool rp_write_info(FILE *out, const rp_info *info) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    rp_heading(&document, 1, "%s", info->name);
    write_totals(&document, info);
    write_types(&document, info);
    for (size_t i = 0, sites = 0; i < info->type_count && i < SHOWN_TYPES; i++) {
        if (info->types[i].site != NULL) {
            if (sites++ == 0) {
                rp_heading(&document, 2, "Call sites");
            }
            rp_item(&document, info->types[i].name, "%s", info->types[i].site);
        }
    }
    if (info->note_count > 0) {
        rp_heading(&document, 2, "Notes");
    }
    for (size_t i = 0; i < info->note_count; i++) {
        rp_item(&document, NULL, "%s", info->notes[i]);
    }
    return rp_document_finish(&document);
}
