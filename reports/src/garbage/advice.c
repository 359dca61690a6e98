/* What to do about each type's garbage. */
#include "garbage/words.h"

static const struct {
    const char *change, *how;
} removals[SC_FORM_COUNT] = {
    [SC_FORM_LIBRARY_CLASS] = {"reuse", "Reuse: keep one in a field and clear it, and loop over a "
                                        "list's own type rather than an interface or LINQ."},
    [SC_FORM_STRING] = {"remove", "Strings: keep a text until it changes, or format into a span."},
    [SC_FORM_ARRAY] = {"remove", "Arrays: keep one buffer or use stackalloc, and give a "
                                 "collection its capacity while loading."},
    [SC_FORM_BOX] = {"remove", "Boxes: pass the value as its own type or through a generic, not "
                               "as an object or an interface."},
    [SC_FORM_CLOSURE] = {"remove", "Closures: make the lambda static, and pass it what it needs."},
    [SC_FORM_DELEGATE] = {"remove", "Delegates: make each once, and keep it in a field."},
    [SC_FORM_STATE_MACHINE] = {"remove", "The state of an iterator or an async method: use a "
                                         "plain loop, or a struct."}};

static void put_change(rp_table *table, const rp_garbage_row *type) {
    switch (type->change) {
    case RP_GARBAGE_POOL:
        rp_table_printf(table, "pool %s", rp_count(type->pool_size).text);
        break;
    case RP_GARBAGE_TEMPORARY:
        rp_table_printf(table, "struct, or pool %s", rp_count(type->pool_size).text);
        break;
    case RP_GARBAGE_UNSIZED:
        rp_table_text(table, "pool");
        break;
    case RP_GARBAGE_FRAMEWORK:
        rp_table_text(table, "the framework's");
        break;
    default:
        rp_table_text(table, removals[type->form].change);
    }
}

static bool is_advised(const rp_garbage_row *type) {
    return type->change != RP_GARBAGE_LEAVE && type->change != RP_GARBAGE_KEPT;
}

/* What the rows that were shown need said. */
typedef struct legend {
    bool changes[RP_GARBAGE_FRAMEWORK + 1];
    bool removed_forms[SC_FORM_COUNT];
    size_t left_out;
} legend;

static legend put_changes(rp_document *document, const rp_garbage *garbage, size_t most) {
    const rp_column columns[] = {{"type", RP_ALIGN_LEFT},
                                 {"change", RP_ALIGN_LEFT},
                                 {"peak", RP_ALIGN_RIGHT},
                                 {garbage->has_frames ? "bytes/frame" : "bytes/s", RP_ALIGN_RIGHT},
                                 {"share", RP_ALIGN_RIGHT},
                                 {"most from", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    legend needed = {0};
    size_t shown = 0;
    for (size_t i = 0; i < garbage->type_count; i++) {
        const rp_garbage_row *type = &garbage->types[i];
        if (!is_advised(type) || shown == most) {
            needed.left_out += is_advised(type);
            continue;
        }
        shown++;
        needed.changes[type->change] = true;
        needed.removed_forms[type->form] |= type->change == RP_GARBAGE_REMOVE;
        rp_put_garbage_name(&table, document, type->name);
        put_change(&table, type);
        rp_table_text(&table, type->peak > 0 ? rp_count(type->peak).text : NULL);
        rp_table_text(&table, rp_bytes(rp_garbage_rate(garbage, type->bytes)).text);
        rp_table_text(&table, rp_percent((double)type->bytes / (double)garbage->bytes).text);
        rp_put_garbage_name(&table, document, type->partner);
    }
    if (shown > 0) {
        rp_document_table(document, &table);
    }
    return needed;
}

static void put_legend(rp_document *document, const rp_garbage *garbage, const legend *needed) {
    if (needed->changes[RP_GARBAGE_UNSIZED]) {
        rp_item(document, "No sizes", "%s",
                garbage->has_frames
                    ? "only a sizing run shows when objects die. Make one with poolbench record "
                      "--lifetimes, and tune that."
                    : "they need a sizing run of a game that shows or marks its frames. Make one "
                      "with poolbench record --lifetimes, and tune that.");
    }
    if (needed->changes[RP_GARBAGE_POOL] || needed->changes[RP_GARBAGE_TEMPORARY]) {
        rp_item(document, NULL, "Pools: fill each while loading. PoolTuning.cs has their sizes.");
    }
    if (needed->changes[RP_GARBAGE_TEMPORARY]) {
        rp_item(document, NULL,
                "Struct: hardly any outlives its frame. The peak is all that one frame makes, "
                "and fewer may be in use at once.");
    }
    for (size_t form = SC_FORM_LIBRARY_CLASS; form < SC_FORM_COUNT; form++) {
        if (needed->removed_forms[form]) {
            rp_item(document, NULL, "%s", removals[form].how);
        }
    }
    if (needed->changes[RP_GARBAGE_FRAMEWORK]) {
        rp_item(document, NULL, "The framework's: profile.html shows which calls lead there.");
    }
    if (needed->left_out > 0) {
        rp_item(document, NULL, "Smaller changes: %zu. tuning.md lists the first of them.",
                needed->left_out);
    }
}

static void put_growing(rp_document *document, const rp_garbage *garbage) {
    rp_sentence kept = {0};
    rp_sentence rising = {0};
    for (size_t i = 0; i < garbage->type_count; i++) {
        const rp_garbage_row *type = &garbage->types[i];
        if (type->change == RP_GARBAGE_KEPT && rp_say_entry(&kept, "")) {
            rp_say(&kept, "%s", type->name);
        }
        if (type->is_rising && rp_say_entry(&rising, "")) {
            rp_say(&rising, "%s", type->name);
        }
    }
    rp_say_list_end(&kept, ". Next to none died in play, so a pool would have nothing to reuse.");
    rp_sentence_item(document, "Kept", &kept);
    rp_say_list_end(&rising, ". The number alive grew to the end, so longer play may pass this "
                             "peak. Record for longer, or look for a leak.");
    rp_sentence_item(document, "Still rising", &rising);
}

void rp_put_garbage_advice(rp_document *document, const rp_garbage *garbage, size_t most) {
    bool has_changes = false;
    for (size_t i = 0; i < garbage->type_count; i++) {
        has_changes |= is_advised(&garbage->types[i]);
    }
    rp_sentence words = {0};
    rp_say_garbage_rate(&words, garbage);
    rp_say_pauses(&words, garbage);
    if (has_changes) {
        rp_say(&words, " These changes end the most garbage:");
    }
    rp_sentence_paragraph(document, &words);
    const legend needed = put_changes(document, garbage, most);
    put_legend(document, garbage, &needed);
    put_growing(document, garbage);
}
