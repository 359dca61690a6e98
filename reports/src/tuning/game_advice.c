/* A recorded game's answer: what to try, in order of effort. */
#include "garbage/words.h"
#include "render/sentence.h"
#include "tuning/sections.h"

#include <math.h>

/* A smaller part of the calls or of the time is not worth a sentence. */
static const double notable_share = 0.1;

static rp_number rate(const rp_game_advice *advice, double per_frame) {
    return rp_rounded(advice->sliced ? per_frame / advice->frame_seconds : per_frame);
}

static const char *per(const rp_game_advice *advice) {
    return advice->sliced ? "a second" : "a frame";
}

static void say_allocator_time(rp_sentence *words, const rp_game_advice *advice) {
    const rp_game_time *time = &advice->allocator;
    const rp_number share = rp_percent(time->share);
    if (time->us == 0) {
        rp_say(words, "play spends no time in malloc and free.");
    } else if (advice->sliced) {
        rp_say(words, "malloc and free take %s of the processor time.", share.text);
    } else if (time->is_of_all_threads) {
        rp_say(words,
               "malloc and free take %s of all threads' processor time: %s a frame, and %s more on "
               "worker threads.",
               share.text, rp_duration((time->us - time->worker_us) * 1e3).text,
               rp_duration(time->worker_us * 1e3).text);
    } else {
        rp_say(words, "malloc and free take %s a frame, %s of the frame's processor time",
               rp_duration((time->us - time->worker_us) * 1e3).text, share.text);
        if (time->worker_us > notable_share * time->us) {
            rp_say(words, ", and %s more on worker threads",
                   rp_duration(time->worker_us * 1e3).text);
        }
        rp_say(words, ".");
    }
}

static void put_answer(rp_document *document, const rp_game_advice *advice) {
    static const char *const openings[] = {
        [RP_GAME_WORTH_CHANGING] = "In order of effort, try these, since ",
        [RP_GAME_NEEDS_NO_CHANGE] = "No change is needed for speed: ",
        [RP_GAME_PARTLY_TIMED] =
            "Cannot tell whether a change is needed, because only malloc's calls were timed: "};
    rp_sentence words = {0};
    if (advice->answer == RP_GAME_NOT_TIMED) {
        rp_say(
            &words,
            "Cannot tell what allocation costs, because this input lacks the game's times or "
            "is too short for them; poolbench record measures them. Play makes %s allocations %s.",
            rate(advice, advice->calls_per_frame).text, per(advice));
    } else {
        rp_say(&words, "%s", openings[advice->answer]);
        say_allocator_time(&words, advice);
    }
    if (advice->reported_share > notable_share) {
        rp_say(&words, " The game's own heaps serve %s of the calls, and are not timed.",
               rp_percent(advice->reported_share).text);
    }
    rp_sentence_paragraph(document, &words);
}

static void put_races(rp_document *document, const rp_game_advice *advice) {
    if (advice->try_setting) {
        rp_item(document, "Change a setting",
                "up to %s page faults %s are of memory that malloc gave back and took again, "
                "and take about %s of the processor time. "
                "poolbench race tries the settings that keep it.",
                rate(advice, advice->needless_faults).text, per(advice),
                rp_percent(advice->fault_share).text);
    }
    if (advice->try_malloc) {
        rp_item(document, "Use another malloc",
                "only the game can show what that gains, so run poolbench race.");
    }
}

static void put_code_step(rp_document *document, const rp_game_advice *advice) {
    size_t timed = 0;
    bool has_pools = false;
    for (size_t i = 0; i < advice->change_count; i++) {
        const rp_change *change = &advice->changes[i];
        timed += isnan(change->saving.us) ? 0U : 1U;
        has_pools |= !isnan(change->saving.us) && change->remedy != RP_REMEDY_RESERVE;
    }
    if (timed > 0) {
        rp_item(document, "Change the code",
                "at %s, below. %spoolbench race --vs 'NEW BUILD' proves a change.",
                rp_counted((double)timed, "site").text,
                has_pools
                    ? "poolbench race --pools, given tuning.csv, tries pools in the game as it is, "
                      "and "
                    : "");
    } else if (advice->try_malloc) {
        rp_item(document, "Leave the code",
                "no few sites of yours take enough for pools or reserves there to save 1%%.");
    }
    if (advice->change_count > timed) {
        rp_item(document, "Not timed",
                "a row without a saving is only among the busiest. Measure its calls, and give "
                "that as --cost, before you change it.");
    }
}

