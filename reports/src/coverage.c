#include <reports/coverage.h>

#include <reports/number.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REPORT_THE_HEAP "report its objects with poolbench_heap.h."

/* A heaptrack file need not name its program. */
static char *describe_launcher(const rp_coverage *coverage) {
    const bool is_named = coverage->program[0] != '\0';
    const char *quote = is_named ? "'" : "";
    return sc_format("%s%.64s%s showed no frames and made %s, so it is a launcher or "
                     "a game that did not start. Run poolbench record on the game itself, or "
                     "inside its launcher.",
                     quote, is_named ? coverage->program : "The program", quote,
                     rp_counted((double)coverage->allocations, "allocation").text);
}

static char *describe_run(const rp_coverage *coverage, rp_blind_spot spot) {
    const uint32_t code = coverage->ending.code;
    switch (spot) {
    case RP_BLIND_ESCAPE:
        return sc_format("'%.64s' escaped recording, and is likelier the game than '%.64s', which "
                         "was recorded. Run poolbench record on the game itself, or inside its "
                         "launcher.",
                         coverage->escaped, coverage->program);
    case RP_BLIND_LAUNCHER:
        return describe_launcher(coverage);
    case RP_BLIND_CUT_OFF:
        return sc_format("The file is cut off after %s, and the rest of the run is "
                         "lost. Record it again.",
                         rp_counted((double)coverage->allocations, "allocation").text);
    case RP_BLIND_CRASH:
        return sc_format("The game crashed or was killed, by signal %" PRIu32 " (%s), after %s "
                         "allocations.",
                         code, strsignal((uint8_t)code),
                         rp_count((double)coverage->allocations).text);
    default:
        return sc_format("The game ended with status %" PRIu32 ", so it may have stopped early.",
                         code);
    }
}

static char *describe_heap(const rp_coverage *coverage, rp_blind_spot spot) {
    switch (spot) {
    case RP_BLIND_GAP:
        return sc_copy_text(coverage->gap);
    case RP_BLIND_RUNTIME:
        return sc_format(
            "The game loaded %s, which keeps its objects in a heap of its own, outside "
            "malloc. They are not recorded; an event log can count them.",
            coverage->runtime);
    case RP_BLIND_GROWTH:
        return sc_format("Resident memory grows by %s in play, of which %s is outside the recorded "
                         "heaps: in mapped files, a driver or a heap of the game's own. If it has "
                         "one, " REPORT_THE_HEAP,
                         rp_bytes((double)coverage->resident_growth_bytes).text,
                         rp_bytes((double)coverage->unseen_growth_bytes).text);
    case RP_BLIND_OUTSIDE:
        return sc_format("The game's code hardly calls malloc in play, and malloc holds at most %s "
                         "of %s of resident memory. If the game has its own heap, " REPORT_THE_HEAP,
                         rp_bytes((double)coverage->known_bytes).text,
                         rp_bytes((double)coverage->resident_bytes).text);
    default:
        return sc_format("The game's code hardly calls malloc in play, and most of what it holds "
                         "is %s in large blocks, as from %.300s. What happens inside them is not "
                         "seen. If they are the game's own heap, " REPORT_THE_HEAP,
                         rp_bytes((double)coverage->zone_bytes).text, coverage->zone_site);
    }
}

char *rp_describe_blind_spot(const rp_coverage *coverage, rp_blind_spot spot) {
    return spot <= RP_BLIND_STATUS ? describe_run(coverage, spot) : describe_heap(coverage, spot);
}

void rp_put_blind_spots(rp_document *document, const char *label, const rp_coverage *coverage) {
    for (rp_blind_spot spot = 0; spot < RP_BLIND_SPOT_COUNT; spot++) {
        if (coverage->spots[spot]) {
            char *text = rp_describe_blind_spot(coverage, spot);
            rp_item(document, label, "%s", text);
            free(text);
        }
    }
}
