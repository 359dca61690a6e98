/* What a profile says first: what it did not see, allocation's share, the frames' times, memory,
 * and whose code it is. */
#include "profile/parts.h"
#include "render/growth.h"

#include <math.h>

enum {
    NAME_COLUMNS = 60,
    MOST_LEAKS = 3
};

static const double notable_fault_share = 0.05;

/* Never rounds some to none, or most to all. */
static rp_number share_of(double share) {
    if (share > 0 && share < 1e-5) {
        return (rp_number){"under 0.001%"};
    }
    return share >= 0.995 && share < 1 ? (rp_number){"over 99%"} : rp_percent(share);
}

void rp_put_profile_unseen(rp_document *document, const rp_profile *profile) {
    for (size_t i = 0; i < profile->unseen_count; i++) {
        rp_warning(document, "%s", profile->unseen[i]);
    }
}

static void put_busy_machine(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    if (!(play->core_wait_share > 0) || profile->is_sizing_run) {
        return;
    }
    rp_sentence words = {0};
    rp_say(&words,
           "The frames waited for a core for %s of their time. With cores to spare they may be "
           "shorter, and allocation's share larger",
           share_of(play->core_wait_share).text);
    if (isfinite(play->share_of_cpu_time)) {
        rp_say(&words, ": it is %s of the CPU time", share_of(play->share_of_cpu_time).text);
    }
    rp_say(&words, ". Record again on an idle machine to see.");
    rp_sentence_warning(document, &words);
}

static void say_play(rp_sentence *words, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    const uint32_t loading = play->last_frame + 1 - play->first_frame - play->frame_count;
    if (profile->has_only_loading) {
        rp_say(words, " All of this is loading, and is profiled as play.");
    } else if (play->frame_count == 1) {
        rp_say(words, " Play is frame %u.", (unsigned)play->first_frame);
    } else if (play->frame_count > 0) {
        rp_say(words, " Play is frames %u to %u", (unsigned)play->first_frame,
               (unsigned)play->last_frame);
        if (loading > 0) {
            rp_say(words, ", apart from %s of loading among them", rp_count(loading).text);
        }
        rp_say(words, ".");
    } else if (play->seconds > 0) {
        rp_say(words, " Play is %s of %s.", rp_duration(play->seconds * 1e9).text,
               rp_duration(profile->seconds * 1e9).text);
    }
}

static void put_scope(rp_document *document, const rp_profile *profile) {
    rp_sentence words = {0};
    if (profile->frame_source) {
        rp_say(&words, "%s by %s", rp_counted((double)profile->frame_count, "frame").text,
               profile->frame_source);
    } else {
        rp_say(&words, "No frames");
    }
    const bool lacks_managed = profile->garbage.is_known && !profile->is_sizing_run;
    rp_say(&words, ", %s, %s live at most%s.",
           rp_counted((double)profile->all.allocations, "allocation").text,
           rp_bytes((double)profile->peak_live_bytes).text,
           lacks_managed ? " outside the managed heap" : "");
    say_play(&words, profile);
    rp_sentence_paragraph(document, &words);
}

static void say_rate(rp_sentence *words, const rp_play *play) {
    if (play->frame_count > 0) {
        rp_say(words, "%s allocations a frame", rp_rounded(play->allocations_per_frame).text);
    } else if (isfinite(play->allocations_per_second)) {
        rp_say(words, "%s allocations a second", rp_rounded(play->allocations_per_second).text);
    } else {
        rp_say(words, "%s", rp_counted((double)play->use.allocations, "allocation").text);
    }
}

static bool has_share(const rp_play *play) {
    return isfinite(play->share_of_measured_frame) || isfinite(play->share_of_cpu_time);
}

static void say_share(rp_sentence *words, const rp_play *play, const char *subject) {
    if (isfinite(play->share_of_measured_frame)) {
        rp_say(words, "%s takes %s of the measured frame: %s of %s", subject,
               share_of(play->share_of_measured_frame).text,
               rp_duration_us(play->allocator_us_per_frame).text,
               rp_duration_us(play->mean_frame_us).text);
    } else {
        rp_say(words, "%s takes %s of the CPU time", subject,
               share_of(play->share_of_cpu_time).text);
    }
}