static bool needs_threads(const rp_change *change) {
    return change->is_shared && change->remedy != RP_REMEDY_RESERVE;
}

static void put_remedy(rp_table *table, const rp_change *change) {
    const rp_number bytes = rp_bytes(change->block_bytes);
    const bool several = change->size_count > 1;
    const char *mark = needs_threads(change) ? "†" : "";
    if (change->remedy == RP_REMEDY_RESERVE) {
        rp_table_printf(table, "reserve %s", change->block_bytes > 0 ? bytes.text : "a size");
    } else if (change->remedy == RP_REMEDY_HOIST) {
        rp_table_printf(table, "hoist %s%s%s", several ? "up to " : "", bytes.text, mark);
    } else if (change->remedy == RP_REMEDY_ARENA) {
        rp_table_printf(table, "arena%s", mark);
    } else if (change->remedy == RP_REMEDY_SIZE_CLASSES) {
        rp_table_printf(table, "%zu size classes%s", change->size_count, mark);
    } else if (several) {
        rp_table_printf(table, "%zu pools%s", change->size_count, mark);
    } else {
        rp_table_printf(table, "pool %s × %s%s", rp_count((double)change->block_count).text,
                        bytes.text, mark);
    }
}

static void put_saving(rp_table *table, const rp_game_advice *advice, const rp_game_time *saving) {
    const rp_number time = rp_duration(saving->us * 1e3);
    const rp_number share = rp_percent(saving->share);
    if (isnan(saving->share)) {
        rp_table_text(table, time.text);
    } else if (advice->sliced) {
        rp_table_text(table, share.text);
    } else {
        rp_table_printf(table, "%s, %s%s", time.text, share.text,
                        saving->is_of_all_threads ? "*" : "");
    }
    rp_table_sort_by(table, saving->us);
}

