/* frames.csv and sites.csv. New columns go at the end. */
#include "profile/parts.h"

#include <reports/csv.h>

#include <math.h>

bool rp_write_profile_frames(FILE *out, const rp_profile *profile) {
    rp_csv csv = {.out = out};
    rp_csv_header(&csv, "frame,frame_us,allocator_us,allocations,frees,allocated_bytes,live_bytes,"
                        "page_faults,top_site,worker_allocator_us,recorder_us,loading");
    for (size_t i = 0; i < profile->frame_count; i++) {
        const rp_profile_frame *frame = &profile->frames[i];
        const rp_frame_site *top =
            frame->site_count > 0 ? &profile->frame_sites[frame->first_site] : NULL;
        rp_csv_integer(&csv, frame->number);
        rp_csv_number(&csv, frame->frame_us, 1);
        rp_csv_number(&csv, frame->allocator_us, 1);
        rp_csv_integer(&csv, frame->allocations);
        rp_csv_integer(&csv, frame->frees);
        rp_csv_integer(&csv, frame->allocated_bytes);
        rp_csv_integer(&csv, frame->live_bytes);
        rp_csv_number(&csv, frame->page_faults, 0);
        rp_csv_text(&csv, top ? rp_site_place(profile, top->site)->site : NULL);
        rp_csv_number(&csv, frame->worker_allocator_us, 1);
        rp_csv_number(&csv, frame->recorder_us, 1);
        rp_csv_integer(&csv, frame->loading);
        rp_csv_end_row(&csv);
    }
    return true;
}

bool rp_write_profile_sites(FILE *out, const rp_profile *profile) {
    rp_csv csv = {.out = out};
    rp_csv_header(&csv, "site,module,allocations,allocated_bytes,allocator_us,growth_bytes,"
                        "play_allocations,play_allocated_bytes,play_allocator_us,"
                        "play_own_thread_us,smallest_bytes,largest_bytes,system,top_caller");
    for (size_t i = 0; i < profile->site_count; i++) {
        const rp_site *site = &profile->sites[i];
        const sc_place *place = rp_site_place(profile, i);
        rp_csv_text(&csv, place->site);
        rp_csv_text(&csv, place->module);
        rp_csv_integer(&csv, site->all.allocations);
        rp_csv_integer(&csv, site->all.allocated_bytes);
        rp_csv_number(&csv, site->all.allocator_us, 1);
        rp_csv_number(&csv, (double)site->growth_bytes, 0);
        rp_csv_integer(&csv, site->play.allocations);
        rp_csv_integer(&csv, site->play.allocated_bytes);
        rp_csv_number(&csv, site->play.allocator_us, 1);
        rp_csv_number(&csv, profile->frame_source ? site->own_thread_us : NAN, 1);
        rp_csv_integer(&csv, site->smallest_bytes);
        rp_csv_integer(&csv, site->largest_bytes);
        rp_csv_integer(&csv, place->is_system);
        rp_csv_text(&csv, site->caller_count ? profile->places[site->callers[0].place].site : NULL);
        rp_csv_end_row(&csv);
    }
    return true;
}