static void say_use_of_own_heaps(rp_sentence *words, const rp_play *play) {
    rp_say(words, "Play makes ");
    say_rate(words, play);
    rp_say(words, ", %s of them in the game's own heaps, whose time is not measured.",
           share_of((double)play->reported_allocations / (double)play->use.allocations).text);
    if (has_share(play)) {
        say_share(words, play, " malloc");
        rp_say(words, ".");
    }
}

static void say_use_of_managed_heap(rp_sentence *words, const rp_profile *profile) {
    rp_say_garbage_rate(words, &profile->garbage);
    rp_say_pauses(words, &profile->garbage);
    if (has_share(&profile->play) && !profile->is_sizing_run) {
        say_share(words, &profile->play, " malloc");
        rp_say(words, ".");
    }
}

static void say_use_without_share(rp_sentence *words, const rp_profile *profile) {
    rp_say(words, "%s ", profile->saw_the_heap ? "Play makes" : "The recording of play has");
    say_rate(words, &profile->play);
    if (profile->timed) {
        rp_say(words, ". They take %s in all; too little else was measured to give a share.",
               rp_duration_us(profile->play.use.allocator_us).text);
    } else {
        rp_say(words, ". The file holds no times of calls; poolbench record measures them.");
    }
}

static void put_headline(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    rp_sentence words = {0};
    if (profile->garbage.is_known) {
        say_use_of_managed_heap(&words, profile);
    } else if (play->use.allocations == 0 && play->use.frees == 0) {
        rp_say(&words, "%s",
               profile->saw_the_heap ? "Play makes no allocations."
                                     : "What allocation costs cannot be told: the recording has "
                                       "none of play's calls, if it makes any.");
    } else if (play->reported_allocations > 0) {
        say_use_of_own_heaps(&words, play);
    } else if (has_share(play)) {
        say_share(&words, play, profile->saw_the_heap ? "Allocation" : "The recorded allocation");
        rp_say(&words, ", with ");
        say_rate(&words, play);
        rp_say(&words, ".");
    } else {
        say_use_without_share(&words, profile);
    }
    const double fault_share = play->page_fault_us_per_frame / play->mean_frame_us;
    if (fault_share >= notable_fault_share && !profile->is_sizing_run) {
        rp_say(&words, " Page faults, in the allocator or after it, take about %s of the frame.",
               share_of(fmin(fault_share, 0.99)).text);
    }
    if (play->workers_matter && !profile->is_sizing_run) {
        rp_say(&words,
               " Other threads spend %s more a frame in the allocator. The frame was not seen to "
               "wait for them; if it does, by spinning or on a mutex, that time counts too.",
               rp_duration_us(play->worker_allocator_us_per_frame).text);
    }
    rp_sentence_paragraph(document, &words);
}

static void put_frame_times(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    if (play->frame_count == 0 || profile->is_sizing_run) {
        return;
    }
    rp_sentence words = {0};
    if (play->frame_count == 1 || !isfinite(play->low_1_percent_fps)) {
        rp_say(&words, "%s, of %s.", rp_counted(play->frame_count, "frame").text,
               rp_duration_us(play->mean_frame_us).text);
    } else {
        rp_say(&words, "median %s, p99 %s, slowest %s; 1%% lows %s fps.",
               rp_duration_us(play->median_frame_us).text, rp_duration_us(play->p99_frame_us).text,
               rp_duration_us(play->slowest_frame_us).text,
               rp_rounded(play->low_1_percent_fps).text);
    }
    if (isfinite(play->recorder_us_per_frame)) {
        rp_say(&words, " The recorder's own %s a frame is taken out.",
               rp_duration_us(play->recorder_us_per_frame).text);
    } else {
        rp_say(&words, " The recorder's own time is in them.");
    }
    rp_sentence_item(document, "Frames", &words);
}

static void put_hitches(rp_document *document, const rp_profile *profile) {
    rp_sentence words = {0};
    if (profile->play.hitch_count > 0) {
        rp_say_hitch_tally(&words, &profile->play);
        rp_say(&words, ".");
    } else if (profile->play.frame_count > 0 && profile->slowest_count == 0) {
        rp_say(&words, "cannot tell from %s.",
               profile->is_sizing_run ? "a sizing run"
                                      : rp_counted(profile->play.frame_count, "frame").text);
    }
    rp_sentence_item(document, "Hitches", &words);
}

