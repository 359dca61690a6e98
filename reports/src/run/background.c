/* What was measured, where and how. */
#include "run/parts.h"

#include <stdlib.h>

enum {
    MAX_LISTED_TYPES = 100
};

void rp_put_workload(rp_document *document, const rp_summary *summary) {
    const rp_scenario *scenario = summary->scenario;
    size_t loading_frames = scenario->frame_count - summary->play_frames;
    double frames = summary->play_frames ? (double)summary->play_frames : 1;
    rp_paragraph(document,
                 "%s play frames of %s and %s loading, with %s, on %s. "
                 "The mean play frame has %s gets, %s returns and %s live objects.",
                 rp_count((double)summary->play_frames).text,
                 rp_duration(scenario->frame_seconds * 1e9).text,
                 loading_frames ? rp_count((double)loading_frames).text : "no",
                 rp_counted((double)scenario->type_count, "object type").text,
                 rp_counted(scenario->threads, "thread").text,
                 rp_rounded((double)scenario->play_gets / frames).text,
                 rp_rounded((double)scenario->play_returns / frames).text,
                 rp_rounded((double)scenario->play_updates / frames).text);
}

static int by_spawns(const void *left, const void *right, void *types) {
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    uint64_t a_spawns = ((const rp_type *)types)[a].spawns;
    uint64_t b_spawns = ((const rp_type *)types)[b].spawns;
    return a_spawns != b_spawns ? (a_spawns < b_spawns ? 1 : -1) : (a > b) - (a < b);
}

void rp_put_types(rp_document *document, const rp_scenario *scenario) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},
                                        {"bytes", RP_ALIGN_RIGHT},
                                        {"spawns", RP_ALIGN_RIGHT},
                                        {"despawns", RP_ALIGN_RIGHT},
                                        {"peak live", RP_ALIGN_RIGHT},
                                        {"prewarm", RP_ALIGN_RIGHT},
                                        {"stable addresses", RP_ALIGN_LEFT}};
    size_t *order = sc_alloc(scenario->type_count, sizeof *order);
    for (size_t i = 0; i < scenario->type_count; i++) {
        order[i] = i;
    }
    qsort_r(order, scenario->type_count, sizeof *order, by_spawns, scenario->types);
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < scenario->type_count && i < MAX_LISTED_TYPES; i++) {
        const rp_type *type = &scenario->types[order[i]];
        const uint64_t counts[] = {type->size, type->spawns, type->despawns, type->peak_live,
                                   type->prewarm};
        rp_table_text(&table, type->name);
        for (size_t c = 0; c < SC_COUNT(counts); c++) {
            rp_table_number(&table, (double)counts[c], rp_count((double)counts[c]));
        }
        rp_table_text(&table, type->stable ? "needed" : NULL);
    }
    free(order);
    rp_fold_begin(document, "Object types");
    if (scenario->type_count > MAX_LISTED_TYPES) {
        rp_paragraph(document, "The %d most spawned of %s. results.json has them all.",
                     MAX_LISTED_TYPES, rp_count((double)scenario->type_count).text);
    }
    rp_document_table(document, &table);
    rp_fold_end(document);
}

static void add_facts(rp_table *table, const char *group, const rp_facts *facts) {
    for (size_t i = 0; i < facts->count; i++) {
        rp_table_text(table, group);
        rp_table_text(table, facts->items[i].name);
        rp_table_text(table, facts->items[i].value);
    }
}

void rp_put_machine(rp_document *document, const rp_results *results) {
    static const rp_column columns[] = {
        {"of", RP_ALIGN_LEFT}, {"name", RP_ALIGN_LEFT}, {"value", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    rp_table_text(&table, "run");
    rp_table_text(&table, "time");
    rp_table_text(&table, results->created);
    add_facts(&table, "machine", &results->machine);
    add_facts(&table, "compiler", &results->compiler);
    add_facts(&table, "version", &results->versions);
    add_facts(&table, "setting", &results->settings);
    rp_document_table(document, &table);
}

void rp_put_method(rp_document *document) {
    rp_item(document, "Same work",
            "every strategy replays the same spawns and despawns, fills each object, updates every "
            "live one each frame, and must end with the same checksum.");
    rp_item(document, "Rounds",
            "each strategy runs in a fresh process that proves which library supplies malloc. A "
            "round's processes take turns every few milliseconds, so they share the machine's "
            "ups and downs.");
    rp_item(
        document, "Speedup",
        "the system malloc's time for the play frames over the strategy's, growth included. It "
        "is the geometric mean of the rounds' ratios, with Student's 95%% interval in "
        "brackets. The best malloc is the fastest allocator measured, other than gamepool's own.");
    rp_item(
        document, "Verdict",
        "each pool is weighed against the best malloc in a frame's gets and returns, the mean "
        "frame, the worst frame and peak memory. A time counts from %s of the frame, and memory "
        "from %s and %s. A gain must also hold against every other malloc. Anything less is a tie.",
        rp_percent(RP_NEGLIGIBLE_SHARE).text, rp_bytes(RP_NEGLIGIBLE_BYTES).text,
        rp_percent(RP_NEGLIGIBLE_MEMORY_SHARE).text);
    rp_item(document, "No difference",
            "the interval includes 1, or the difference is smaller than the stray of the control, "
            "which is the system malloc measured twice.");
    rp_item(document, "Floor",
            "noop is the harness's own cost with a list of pointers, which a dense pool can beat. "
            "It is shown, never subtracted, and never wins.");
    rp_item(document, "Frames",
            "each frame's time is its median across the rounds, which keeps a growth spike and "
            "drops a pre-emption. The first frames are the mean of the first %d of play.",
            RP_FIRST_FRAMES);
    rp_item(document, "Operations",
            "op is from a replay without updates. Get and return divide that time, in the "
            "proportion shown by a pass that groups each frame's gets and its returns.");
    rp_item(document, "Memory",
            "is from an untimed pass. Resident is anonymous memory beyond what the process "
            "started with. A miss is a get that made a pool grow.");
}
