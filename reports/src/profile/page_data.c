/* What the page's scripts read; data.js describes the shapes. The JSON holds only numbers. Names
 * are HTML text beside it, so they are escaped as all others are and can never end the script. */
#include "profile/parts.h"

#include <math.h>

static void write_numbers(FILE *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double number = numbers[i];
        fputs(i ? "," : "", out);
        fputs(isfinite(number) ? rp_fixed(number, number != floor(number)).text : "null", out);
    }
}

#define WRITE_NUMBERS(out, ...)                                                                    \
    write_numbers(out, (const double[]){__VA_ARGS__}, SC_COUNT(((const double[]){__VA_ARGS__})))

static void write_names(FILE *out, const rp_profile *profile) {
    fputs("<template id=\"places\">", out);
    for (size_t i = 0; i < profile->place_count; i++) {
        const sc_place *place = &profile->places[i];
        fprintf(out, "<p%s%s><i>", place->is_system ? " class=\"system\"" : "",
                place->needs_folder ? " data-folder" : "");
        rp_write_text(out, RP_FORMAT_HTML, place->name);
        fputs("</i><i>", out);
        rp_write_text(out, RP_FORMAT_HTML, place->site);
        fputs("</i><i>", out);
        rp_write_text(out, RP_FORMAT_HTML, place->module);
        fputc(' ', out);
        rp_write_text(out, RP_FORMAT_HTML, place->file);
        fputs("</i></p>\n", out);
    }
    fputs("</template>\n", out);
}

static void write_causes(FILE *out, const rp_profile *profile) {
    fputs("<template id=\"causes\">", out);
    for (size_t i = 0; i < profile->slowest_count; i++) {
        const rp_slow_frame *slow = &profile->slowest[i];
        rp_sentence words = {0};
        rp_say_cause(&words, profile, slow);
        fprintf(out, "<p data-frame=\"%u\">", (unsigned)profile->frames[slow->frame].number);
        rp_write_text(out, RP_FORMAT_HTML, words.said.text);
        fputs("</p>\n", out);
        sc_string_free(&words.said);
    }
    fputs("</template>\n", out);
}

static void write_frames(FILE *out, const rp_profile *profile) {
    for (size_t i = 0; i < profile->frame_count; i++) {
        const rp_profile_frame *frame = &profile->frames[i];
        fputs(i ? ",\n[" : "[", out);
        WRITE_NUMBERS(out, frame->number, frame->loading, frame->frame_us, frame->allocator_us,
                      frame->worker_allocator_us, frame->page_faults, (double)frame->allocations,
                      (double)frame->frees, (double)frame->live_bytes);
        for (uint32_t s = 0; s < frame->site_count; s++) {
            const rp_frame_site *site = &profile->frame_sites[frame->first_site + s];
            fputc(',', out);
            WRITE_NUMBERS(out, site->site, site->allocations, (double)site->allocated_bytes,
                          site->allocator_us + site->worker_allocator_us);
        }
        fputc(']', out);
    }
}

static void write_sites(FILE *out, const rp_profile *profile) {
    for (size_t i = 0; i < profile->site_count; i++) {
        const rp_site *site = &profile->sites[i];
        fputs(i ? ",\n[" : "[", out);
        WRITE_NUMBERS(out, site->place, (double)site->all.allocations, site->distinct_sizes,
                      site->growing_buffer, (double)site->play.allocations,
                      (double)site->play.allocated_bytes, site->play.allocator_us,
                      (double)site->growth_bytes);
        fputs(",[", out);
        for (uint32_t s = 0; s < site->size_count; s++) {
            fputs(s ? "," : "", out);
            WRITE_NUMBERS(out, (double)site->sizes[s].bytes, (double)site->sizes[s].allocations);
        }
        fputs("],[", out);
        for (uint32_t c = 0; c < site->caller_count; c++) {
            fputs(c ? "," : "", out);
            WRITE_NUMBERS(out, site->callers[c].place, (double)site->callers[c].allocations);
        }
        fputs("]]", out);
    }
}

static void write_calls(FILE *out, const rp_profile *profile) {
    for (size_t i = 0; i < profile->call_count; i++) {
        const rp_call_node *node = &profile->calls[i];
        fputs(i ? ",\n[" : "[", out);
        WRITE_NUMBERS(out, node->place, node->parent == RP_NO_INDEX ? -1.0 : node->parent,
                      (double)node->play.allocations, (double)node->play.allocated_bytes,
                      node->play.allocator_us, (double)node->all.allocations,
                      (double)node->all.allocated_bytes, node->all.allocator_us);
        fputc(']', out);
    }
}

void rp_write_page_data(FILE *out, const rp_profile *profile) {
    const rp_slow_frame *first = profile->detail ? &profile->detail->verdict : profile->slowest;
    write_names(out, profile);
    write_causes(out, profile);
    fprintf(out, "<script type=\"application/json\" id=\"data\">{\"selected\":%u,\"frames\":[",
            first != NULL ? (unsigned)first->frame : 0);
    write_frames(out, profile);
    fputs("],\n\"sites\":[", out);
    write_sites(out, profile);
    fputs("],\n\"calls\":[", out);
    write_calls(out, profile);
    fputs("]}</script>\n", out);
}
