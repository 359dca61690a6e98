/* The words for a hitch's cause. */
#include "profile/parts.h"

#include <math.h>

enum {
    NAME_COLUMNS = 56
};

static const struct {
    const char *key;   /* in frames.csv */
    const char *tally; /* after a number of hitches */
} causes[RP_CAUSE_COUNT] = {
    [RP_CAUSE_SITES] = {"allocation", "from allocation"},
    [RP_CAUSE_PAGE_FAULTS] = {"page_faults", "from page faults"},
    [RP_CAUSE_COLLECTION] = {"collection", "from garbage collection"},
    [RP_CAUSE_MAYBE_SITES] = {"untimed_allocation", "perhaps from allocation"},
    [RP_CAUSE_WORKER_SITES] = {"worker_allocation", "perhaps from a worker's allocation"},
    [RP_CAUSE_WORKER_FAULTS] = {"worker_page_faults", "perhaps from a worker's page faults"},
    [RP_CAUSE_RUNNING] = {"running", "from running longer"},
    [RP_CAUSE_WAITING] = {"waiting", "from waiting"},
    [RP_CAUSE_PRESENTING] = {"presenting", "from showing the frame"},
    [RP_CAUSE_BUSY_MACHINE] = {"busy_machine", "from a busy machine"},
    [RP_CAUSE_UNKNOWN] = {"unknown", "that the file cannot explain"},
};

const char *rp_cause_key(rp_cause cause) {
    return causes[cause].key;
}

void rp_say_hitch_tally(rp_sentence *words, const rp_play *play) {
    const char *separator = "";
    for (rp_cause cause = RP_CAUSE_NONE + 1; cause < RP_CAUSE_COUNT; cause++) {
        if (play->hitches_by_cause[cause] > 0) {
            rp_say(words, "%s%s %s", separator, rp_count(play->hitches_by_cause[cause]).text,
                   causes[cause].tally);
            separator = ", ";
        }
    }
}

static void say_site(rp_sentence *words, const rp_profile *profile, const rp_frame_site *site,
                     double us) {
    rp_say(words, "%s (", rp_name_place(rp_site_place(profile, site->site), NAME_COLUMNS).text);
    if (isfinite(us)) {
        rp_say(words, "%s, ", rp_duration_us(us).text);
    }
    if (site->allocations == 0) {
        rp_say(words, "freeing its blocks)");
    } else if (site->frees / 2 > site->allocations) {
        rp_say(words, "%s and %s)", rp_counted(site->allocations, "allocation").text,
               rp_counted(site->frees, "free").text);
    } else {
        rp_say(words, "%s)", rp_counted(site->allocations, "allocation").text);
    }
}

/* Where no site stands out, `amount` is given for all of them. */
static void say_sites(rp_sentence *words, const rp_profile *profile, const rp_slow_frame *slow,
                      rp_number amount) {
    if (slow->site_count == 0) {
        rp_say(words, " (%s more than usual)", amount.text);
    }
    for (uint32_t i = 0; i < slow->site_count; i++) {
        const rp_frame_site *site = &slow->sites[i];
        const bool on_worker = slow->cause == RP_CAUSE_WORKER_SITES;
        rp_say(words, "%s", i > 0 ? ", " : " at ");
        say_site(words, profile, site, on_worker ? site->worker_allocator_us : site->allocator_us);
    }
}

/* A part may be above the whole, where the frame had time to spare or the part is an estimate. */
static rp_number part_of_extra(const rp_slow_frame *slow, double us) {
    return rp_duration_us(fmin(us, slow->extra_us));
}

static void say_faults(rp_sentence *words, const rp_slow_frame *slow, double count, double us) {
    rp_say(words, " (%s more than usual, about %s)", rp_count(count).text,
           part_of_extra(slow, us).text);
}

static void say_time_spent(rp_sentence *words, const rp_slow_frame *slow, rp_cause cause) {
    rp_say(words, "of the extra %s, ", rp_duration_us(slow->extra_us).text);
    if (cause == RP_CAUSE_PRESENTING) {
        rp_say(words, "showing the frame took %s",
               part_of_extra(slow, slow->extra_present_us).text);
    } else if (cause == RP_CAUSE_RUNNING) {
        rp_say(words, "the game ran for %s",
               part_of_extra(slow, slow->extra_us - slow->extra_wait_us).text);
    } else if (cause == RP_CAUSE_BUSY_MACHINE) {
        rp_say(words, "its thread waited %s for a core",
               part_of_extra(slow, slow->extra_core_wait_us).text);
    } else {
        rp_say(words, "its thread waited %s", part_of_extra(slow, slow->extra_wait_us).text);
    }
}