static void put_changes(rp_document *document, const rp_game_advice *advice, size_t rows) {
    const rp_column columns[] = {{"site", RP_ALIGN_LEFT},
                                 {"change", RP_ALIGN_LEFT},
                                 {advice->sliced ? "calls/s" : "calls/frame", RP_ALIGN_RIGHT},
                                 {"saves at most", RP_ALIGN_RIGHT},
                                 {"memory", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (const rp_change *change = advice->changes; change < advice->changes + rows; change++) {
        rp_table_site(&table, document, change->site);
        put_remedy(&table, change);
        rp_table_number(&table, change->calls_per_frame, rate(advice, change->calls_per_frame));
        put_saving(&table, advice, &change->saving);
        rp_table_printf(&table, "%s%s",
                        change->remedy == RP_REMEDY_RESERVE && change->block_bytes > 0 ? "+" : "",
                        change->block_bytes > 0 ? rp_bytes((double)change->memory_bytes).text : "");
        rp_table_sort_by(&table, change->block_bytes > 0 ? (double)change->memory_bytes : NAN);
    }
    rp_document_table(document, &table);
}

static void put_legend(rp_document *document, const rp_game_advice *advice, size_t rows) {
    static const char *const meanings[RP_REMEDY_COUNT] = {
        [RP_REMEDY_RESERVE] = "Reserve: start each growing buffer at its usual final size.",
        [RP_REMEDY_HOIST] = "Hoist: one block is live at a time, so keep it and use it again.",
        [RP_REMEDY_ARENA] = "Arena: no block outlives its frame, so return them all at once.",
        [RP_REMEDY_SIZE_CLASSES] = "Size classes: one gp_size_classes serves the site's sizes."};
    bool used[RP_REMEDY_COUNT] = {false};
    bool is_shared = false;
    bool is_measured = false;
    bool is_stated = false;
    bool has_workers = false;
    for (const rp_change *change = advice->changes; change < advice->changes + rows; change++) {
        used[change->remedy] = true;
        is_shared |= needs_threads(change);
        is_measured |= !isnan(change->saving.us) && !change->is_stated;
        is_stated |= change->is_stated;
        has_workers |= change->saving.is_of_all_threads && !advice->sliced;
    }
    sc_string legend = {0};
    if (is_measured) {
        sc_append(&legend, "Savings are of the calls and the page faults that they cause; only a "
                           "race shows what caches add.");
    }
    for (size_t remedy = 0; remedy < RP_REMEDY_COUNT; remedy++) {
        if (used[remedy] && meanings[remedy] != NULL) {
            sc_append_item(&legend, " ", "%s", meanings[remedy]);
        }
    }
    if (is_shared) {
        sc_append_item(&legend, " ", "† must be safe for several threads, as gp_concurrent is.");
    }
    if (is_stated) {
        sc_append_item(&legend, " ", "A stated --cost is taken as the saving.");
    }
    if (has_workers) {
        sc_append_item(&legend, " ", "* marks a share of all threads' time, mostly workers'.");
    }
    if (rows < advice->change_count) {
        sc_append_item(&legend, " ", "tuning.csv has %zu more.", advice->change_count - rows);
    }
    if (legend.length > 0) {
        rp_paragraph(document, "%s", legend.text);
    }
    sc_string_free(&legend);
}

static void put_worst_burst(rp_document *document, const rp_game_advice *advice) {
    const rp_change *worst = advice->changes;
    for (size_t i = 1; i < advice->change_count; i++) {
        if (advice->changes[i].burst_us > worst->burst_us) {
            worst = &advice->changes[i];
        }
    }
    if (worst->burst_us > 0) {
        rp_paragraph(document, "%s comes in bursts, and takes about %s in its busiest frame.",
                     worst->site, rp_duration(worst->burst_us * 1e3).text);
    }
}

/* Gives whether malloc is worth a word too. .NET's own calls of it are no reason for one. */
static bool put_garbage(rp_document *document, const rp_game_advice *advice, size_t most) {
    if (!advice->garbage.is_known) {
        return true;
    }
    rp_put_garbage_advice(document, &advice->garbage, most);
    if (advice->change_count > 0) {
        rp_heading(document, 3, "Outside the managed heap");
    }
    return advice->change_count > 0;
}

void rp_put_code_advice(rp_document *document, const rp_game_advice *advice, size_t most) {
    if (!put_garbage(document, advice, most)) {
        return;
    }
    if (advice->answer != RP_GAME_WORTH_CHANGING) {
        put_answer(document, advice);
    }
    const size_t rows = rp_at_most(advice->change_count, most);
    if (rows > 0) {
        put_changes(document, advice, rows);
        put_legend(document, advice, rows);
    } else if (advice->answer == RP_GAME_WORTH_CHANGING) {
        rp_paragraph(document, "Nothing: no site of yours that a pool or a reserve would help "
                               "takes enough time.");
    }
}

void rp_put_game_advice(rp_document *document, const rp_game_advice *advice, size_t most) {
    for (size_t i = 0; i < advice->blind_spot_count; i++) {
        rp_item(document, "Not seen", "%s", advice->blind_spots[i]);
    }
    if (!put_garbage(document, advice, most)) {
        return;
    }
    put_answer(document, advice);
    put_races(document, advice);
    put_code_step(document, advice);
    const size_t rows = rp_at_most(advice->change_count, most);
    if (rows > 0) {
        put_changes(document, advice, rows);
        put_legend(document, advice, rows);
        put_worst_burst(document, advice);
    }
    if (advice->was_machine_busy && advice->answer == RP_GAME_WORTH_CHANGING) {
        rp_paragraph(document, "The machine was busy, which can make calls seem twice as slow. "
                               "Record on an idle one for truer shares.");
    }
    const bool calls_matter = advice->try_malloc || advice->answer == RP_GAME_NOT_TIMED;
    if (advice->system_share > notable_share && calls_matter) {
        rp_paragraph(document,
                     "Drivers and system libraries make %s of the calls, and get no advice on "
                     "their code. --own names a library that you can change.",
                     rp_percent(advice->system_share).text);
    }
}
