#include "garbage/words.h"

#include "render/place_name.h"

#include <stdlib.h>

enum {
    TERMINAL_NAME_COLUMNS = 30
};

static void free_rows(rp_garbage_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(rows[i].name);
        free(rows[i].partner);
    }
    free(rows);
}

void rp_garbage_free(rp_garbage *garbage) {
    free_rows(garbage->types, garbage->type_count);
    free_rows(garbage->methods, garbage->method_count);
    *garbage = (rp_garbage){0};
}

double rp_garbage_rate(const rp_garbage *garbage, uint64_t amount) {
    return (double)amount / (garbage->has_frames ? garbage->frames : garbage->seconds);
}

static void say_play(rp_sentence *words, const rp_garbage *garbage) {
    if (garbage->objects == 0) {
        rp_say(words, "Play makes no managed objects.");
        return;
    }
    rp_say(words, "Play makes %s managed objects %s, which take %s.",
           rp_rounded(rp_garbage_rate(garbage, garbage->objects)).text,
           garbage->has_frames ? "a frame" : "a second",
           rp_bytes(rp_garbage_rate(garbage, garbage->bytes)).text);
}

void rp_say_garbage_rate(rp_sentence *words, const rp_garbage *garbage) {
    say_play(words, garbage);
    if (garbage->guessed_objects > 0) {
        rp_say(words,
               " That leaves out %s in the opening frames, which are loading only by a guess; "
               "--loading overrides it.",
               rp_count((double)garbage->guessed_objects).text);
    }
}

void rp_say_pauses(rp_sentence *words, const rp_garbage *garbage) {
    const rp_pauses *pauses = &garbage->pauses;
    const uint64_t count = rp_pause_count(pauses);
    if (!garbage->has_pauses) {
        return;
    }
    if (count == 0) {
        rp_say(words, " No collection fell in play%s.",
               garbage->objects > 0 ? ", but longer play may reach one" : "");
        return;
    }
    rp_say(words, " The collector paused it %s%s (",
           count == 1 ? "once" : rp_count((double)count).text, count == 1 ? "" : " times");
    const char *separator = "";
    for (unsigned generation = 0; generation < RP_GENERATIONS; generation++) {
        if (pauses->by_generation[generation] > 0) {
            rp_say(words, "%s%s for generation %u", separator,
                   rp_count((double)pauses->by_generation[generation]).text, generation);
            separator = ", ";
        }
    }
    rp_say(words, "), for %s%s.", rp_duration((double)pauses->longest_ns).text,
           count == 1 ? "" : " at the longest");
    if (pauses->induced > 0) {
        rp_say(words, " The game asked for %s of those, as GC.Collect does.",
               rp_count((double)pauses->induced).text);
    }
}

void rp_put_garbage_name(rp_table *table, const rp_document *document, const char *name) {
    const sc_place place = {.name = (char *)name, .file = ""};
    const bool is_narrow = document->format == RP_FORMAT_TERMINAL;
    rp_table_text(table, is_narrow ? rp_name_place(&place, TERMINAL_NAME_COLUMNS).text : name);
}

typedef enum listing {
    TYPES,
    OWN_METHODS,
    FRAMEWORK_METHODS
} listing;

static bool is_listed(const rp_garbage_row *row, listing kind) {
    return kind == TYPES || (row->framework_bytes > 0) == (kind == FRAMEWORK_METHODS);
}

static void put_listing(rp_document *document, const rp_garbage *garbage, listing kind,
                        size_t most) {
    static const char *const titles[] = {"Garbage by type", "Garbage by the game's own methods",
                                         "Garbage by the framework's methods"};
    const rp_column columns[] = {
        {kind == TYPES ? "type" : "method", RP_ALIGN_LEFT},
        {garbage->has_frames ? "objects/frame" : "objects/s", RP_ALIGN_RIGHT},
        {garbage->has_frames ? "bytes/frame" : "bytes/s", RP_ALIGN_RIGHT},
        {"share", RP_ALIGN_RIGHT},
        {kind == TYPES ? "most from" : "mostly", RP_ALIGN_LEFT}};
    const rp_garbage_row *rows = kind == TYPES ? garbage->types : garbage->methods;
    const size_t row_count = kind == TYPES ? garbage->type_count : garbage->method_count;
    rp_table table = RP_TABLE(columns);
    size_t count = 0;
    for (size_t i = 0; i < row_count; i++) {
        const rp_garbage_row *row = &rows[i];
        if (!is_listed(row, kind) || count++ >= most) {
            continue;
        }
        const double objects = rp_garbage_rate(garbage, row->objects);
        const double bytes = rp_garbage_rate(garbage, row->bytes);
        const double share = (double)row->bytes / (double)garbage->bytes;
        rp_put_garbage_name(&table, document, row->name);
        rp_table_number(&table, objects, rp_rounded(objects));
        rp_table_number(&table, bytes, rp_bytes(bytes));
        rp_table_number(&table, share, rp_percent(share));
        rp_put_garbage_name(&table, document, row->partner);
    }
    if (count == 0) {
        return;
    }
    if (count > most) {
        rp_heading(document, 3, "%s (the first %zu of %s)", titles[kind], most,
                   rp_count((double)count).text);
    } else {
        rp_heading(document, 3, "%s", titles[kind]);
    }
    document->started = document->format != RP_FORMAT_TERMINAL;
    rp_document_table(document, &table);
}

void rp_put_garbage_tables(rp_document *document, const rp_garbage *garbage, size_t most) {
    put_listing(document, garbage, TYPES, most);
    put_listing(document, garbage, OWN_METHODS, most);
    put_listing(document, garbage, FRAMEWORK_METHODS, most);
}
