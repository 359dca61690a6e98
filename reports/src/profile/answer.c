/* What a profile says first: allocation's share, the frames' times, memory, and whose code it is.
 */
#include "profile/parts.h"

#include <math.h>

enum {
    NAME_COLUMNS = 60,
    MOST_LEAKS = 3
};

void rp_put_profile_scope(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    rp_sentence words = {0};
    if (profile->frame_source) {
        rp_say(&words, "%s frames by %s", rp_count((double)profile->frame_count).text,
               profile->frame_source);
    } else {
        rp_say(&words, "No frames");
    }
    rp_say(&words, ", %s allocations, %s live at most.",
           rp_count((double)profile->all.allocations).text,
           rp_bytes((double)profile->peak_live_bytes).text);
    if (play->frame_count > 0) {
        const uint32_t loading = play->last_frame + 1 - play->first_frame - play->frame_count;
        rp_say(&words, " Play is frames %u to %u", (unsigned)play->first_frame,
               (unsigned)play->last_frame);
        if (loading > 0) {
            rp_say(&words, ", less %s of loading", rp_count(loading).text);
        }
        rp_say(&words, ".");
    } else {
        rp_say(&words, " Play is %s of %s.", rp_duration(play->seconds * 1e9).text,
               rp_duration(profile->seconds * 1e9).text);
    }
    rp_sentence_paragraph(document, &words);
}

static void put_headline_with_heaps(rp_document *document, const rp_play *play, rp_number rate,
                                    const char *each) {
    const double reported = (double)play->reported_allocations / (double)play->use.allocations;
    rp_sentence words = {0};
    rp_say(&words,
           "Play makes %s allocations %s, %s of them in the game's own heaps, whose time is not "
           "measured.",
           rate.text, each, rp_percent(reported).text);
    if (isfinite(play->share_of_measured_frame)) {
        rp_say(&words, " malloc takes %s of the measured frame: %s of %s.",
               rp_percent(play->share_of_measured_frame).text,
               rp_duration_us(play->allocator_us_per_frame).text,
               rp_duration_us(play->mean_frame_us).text);
    } else if (isfinite(play->share_of_cpu_time)) {
        rp_say(&words, " malloc takes %s of the CPU time.",
               rp_percent(play->share_of_cpu_time).text);
    }
    rp_sentence_paragraph(document, &words);
}

static void put_headline(rp_document *document, const rp_play *play) {
    const bool frames = play->frame_count > 0;
    const rp_number rate =
        rp_rounded(frames ? play->allocations_per_frame : play->allocations_per_second);
    const char *each = frames ? "a frame" : "a second";
    if (play->use.allocations == 0 && play->use.frees == 0) {
        rp_paragraph(document, "Play makes no allocations.");
    } else if (play->reported_allocations > 0) {
        put_headline_with_heaps(document, play, rate, each);
    } else if (isfinite(play->share_of_measured_frame)) {
        rp_paragraph(document,
                     "Allocation takes %s of the measured frame: %s of %s, with %s allocations %s.",
                     rp_percent(play->share_of_measured_frame).text,
                     rp_duration_us(play->allocator_us_per_frame).text,
                     rp_duration_us(play->mean_frame_us).text, rate.text, each);
    } else if (isfinite(play->share_of_cpu_time)) {
        rp_paragraph(document, "Allocation takes %s of the CPU time, with %s allocations %s.",
                     rp_percent(play->share_of_cpu_time).text, rate.text, each);
    } else {
        rp_paragraph(document, "Play makes %s allocations %s. The file does not hold their time.",
                     rate.text, each);
    }
}

static void put_frame_times(rp_document *document, const rp_play *play) {
    if (!isfinite(play->median_frame_us)) {
        return;
    }
    rp_sentence words = {0};
    rp_say(&words, "median %s, p99 %s, slowest %s; 1%% lows %s fps.",
           rp_duration_us(play->median_frame_us).text, rp_duration_us(play->p99_frame_us).text,
           rp_duration_us(play->slowest_frame_us).text, rp_rounded(play->low_1_percent_fps).text);
    if (isfinite(play->recorder_us_per_frame)) {
        rp_say(&words, " The recorder's own %s a frame is taken out.",
               rp_duration_us(play->recorder_us_per_frame).text);
    }
    rp_sentence_item(document, "Frames", &words);
}

static void put_workers(rp_document *document, const rp_play *play) {
    if (play->worker_allocator_us_per_frame > 0) {
        rp_item(document, "Workers",
                "%s more a frame on other threads. All threads' allocation is %s of the CPU time.",
                rp_duration_us(play->worker_allocator_us_per_frame).text,
                rp_percent(play->share_of_cpu_time).text);
    }
}

static void put_page_faults(rp_document *document, const rp_play *play) {
    if (isfinite(play->page_faults_per_frame)) {
        rp_item(document, "Page faults", "%s a frame on the frame's own thread.",
                rp_rounded(play->page_faults_per_frame).text);
    } else if (isfinite(play->page_faults_per_second)) {
        rp_item(document, "Page faults", "%s a second.",
                rp_rounded(play->page_faults_per_second).text);
    }
}

static void put_memory(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    rp_sentence words = {0};
    rp_say(&words, "%s live as play starts, %s as it ends.",
           rp_bytes((double)play->start_live_bytes).text,
           rp_bytes((double)play->end_live_bytes).text);
    if (profile->growing_count > 0) {
        const rp_site *site = &profile->sites[profile->by_growth[0]];
        rp_say(&words, " %s grew most, by %s.",
               rp_name_place(&profile->places[site->place], NAME_COLUMNS).text,
               rp_bytes((double)site->growth_bytes).text);
    }
    if (isfinite(play->start_resident_bytes)) {
        rp_say(&words, " Resident: %s, then %s.", rp_bytes(play->start_resident_bytes).text,
               rp_bytes(play->end_resident_bytes).text);
    }
    rp_sentence_item(document, "Memory", &words);
}

static void put_leaks(rp_document *document, const rp_profile *profile) {
    rp_sentence words = {0};
    size_t count = 0;
    for (size_t i = 0; i < profile->growing_count; i++) {
        const rp_site *site = &profile->sites[profile->by_growth[i]];
        if (!site->leaks) {
            continue;
        }
        if (count < MOST_LEAKS) {
            rp_say(&words, "%s%s (%s)", count > 0 ? ", " : "",
                   rp_name_place(&profile->places[site->place], NAME_COLUMNS).text,
                   rp_bytes((double)site->growth_bytes).text);
        }
        count++;
    }
    if (count == 0) {
        return;
    }
    if (count > MOST_LEAKS) {
        rp_say(&words, " and %s more", rp_count((double)(count - MOST_LEAKS)).text);
    }
    rp_say(&words, " %s growing as a leak does.", count == 1 ? "keeps" : "keep");
    rp_sentence_item(document, "Leaks", &words);
}

void rp_put_profile_answer(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    put_headline(document, play);
    put_frame_times(document, play);
    put_workers(document, play);
    put_page_faults(document, play);
    put_memory(document, profile);
    put_leaks(document, profile);
    if (play->system_allocations > 0) {
        rp_item(document, "Drivers and system libraries", "%s of the allocations.",
                rp_percent((double)play->system_allocations / (double)play->use.allocations).text);
    }
}

void rp_put_profile_notes(rp_document *document, const rp_profile *profile) {
    for (size_t i = 0; i < profile->note_count; i++) {
        rp_item(document, NULL, "%s", profile->notes[i]);
    }
}
