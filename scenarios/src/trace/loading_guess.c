/* A regression can make any number of allocations in the first frames, so their number proves
 * nothing. The guess goes by two things that it cannot imitate:
 *
 * - Building: what lasts is made at the start, and then no longer. A steady game that fills up from
 *   empty makes short-lived objects, and one that only grows never stops, so neither counts.
 * - A screen: frames that do far less than play, or are far quicker, while a level loads. */
#include "trace/loading_guess.h"

#include <math.h>
#include <sys/param.h>

enum {
    MOST_STAGES = 8,
    LEAST_OBJECTS = 100,
    LEAST_BYTES = 1 << 20,
    LEAST_LONG_START = 10000, /* objects */
    CONTRAST = 10,            /* between a rate in loading and in play */
    QUARTERS = 4,
    LEAST_PLAY_AFTER_SCREEN = 30, /* frames */
    EDGE_FRAMES = 8,
    SPEED_CONTRAST = 3,
    QUICKEST_PLAY_US = 4000 /* a display shows no quicker frames */
};

static const double nearly_all = 0.96;

/* What is made in each frame, in objects or in bytes. */
typedef struct making {
    const uint64_t *all, *lasting;
    bool is_in_bytes;
} making;

typedef struct span {
    uint32_t first, end;
} span;

static double sum(const uint64_t *counts, span frames) {
    double total = 0;
    for (uint32_t frame = frames.first; frame < frames.end; frame++) {
        total += (double)counts[frame];
    }
    return total;
}

static double mean(const uint64_t *counts, span frames) {
    return sum(counts, frames) / MAX(frames.end - frames.first, 1);
}

/* Where the running total is furthest ahead of an even spread, or with -1 behind it. */
static uint32_t find_turn(const uint64_t *counts, span frames, double sign) {
    const double even = mean(counts, frames);
    double lead = 0;
    double best = 0;
    uint32_t turn = frames.first;
    for (uint32_t frame = frames.first; frame < frames.end; frame++) {
        lead += sign * ((double)counts[frame] - even);
        if (lead > best) {
            best = lead;
            turn = frame + 1;
        }
    }
    return turn;
}

/* The short-lived objects of a usual frame: no frame counts for more than `most`. */
static double usual_churn(const sc_frame_counts *counts, span frames, double most) {
    double total = 0;
    for (uint32_t frame = frames.first; frame < frames.end; frame++) {
        total += fmin((double)counts->passing[frame], most);
    }
    return total / MAX(frames.end - frames.first, 1);
}

static bool play_has_begun(const sc_frame_counts *counts, span opening) {
    const span later = {opening.end, counts->frame_count};
    const double most = QUARTERS * mean(counts->passing, later);
    return 2 * usual_churn(counts, opening, most) >= usual_churn(counts, later, most);
}

/* Otherwise its end is a later level, and what lies before that is play. */
static bool builds_throughout(making made, span opening) {
    const uint64_t length = opening.end - opening.first;
    uint32_t busy_quarters = 0;
    for (uint32_t quarter = 0; quarter < QUARTERS; quarter++) {
        const span part = {opening.first + (uint32_t)(length * quarter / QUARTERS),
                           opening.first + (uint32_t)(length * (quarter + 1) / QUARTERS)};
        busy_quarters += sum(made.lasting, part) >= sum(made.lasting, opening) / 100;
    }
    return busy_quarters >= QUARTERS - 1;
}

static bool stops_building(making made, span opening, uint32_t horizon) {
    const span later = {opening.end, horizon};
    const double built = sum(made.lasting, opening);
    return built >= (made.is_in_bytes ? LEAST_BYTES : LEAST_OBJECTS) &&
           built >= sum(made.all, opening) / 10 && built >= sum(made.lasting, later) / 2 &&
           mean(made.lasting, opening) >= CONTRAST * mean(made.lasting, later);
}

/* One growing buffer can outweigh all that play makes, so bytes prove less than objects. */
static bool is_one_start(const sc_frame_counts *counts, making made, span opening) {
    if (opening.end <= 1 + counts->frame_count / 20) {
        return true;
    }
    const int signs = builds_throughout(made, opening) + !play_has_begun(counts, opening);
    return opening.end <= counts->frame_count / 2 && signs >= (made.is_in_bytes ? 2 : 1);
}

/* Gives the end of the building that starts at `first`, or `first` if there is none. */
static uint32_t end_of_building(const sc_frame_counts *counts, making made, uint32_t first) {
    const uint32_t frames = counts->frame_count;
    uint32_t horizon = frames - counts->long_life; /* later objects had no time to prove lasting */
    while (horizon >= first + 2) {
        const span opening = {first, find_turn(made.lasting, (span){first, horizon}, 1)};
        const span later = {opening.end, frames};
        if (!stops_building(made, opening, horizon) ||
            sum(counts->spawns, later) + sum(counts->despawns, later) == 0) {
            return first;
        }
        if (is_one_start(counts, made, opening)) {
            return opening.end;
        }
        horizon = first + (opening.end - first) / 2;
    }
    return first;
}