static void say_collection(rp_sentence *words, const rp_profile *profile,
                           const rp_slow_frame *slow) {
    const rp_profile_frame *frame = &profile->frames[slow->frame];
    if (frame->collection == 0) {
        rp_say(words, "garbage collection (%s)", rp_duration_us(frame->gc_pause_us).text);
        return;
    }
    const rp_collection *collection = &profile->collections[frame->collection - 1];
    rp_say(words, "garbage collection (generation %u, %s)", (unsigned)collection->generation,
           rp_duration_us(frame->gc_pause_us).text);
    if (collection->is_induced) {
        rp_say(words, ", which the game asked for");
        return;
    }
    for (uint32_t i = 0; i < collection->maker_count; i++) {
        const rp_garbage_maker *maker = &collection->makers[i];
        if (i == 0) {
            rp_say(words, ", after %s from", rp_bytes((double)collection->garbage_bytes).text);
        }
        rp_say(words, "%s %s (%s)", i > 0 ? "," : "", maker->method,
               rp_percent((double)maker->bytes / (double)collection->garbage_bytes).text);
    }
}

static void say_one_cause(rp_sentence *words, const rp_profile *profile, const rp_slow_frame *slow,
                          rp_cause cause) {
    switch (cause) {
    case RP_CAUSE_NONE:
        rp_say(words, "no hitch");
        break;
    case RP_CAUSE_SITES:
        rp_say(words, "allocation");
        say_sites(words, profile, slow, rp_duration_us(slow->extra_allocator_us));
        break;
    case RP_CAUSE_MAYBE_SITES:
        rp_say(words, "perhaps allocation");
        say_sites(words, profile, slow, rp_counted(slow->extra_untimed_calls, "call"));
        break;
    case RP_CAUSE_WORKER_SITES:
        rp_say(words, "perhaps a wait for a worker's allocation");
        say_sites(words, profile, slow, rp_duration_us(slow->extra_worker_allocator_us));
        break;
    case RP_CAUSE_PAGE_FAULTS:
        rp_say(words, "page faults");
        say_faults(words, slow, slow->extra_page_faults, slow->page_fault_us);
        break;
    case RP_CAUSE_WORKER_FAULTS:
        rp_say(words, "perhaps a wait for a worker's page faults");
        say_faults(words, slow, slow->extra_worker_faults, slow->worker_fault_us);
        break;
    case RP_CAUSE_COLLECTION:
        say_collection(words, profile, slow);
        break;
    case RP_CAUSE_UNKNOWN:
        rp_say(words, "cannot tell, since the file has no times of calls");
        break;
    default:
        say_time_spent(words, slow, cause);
    }
}

static void say_other_cause(rp_sentence *words, const rp_slow_frame *slow) {
    static const char *const verdicts[] = {
        [RP_DOUBT_NONE] = "not allocation",
        [RP_DOUBT_HEAP_UNSEEN] = "other code, or the heap that was not seen",
        [RP_DOUBT_HEAPS_UNTIMED] = "not malloc, but the game's own heaps are not timed",
        [RP_DOUBT_OBJECTS_UNTIMED] = "neither a collection nor malloc",
        [RP_DOUBT_WORKERS] = "not its own allocation",
    };
    const double memory_us = fmax(slow->extra_allocator_us, slow->page_fault_us);
    if (slow->doubt == RP_DOUBT_HEAP_UNSEEN && slow->cause != RP_CAUSE_RUNNING) {
        say_time_spent(words, slow, slow->cause);
        return;
    }
    rp_say(words, "%s", verdicts[slow->doubt]);
    if (slow->doubt == RP_DOUBT_WORKERS) {
        rp_say(words, ", but workers spent %s more on memory",
               rp_duration_us(fmax(slow->extra_worker_allocator_us, slow->worker_fault_us)).text);
    }
    if (slow->doubt == RP_DOUBT_NONE && memory_us > slow->extra_us / 10) {
        rp_say(words, ", but for %s", rp_duration_us(memory_us).text);
    }
    rp_say(words, " (");
    say_time_spent(words, slow, slow->cause);
    rp_say(words, ")");
}

void rp_say_cause(rp_sentence *words, const rp_profile *profile, const rp_slow_frame *slow) {
    const bool is_other = slow->cause >= RP_CAUSE_RUNNING && slow->cause <= RP_CAUSE_BUSY_MACHINE;
    if (is_other && slow->second_cause == RP_CAUSE_NONE) {
        say_other_cause(words, slow);
        return;
    }
    say_one_cause(words, profile, slow, slow->cause);
    if (slow->second_cause != RP_CAUSE_NONE) {
        rp_say(words, "; also%s ", is_other ? "" : ",");
        say_one_cause(words, profile, slow, slow->second_cause);
    }
}
