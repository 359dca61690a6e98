/* frames.csv and sites.csv. New columns go at the end. */
#include "profile/parts.h"

#include <reports/csv.h>
#include <scenarios/heap_mark.h>

#include <math.h>
#include <stdlib.h>

static const char *top_site(const rp_profile *profile, const rp_profile_frame *frame) {
    if (frame->site_count == 0) {
        return NULL;
    }
    return rp_site_place(profile, profile->frame_sites[frame->first_site].site)->site;
}

static void put_frame(rp_csv *csv, const rp_profile *profile, const rp_profile_frame *frame) {
    rp_csv_integer(csv, "frame", frame->number);
    rp_csv_number(csv, "frame_us", profile->is_sizing_run ? NAN : frame->frame_us, 1);
    rp_csv_number(csv, "allocator_us", frame->allocator_us, 1);
    rp_csv_integer(csv, "allocations", frame->allocations);
    rp_csv_integer(csv, "frees", frame->frees);
    rp_csv_integer(csv, "allocated_bytes", frame->allocated_bytes);
    rp_csv_integer(csv, "live_bytes", frame->live_bytes);
    rp_csv_number(csv, "page_faults", frame->page_faults, 0);
    rp_csv_text(csv, "top_site", top_site(profile, frame));
    rp_csv_number(csv, "worker_allocator_us", frame->worker_allocator_us, 1);
    rp_csv_number(csv, "recorder_us", frame->recorder_us, 1);
    rp_csv_integer(csv, "loading", frame->loading);
    rp_csv_number(csv, "resident_bytes", frame->resident_bytes, 0);
    rp_csv_number(csv, "gc_pause_us", frame->gc_pause_us, 1);
    rp_csv_text(csv, "hitch_cause", rp_cause_key(frame->cause));
    rp_csv_number(csv, "gc_generation",
                  frame->collection != 0
                      ? (double)profile->collections[frame->collection - 1].generation
                      : NAN,
                  0);
    rp_csv_end_row(csv);
}

bool rp_write_profile_frames(FILE *out, const rp_profile *profile) {
    rp_csv csv = {.out = out, .in_header = true};
    put_frame(&csv, profile, &(rp_profile_frame){0});
    for (size_t i = 0; i < profile->frame_count; i++) {
        put_frame(&csv, profile, &profile->frames[i]);
    }
    return true;
}

static void put_site(rp_csv *csv, const rp_profile *profile, const rp_site *site,
                     const sc_place *place) {
    rp_csv_text(csv, "site", place->site);
    rp_csv_text(csv, "module", place->module);
    rp_csv_integer(csv, "allocations", site->all.allocations);
    rp_csv_integer(csv, "allocated_bytes", site->all.allocated_bytes);
    rp_csv_number(csv, "allocator_us", site->all.allocator_us, 1);
    rp_csv_number(csv, "growth_bytes", rp_growth_of_site(profile, site, place), 0);
    rp_csv_integer(csv, "play_allocations", site->play.allocations);
    rp_csv_integer(csv, "play_allocated_bytes", site->play.allocated_bytes);
    rp_csv_number(csv, "play_allocator_us", site->play.allocator_us, 1);
    rp_csv_number(csv, "play_own_thread_us", profile->frame_source ? site->frame_thread_us : NAN,
                  1);
    rp_csv_integer(csv, "smallest_bytes", site->smallest_bytes);
    rp_csv_integer(csv, "largest_bytes", site->largest_bytes);
    rp_csv_integer(csv, "system", place->is_system);
    rp_csv_text(csv, "top_caller",
                site->caller_count ? profile->places[site->callers[0].place].site : NULL);
    rp_csv_integer(csv, "leaks", site->leaks);
    char *heap = sc_heap_of_site(place->site);
    rp_csv_text(csv, "heap", heap);
    free(heap);
    rp_csv_end_row(csv);
}

bool rp_write_profile_sites(FILE *out, const rp_profile *profile) {
    rp_csv csv = {.out = out, .in_header = true};
    put_site(&csv, profile, &(rp_site){0}, &(sc_place){0});
    for (size_t i = 0; i < profile->site_count; i++) {
        put_site(&csv, profile, &profile->sites[i], rp_site_place(profile, i));
    }
    return true;
}