/* A large first stage hides the smaller ones that follow, so each is looked for in turn. */
static uint32_t end_of_all_building(const sc_frame_counts *counts, uint32_t first) {
    const making objects = {counts->spawns, counts->lasting, false};
    const making bytes = {counts->bytes, counts->lasting_bytes, true};
    for (size_t stage = 0; stage < MOST_STAGES; stage++) {
        const uint32_t end =
            MAX(end_of_building(counts, objects, first), end_of_building(counts, bytes, first));
        if (end == first) {
            break;
        }
        first = end;
    }
    return first;
}

/* All that precedes a log's first frame is in it, and no other frame is judged by its number. */
static bool has_busy_first_frame(const sc_frame_counts *counts) {
    const span later = {counts->frame_count / 2, counts->frame_count};
    uint64_t most = 0;
    for (uint32_t frame = later.first; frame < later.end; frame++) {
        most = MAX(most, counts->spawns[frame]);
    }
    const double least = fmax(CONTRAST * mean(counts->spawns, later), 2 * (double)most);
    return most > 0 && (double)counts->spawns[0] >= fmax(least, LEAST_OBJECTS) &&
           (double)counts->spawns[1] < least;
}

static bool loads_behind(const sc_frame_counts *counts, span screen, span play) {
    const double growth_in_play = sum(counts->spawns, play) - sum(counts->despawns, play);
    const double built = sum(counts->lasting, screen);
    return built >= LEAST_OBJECTS && growth_in_play < built / 2;
}

static bool is_idle_screen(const sc_frame_counts *counts, span screen, span play) {
    return CONTRAST * mean(counts->passing, screen) < mean(counts->passing, play) &&
           loads_behind(counts, screen, play) &&
           builds_throughout((making){.lasting = counts->lasting}, screen) &&
           sum(counts->lasting, screen) >= sum(counts->passing, screen);
}

static uint32_t count_longer(const uint64_t *lengths_us, span frames, double than_us) {
    uint32_t count = 0;
    for (uint32_t frame = frames.first; frame < frames.end; frame++) {
        count += (double)lengths_us[frame] > than_us;
    }
    return count;
}

/* Nearly all its frames are far quicker than play's, up to a sharp edge. */
static bool is_quick_screen(const sc_frame_counts *counts, span screen, span play) {
    const uint64_t *lengths_us = counts->lengths_us;
    const double screen_us = mean(lengths_us, screen);
    const double slow_us = SPEED_CONTRAST * screen_us;
    const span last = {screen.end - MIN(EDGE_FRAMES, screen.end - screen.first), screen.end};
    const bool is_quick =
        count_longer(lengths_us, play, slow_us) >= 0.9 * (play.end - play.first) &&
        count_longer(lengths_us, last, slow_us / 2) <= EDGE_FRAMES / 2;
    const double churn = mean(counts->passing, screen);
    const double churn_in_play = mean(counts->passing, play);
    const bool is_idle = 2 * churn < churn_in_play && mean(lengths_us, play) >= QUICKEST_PLAY_US;
    return is_quick && (is_idle || (churn <= churn_in_play && loads_behind(counts, screen, play)));
}

static uint32_t end_of_screen(const sc_frame_counts *counts, uint32_t first) {
    /* The last frame may hold the shutdown. */
    const span rest = {MAX(first, 1), counts->frame_count - 1};
    if (rest.first + LEAST_PLAY_AFTER_SCREEN >= rest.end) {
        return first;
    }
    const uint32_t last_end = rest.end - LEAST_PLAY_AFTER_SCREEN;
    uint32_t end = counts->lengths_us != NULL ? find_turn(counts->lengths_us, rest, -1) : 0;
    if (counts->lengths_us != NULL && end >= rest.first + EDGE_FRAMES && end <= last_end &&
        is_quick_screen(counts, (span){rest.first, end}, (span){end, rest.end})) {
        return end;
    }
    end = find_turn(counts->passing, rest, -1);
    if (end > rest.first && end <= last_end &&
        is_idle_screen(counts, (span){rest.first, end}, (span){end, rest.end})) {
        return end;
    }
    return first;
}

sc_opening sc_guess_opening(const sc_frame_counts *counts) {
    uint32_t built = end_of_all_building(counts, counts->built_frames);
    if (built == 0 && has_busy_first_frame(counts)) {
        built = end_of_all_building(counts, 1);
    }
    const uint32_t shown = end_of_screen(counts, built);
    return (sc_opening){shown, shown > built};
}

static double growth(const sc_frame_counts *counts, span frames) {
    return sum(counts->spawns, frames) - sum(counts->despawns, frames);
}

/* What is made late has no time to prove lasting, so this goes by the number that are live. */
uint32_t sc_guess_long_start(const sc_frame_counts *counts, uint32_t play_end) {
    const double built = growth(counts, (span){0, play_end});
    uint32_t end = 0;
    double live = 0;
    while (end < play_end && live < nearly_all * built) {
        live += growth(counts, (span){end, end + 1});
        end++;
    }
    const span play = {end, play_end};
    const double made = sum(counts->spawns, (span){0, end});
    const bool is_built = built >= LEAST_LONG_START && built >= made / CONTRAST;
    const bool is_played = play_end - end >= MAX(play_end / CONTRAST, LEAST_PLAY_AFTER_SCREEN) &&
                           sum(counts->passing, play) > 2 * fabs(growth(counts, play));
    const bool levels_off = live * (play_end - end) >= SPEED_CONTRAST * growth(counts, play) * end;
    return is_built && is_played && levels_off ? end : 0;
}
