#include "analysis/garbage.h"

#include "analysis/order.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void pb_add_pauses(rp_pauses *sum, const rp_pauses *more) {
    for (size_t generation = 0; generation < RP_GENERATIONS; generation++) {
        sum->by_generation[generation] += more->by_generation[generation];
    }
    sum->induced += more->induced;
    sum->total_ns += more->total_ns;
    sum->longest_ns = MAX(sum->longest_ns, more->longest_ns);
}

void pb_tally_garbage(pb_garbage_tally *tally, const pb_model *model, const size_t *tags,
                      double seconds) {
    if (!pb_has_collected_heap(model)) {
        return;
    }
    rp_garbage *sum = &tally->sum;
    sum->has_frames = model->facts->frame_source != NULL && (sum->has_frames || !sum->is_known);
    sum->is_known = true;
    sum->frames += model->phases.play_frames;
    sum->seconds += seconds;
    if (!model->facts->coverage.is_sizing_run) {
        sum->has_pauses = true;
        pb_add_pauses(&sum->pauses, &model->pauses);
    }
    const bool guesses_loading = pb_lacks_lifetimes(model) && sum->has_frames &&
                                 sc_stream_outline(model->stream)->guessed_loading_frames > 0;
    for (size_t i = 0; i < model->site_count; i++) {
        const pb_site *site = &model->sites[i];
        if (guesses_loading && site->form != SC_FORM_NONE) {
            sum->guessed_objects += site->loading.on_screen;
        }
        if (site->form == SC_FORM_NONE || site->play.allocations == 0) {
            continue;
        }
        const sc_place *place = sc_game_place(model->game, site->place);
        const rp_garbage_row row = {.name = sc_copy_text(place->type),
                                    .partner = sc_copy_text(place->brief),
                                    .objects = site->play.allocations,
                                    .bytes = site->play.allocated_bytes,
                                    .framework_bytes =
                                        site->is_system ? site->play.allocated_bytes : 0,
                                    .form = site->form,
                                    .tag = tags != NULL ? tags[i] : 0};
        SC_APPEND(tally->sites, tally->site_count) = row;
        sum->objects += row.objects;
        sum->bytes += row.bytes;
        sum->framework_bytes += row.framework_bytes;
    }
}

static int by_name_and_partner(const void *left, const void *right) {
    const rp_garbage_row *a = left;
    const rp_garbage_row *b = right;
    return pb_then(strcmp(a->name, b->name), strcmp(a->partner, b->partner));
}

static int most_bytes_first(const void *left, const void *right) {
    const rp_garbage_row *a = left;
    const rp_garbage_row *b = right;
    return pb_then(pb_rising(b->bytes, a->bytes), strcmp(a->name, b->name));
}

/* The sites have one name, and are in order of partner. */
static rp_garbage_row join_sites(const rp_garbage_row *sites, size_t count) {
    rp_garbage_row row = {.name = sc_copy_text(sites->name)};
    const rp_garbage_row *busiest = sites;
    uint64_t most_bytes = 0;
    uint64_t partner_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const bool goes_on = i > 0 && strcmp(sites[i].partner, sites[i - 1].partner) == 0;
        partner_bytes = sites[i].bytes + (goes_on ? partner_bytes : 0);
        if (partner_bytes > most_bytes) {
            most_bytes = partner_bytes;
            busiest = &sites[i];
        }
        row.objects += sites[i].objects;
        row.bytes += sites[i].bytes;
        row.framework_bytes += sites[i].framework_bytes;
    }
    row.partner = sc_copy_text(busiest->partner);
    row.form = busiest->form;
    row.tag = busiest->tag;
    return row;
}

static rp_garbage_row *join_by_name(pb_garbage_tally *tally, size_t *count) {
    rp_garbage_row *sites = tally->sites;
    rp_garbage_row *rows = sc_alloc(tally->site_count, sizeof *rows);
    qsort(sites, tally->site_count, sizeof *sites, by_name_and_partner);
    for (size_t first = 0, end = 0; first < tally->site_count; first = end) {
        while (end < tally->site_count && strcmp(sites[first].name, sites[end].name) == 0) {
            end++;
        }
        rows[(*count)++] = join_sites(sites + first, end - first);
    }
    qsort(rows, *count, sizeof *rows, most_bytes_first);
    return rows;
}

rp_garbage pb_finish_garbage(pb_garbage_tally *tally) {
    rp_garbage garbage = tally->sum;
    if (tally->site_count > 0) {
        garbage.types = join_by_name(tally, &garbage.type_count);
        for (size_t row = 0; row < tally->site_count; row++) {
            rp_garbage_row *site = &tally->sites[row];
            char *type = site->name;
            site->name = site->partner;
            site->partner = type;
        }
        garbage.methods = join_by_name(tally, &garbage.method_count);
    }
    rp_garbage_free(&(rp_garbage){.types = tally->sites, .type_count = tally->site_count});
    *tally = (pb_garbage_tally){0};
    return garbage;
}
