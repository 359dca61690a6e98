/* The slowest frames with their causes, and the one frame that --frame names. */
#include "profile/parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    NAME_COLUMNS = 56
};

/* A cause is a sentence, which a terminal has to wrap. */
static void put_slowest_list(rp_document *document, const rp_profile *profile,
                             const rp_slow_frame *listed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const rp_profile_frame *frame = &profile->frames[listed[i].frame];
        char label[sizeof(rp_number) + 32];
        snprintf(label, sizeof label, "Frame %u, %s", (unsigned)frame->number,
                 rp_duration_us(frame->frame_us).text);
        rp_sentence words = {0};
        rp_say_cause(&words, profile, &listed[i]);
        rp_sentence_item(document, label, &words);
    }
}

static void put_slowest_table(rp_document *document, const rp_profile *profile,
                              const rp_slow_frame *listed, size_t count) {
    static const rp_column columns[] = {
        {"frame", RP_ALIGN_RIGHT},        {"time", RP_ALIGN_RIGHT},
        {"in allocator", RP_ALIGN_RIGHT}, {"allocations", RP_ALIGN_RIGHT},
        {"page faults", RP_ALIGN_RIGHT},  {"cause", RP_ALIGN_LEFT},
    };
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < count; i++) {
        const rp_profile_frame *frame = &profile->frames[listed[i].frame];
        rp_table_number(&table, frame->number, rp_fixed(frame->number, 0));
        rp_table_link(&table, "frame-%u", (unsigned)frame->number);
        rp_table_number(&table, frame->frame_us, rp_duration_us(frame->frame_us));
        rp_table_number(&table, frame->allocator_us, rp_duration_us(frame->allocator_us));
        rp_table_number(&table, (double)frame->allocations, rp_count((double)frame->allocations));
        rp_table_number(&table, frame->page_faults, rp_count(frame->page_faults));
        rp_sentence words = {0};
        rp_say_cause(&words, profile, &listed[i]);
        rp_table_text(&table, words.said.text);
        sc_string_free(&words.said);
    }
    rp_document_table(document, &table);
}

/* `listed` has room for twice `most`. Gives how many it holds, and whether it skipped any. */
static size_t list_slowest(const rp_profile *profile, size_t most, rp_slow_frame *listed,
                           bool *has_gaps) {
    size_t count = 0;
    size_t from_memory = 0;
    for (size_t i = 0; i < profile->slowest_count; i++) {
        const rp_slow_frame *slow = &profile->slowest[i];
        const bool is_memory =
            rp_cause_is_memory(slow->cause) || rp_cause_is_memory(slow->second_cause);
        if (i < most || (is_memory && from_memory < most)) {
            *has_gaps |= count < i;
            listed[count++] = *slow;
            from_memory += is_memory;
        }
    }
    return count;
}

void rp_put_slowest_frames(rp_document *document, const rp_profile *profile, size_t most) {
    if (profile->slowest_count == 0) {
        return;
    }
    rp_slow_frame *listed = sc_alloc(2 * most, sizeof *listed);
    bool has_gaps = false;
    const size_t count = list_slowest(profile, most, listed, &has_gaps);
    rp_heading(document, 3, "Slowest frames%s (%s hitch%s in play)",
               has_gaps ? ", and the slowest from memory" : "",
               rp_count(profile->play.hitch_count).text,
               profile->play.hitch_count == 1 ? "" : "es");
    if (document->format == RP_FORMAT_TERMINAL) {
        document->started = false;
        put_slowest_list(document, profile, listed, count);
    } else {
        put_slowest_table(document, profile, listed, count);
    }
    free(listed);
}