static void put_threads(rp_document *document, const rp_play *play) {
    if (play->awaited_us_per_frame > 0) {
        rp_item(document, "Threads that the frame waits for",
                "%s a frame in the allocator, which the share includes.",
                rp_duration_us(play->awaited_us_per_frame).text);
    }
    if (!(play->worker_allocator_us_per_frame > 0)) {
        return;
    }
    rp_sentence words = {0};
    rp_say(&words, "%s more a frame on other threads.",
           rp_duration_us(play->worker_allocator_us_per_frame).text);
    if (isfinite(play->share_of_cpu_time)) {
        rp_say(&words, " All threads' allocation is %s of the CPU time.",
               share_of(play->share_of_cpu_time).text);
    }
    rp_sentence_item(document, "Workers", &words);
}

static void put_collections(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    if (!profile->is_sizing_run && play->gc_pause_us_per_frame > 0 && play->mean_frame_us > 0) {
        rp_item(document, "Garbage collection", "%s a frame in pauses, %s of the measured frame.",
                rp_duration_us(play->gc_pause_us_per_frame).text,
                share_of(play->gc_pause_us_per_frame / play->mean_frame_us).text);
    }
}

static void put_page_faults(rp_document *document, const rp_play *play) {
    rp_sentence words = {0};
    if (isfinite(play->page_faults_per_frame)) {
        rp_say(&words, "%s a frame", rp_rounded(play->page_faults_per_frame).text);
        if (play->worker_page_faults_per_frame >= 1) {
            rp_say(&words, ", and %s more on other threads",
                   rp_rounded(play->worker_page_faults_per_frame).text);
        }
        rp_say(&words, ".");
    } else if (isfinite(play->page_faults_per_second)) {
        rp_say(&words, "%s a second.", rp_rounded(play->page_faults_per_second).text);
    }
    rp_sentence_item(document, "Page faults", &words);
}

static void put_memory(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    rp_sentence words = {0};
    rp_say(&words, "%s live as play starts, %s as it ends.",
           rp_bytes((double)play->start_live_bytes).text,
           rp_bytes((double)play->end_live_bytes).text);
    if (profile->growing_count > 0 && profile->sites[profile->by_growth[0]].growth_bytes > 0) {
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
    size_t freed_count = 0;
    for (size_t i = 0; i < profile->growing_count; i++) {
        const rp_site *site = &profile->sites[profile->by_growth[i]];
        if (!site->leaks) {
            continue;
        }
        if (count < MOST_LEAKS) {
            rp_say(&words, "%s%s (%s)", count > 0 ? ", " : "",
                   rp_name_place(&profile->places[site->place], NAME_COLUMNS).text,
                   site->growth_bytes > 0 ? rp_bytes((double)site->growth_bytes).text
                                          : rp_counted((double)site->growth_blocks, "block").text);
        }
        count++;
        freed_count += site->is_freed_at_end;
    }
    if (count == 0) {
        return;
    }
    if (count > MOST_LEAKS) {
        rp_say(&words, " and %s more", rp_count((double)(count - MOST_LEAKS)).text);
    }
    rp_say(&words, " %s growing as a leak does.", count == 1 ? "keeps" : "keep");
    rp_say_what_growth_means(&words, count, freed_count);
    rp_sentence_item(document, "Still growing", &words);
}

void rp_put_profile_answer(rp_document *document, const rp_profile *profile) {
    const rp_play *play = &profile->play;
    rp_put_profile_unseen(document, profile);
    put_busy_machine(document, profile);
    put_scope(document, profile);
    put_headline(document, profile);
    put_frame_times(document, profile);
    put_hitches(document, profile);
    put_threads(document, play);
    put_collections(document, profile);
    put_page_faults(document, play);
    put_memory(document, profile);
    put_leaks(document, profile);
    if (play->system_allocations > 0) {
        rp_item(document, "Drivers and system libraries", "%s of the allocations.",
                share_of((double)play->system_allocations / (double)play->use.allocations).text);
    }
}

void rp_put_profile_brief(rp_document *document, const rp_profile *profile) {
    rp_put_profile_unseen(document, profile);
    put_busy_machine(document, profile);
    put_headline(document, profile);
    put_hitches(document, profile);
    put_collections(document, profile);
    put_leaks(document, profile);
}

void rp_put_profile_notes(rp_document *document, const rp_profile *profile) {
    for (size_t i = 0; i < profile->note_count; i++) {
        rp_item(document, NULL, "%s", profile->notes[i]);
    }
}
