#include "analysis/leak.h"

#include <stddef.h>
#include <sys/param.h>

enum {
    LEAST_BLOCKS = 16,
    LEAST_BYTES = 4096,
    FALL_DIVISOR = 8,  /* a fall by more than this part of the gain is a swing, not noise */
    STEP_DIVISOR = 10, /* a rise by less than this part of the largest is no step */
    LEAST_STEPS = 4,   /* fewer are levels that were loaded and kept */
    LATE_FACTOR = 256, /* growth that starts in the later half must be this much larger */
    NEAR_DIVISOR = 50,
    REST_FACTOR = 3 /* a container that doubles rests up to twice as long as it last did */
};

/* By how much each part's floor is above all those before it. */
typedef struct rises {
    int64_t in_part[PB_LEAK_PARTS];
    int64_t deepest_fall;
} rises;

/* The rises that count. Their places are parts. */
typedef struct steps {
    size_t count, first, last, longest_gap;
} steps;

static rises find_rises(const int64_t floors[PB_LEAK_PARTS]) {
    rises found = {0};
    int64_t highest = floors[0];
    for (size_t part = 1; part < PB_LEAK_PARTS; part++) {
        found.in_part[part] = MAX(floors[part] - highest, 0);
        found.deepest_fall = MAX(found.deepest_fall, highest - floors[part]);
        highest += found.in_part[part];
    }
    return found;
}

static size_t part_of_largest(const rises *growth) {
    size_t largest = 0;
    for (size_t part = 1; part < PB_LEAK_PARTS; part++) {
        if (growth->in_part[part] > growth->in_part[largest]) {
            largest = part;
        }
    }
    return largest;
}

static int64_t gain_between(const rises *growth, size_t first, size_t end) {
    int64_t gain = 0;
    for (size_t part = first; part < end; part++) {
        gain += growth->in_part[part];
    }
    return gain;
}

static steps find_steps(const rises *growth) {
    const int64_t largest = growth->in_part[part_of_largest(growth)];
    steps found = {0};
    for (size_t part = 1; part < PB_LEAK_PARTS; part++) {
        if (growth->in_part[part] <= largest / STEP_DIVISOR) {
            continue;
        }
        if (found.count == 0) {
            found.first = part;
        } else {
            found.longest_gap = MAX(found.longest_gap, part - found.last);
        }
        found.last = part;
        found.count++;
    }
    return found;
}

static bool keeps_growing(const rises *growth, int64_t least_gain) {
    const int64_t gain = gain_between(growth, 0, PB_LEAK_PARTS);
    if (gain < least_gain || growth->deepest_fall > gain / FALL_DIVISOR) {
        return false;
    }
    const steps taken = find_steps(growth);
    const bool has_only_begun = taken.first > PB_LEAK_PARTS / 2 && gain < LATE_FACTOR * least_gain;
    if (taken.count < LEAST_STEPS || has_only_begun) {
        return false;
    }
    /* A container that doubles waits twice as long for each step as for the one before. */
    const bool has_stopped = PB_LEAK_PARTS - 1 - taken.last > 2 * taken.longest_gap;
    const size_t middle = (taken.first + PB_LEAK_PARTS) / 2;
    const bool has_slowed =
        2 * gain_between(growth, middle, PB_LEAK_PARTS) < gain_between(growth, taken.first, middle);
    return !has_stopped && !has_slowed;
}

static bool leaks_by(const int64_t floors[PB_LEAK_PARTS], int64_t least_gain) {
    rises growth = find_rises(floors);
    if (keeps_growing(&growth, least_gain)) {
        return true;
    }
    /* One level that is kept would hide a leak at the same site, so look again as if its part had
     * risen like the one before. */
    const size_t largest = part_of_largest(&growth);
    if (largest == 0) {
        return false;
    }
    growth.in_part[largest] = growth.in_part[largest - 1];
    return keeps_growing(&growth, least_gain);
}

bool pb_leaks(const pb_floors *floors) {
    return leaks_by(floors->blocks, LEAST_BLOCKS) || leaks_by(floors->bytes, LEAST_BYTES);
}

void pb_summit_add(pb_summit *summit, pb_live held, uint32_t frame) {
    if (held.blocks <= summit->most.blocks && held.bytes <= summit->most.bytes) {
        return;
    }
    if (summit->has_risen) {
        summit->longest_wait_frames =
            MAX(summit->longest_wait_frames, frame - summit->reached_frame);
    }
    summit->most.blocks = MAX(summit->most.blocks, held.blocks);
    summit->most.bytes = MAX(summit->most.bytes, held.bytes);
    summit->reached_frame = frame;
    summit->has_risen = true;
}

/* A site that is far below its summit may have freed a level, and leak all the same. */
bool pb_is_full(const pb_summit *summit, pb_live at_end, uint32_t play_frames) {
    const uint32_t rested_frames = play_frames - 1 - summit->reached_frame;
    const bool is_at_summit =
        at_end.bytes >= summit->most.bytes - summit->most.bytes / NEAR_DIVISOR;
    return is_at_summit && rested_frames > REST_FACTOR * summit->longest_wait_frames &&
           rested_frames > play_frames / (2 * PB_LEAK_PARTS);
}