static void put_frame_sites(rp_document *document, const rp_profile *profile, size_t most) {
    static const rp_column columns[] = {{"site", RP_ALIGN_LEFT},
                                        {"allocations", RP_ALIGN_RIGHT},
                                        {"bytes", RP_ALIGN_RIGHT},
                                        {"in allocator", RP_ALIGN_RIGHT}};
    const rp_frame_detail *detail = profile->detail;
    rp_table table = RP_TABLE(columns);
    table.column_count -= !profile->timed;
    for (size_t i = 0; i < detail->site_count && i < most; i++) {
        const rp_frame_site *site = &detail->sites[i];
        const double bytes = (double)site->allocated_bytes;
        rp_table_site_name(&table, document, profile, site->site, NAME_COLUMNS);
        rp_table_number(&table, site->allocations, rp_count(site->allocations));
        rp_table_number(&table, bytes, rp_bytes(bytes));
        if (profile->timed) {
            const double us = site->allocator_us + site->worker_allocator_us;
            rp_table_number(&table, us, rp_duration_us(us));
        }
    }
    rp_document_table(document, &table);
    if (detail->site_count > most) {
        rp_paragraph(document, "These are the first %zu of its %s sites.", most,
                     rp_count((double)detail->site_count).text);
    }
}

static void put_frame_calls(rp_document *document, const rp_profile *profile, size_t count) {
    static const rp_column columns[] = {{"order", RP_ALIGN_RIGHT},
                                        {"call", RP_ALIGN_LEFT},
                                        {"bytes", RP_ALIGN_RIGHT},
                                        {"thread", RP_ALIGN_RIGHT},
                                        {"site of the block", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < count; i++) {
        const rp_frame_call *call = &profile->detail->calls[i];
        rp_table_number(&table, (double)i + 1, rp_count((double)i + 1));
        rp_table_text(&table, call->is_free ? "free" : "allocate");
        rp_table_number(&table, (double)call->bytes, rp_count((double)call->bytes));
        rp_table_number(&table, call->thread, rp_count(call->thread));
        rp_table_site_name(&table, document, profile, call->site, NAME_COLUMNS);
    }
    rp_document_table(document, &table);
}

void rp_put_frame_detail(rp_document *document, const rp_profile *profile, size_t most_sites,
                         size_t most_calls) {
    const rp_frame_detail *detail = profile->detail;
    const rp_profile_frame *frame = &profile->frames[detail->verdict.frame];
    rp_heading(document, 2, "Frame %u", (unsigned)frame->number);
    rp_sentence words = {0};
    rp_say(&words, "It took %s", rp_duration_us(frame->frame_us).text);
    if (frame->loading) {
        rp_say(&words, ", and is loading");
    } else if (profile->slowest_count > 0) {
        rp_say(&words, ", against a median of %s around it: ",
               rp_duration_us(frame->frame_us - detail->verdict.extra_us).text);
        rp_say_cause(&words, profile, &detail->verdict);
    }
    rp_say(&words, ".");
    rp_sentence_paragraph(document, &words);
    rp_item(document, "Calls", "%s of %s in all, and %s; %s live at its end.",
            rp_counted((double)frame->allocations, "allocation").text,
            rp_bytes((double)frame->allocated_bytes).text,
            rp_counted((double)frame->frees, "free").text,
            rp_bytes((double)frame->live_bytes).text);
    if (profile->timed) {
        rp_item(document, "In the allocator", "%s on the frame's threads, and %s on workers.",
                rp_duration_us(frame->allocator_us).text,
                rp_duration_us(frame->worker_allocator_us).text);
        rp_item(document, "Page faults", "%s on the frame's threads, and %s on workers.",
                rp_count(frame->page_faults).text, rp_count(frame->worker_page_faults).text);
    }
    if (detail->site_count > 0) {
        put_frame_sites(document, profile, most_sites);
    }
    const size_t calls = detail->call_count < most_calls ? detail->call_count : most_calls;
    if (calls > 0) {
        /* The frame's totals leave out the calls that back a heap, which the list has. */
        const bool is_whole = calls == detail->call_count && calls < RP_FRAME_CALLS;
        char title[sizeof(rp_number) + 32];
        snprintf(title, sizeof title, "Its %s%s, in order", is_whole ? "" : "first ",
                 rp_counted((double)calls, "call").text);
        rp_fold_begin(document, title);
        put_frame_calls(document, profile, calls);
        rp_fold_end(document);
    }
}
