#include "game/waiting.h"

#include "game/probe_log.h"

#include <reports/statistics.h>
#include <scenarios/base.h>

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    LEAST_FRAMES = 10, /* that say anything of a worker */
    LEAST_EXACT_FRAMES = 4,
    LEAST_HELD_FRAMES = 3
};

/* A game that neither ends a frame nor runs for `progress_seconds` in this time is not keeping a
 * pace, but waiting for something. */
static const double long_wait_seconds = 0.4;
static const double progress_seconds = 0.001;
/* So that one look at a short run does not make it a sleeper. */
static const double least_judged_seconds = 0.04;
static const double restless_share = 0.75;
static const double parallel_share = 0.25;
/* A limit holds this share of the frames, or more, within these microseconds of itself. */
static const double exact_share = 0.1;
static const double exact_us = 3;
static const double least_limit_us = 1000;
/* Of a limit: a frame that spun to its end, and one that waited for a turn or a core. */
static const double full_share = 0.9;
static const double held_up_ratio = 1.5;

/* The last id on that line is the one inside the thread's own namespace. */
static pid_t own_id(const char *status) {
    const char *line = strstr(status, "\nNSpid:");
    if (line == NULL) {
        return (pid_t)pb_status_field(status, "\nPid:");
    }
    const char *last = strchrnul(line + 1, '\n');
    while (last > line && last[-1] != '\t') {
        last--;
    }
    return (pid_t)strtol(last, NULL, 10);
}

static void look_at_thread(int folder, const char *name, pid_t frame_thread, pb_look *look) {
    char status[PB_STATUS_BYTES];
    snprintf(status, sizeof status, "%s/status", name);
    const int file = openat(folder, status, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return;
    }
    const ssize_t length = read(file, status, sizeof status - 1);
    close(file);
    status[length > 0 ? length : 0] = '\0';
    SC_APPEND(look->threads, look->thread_count) = (pb_thread_look){
        .id = (pid_t)strtol(name, NULL, 10),
        .awake = strstr(status, "\nState:\tR") != NULL || strstr(status, "\nState:\tD") != NULL,
        .ends_frames = own_id(status) == frame_thread,
        .sleeps = (uint64_t)pb_status_field(status, "\nvoluntary_ctxt_switches:")};
}

static void look_at_process(pid_t id, pid_t frame_thread, pb_look *look) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(id, &clock) == 0 && clock_gettime(clock, &used) == 0) {
        look->cpu_seconds += (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)id);
    DIR *threads = opendir(path);
    if (threads == NULL) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(threads)) != NULL;) {
        if (entry->d_name[0] != '.') {
            look_at_thread(dirfd(threads), entry->d_name, frame_thread, look);
        }
    }
    closedir(threads);
}

pb_look pb_look_at(const pb_descendants *processes, pid_t frame_thread) {
    pb_look look = {0};
    for (size_t i = 0; i < processes->count; i++) {
        look_at_process(processes->items[i].id, frame_thread, &look);
    }
    return look;
}

static size_t count_awake(const pb_look *look) {
    size_t count = 0;
    for (size_t i = 0; i < look->thread_count; i++) {
        count += look->threads[i].awake;
    }
    return count;
}

static bool stayed_awake(const pb_thread_look *thread, const pb_look *before) {
    for (size_t i = 0; i < before->thread_count; i++) {
        const pb_thread_look *earlier = &before->threads[i];
        if (earlier->id == thread->id) {
            return earlier->awake && thread->awake && earlier->sleeps == thread->sleeps;
        }
    }
    return false;
}

static bool has_restless_worker(const pb_look *before, const pb_look *look) {
    for (size_t i = 0; i < look->thread_count; i++) {
        if (!look->threads[i].ends_frames && stayed_awake(&look->threads[i], before)) {
            return true;
        }
    }
    return false;
}

static void end_stillness(pb_looks *looks) {
    /* A launcher seems asleep until its child has been found. */
    const double unused_seconds = fmax(looks->still_seconds - looks->still_cpu_seconds, 0);
    const double asleep_seconds = fmin(looks->still_asleep_seconds, unused_seconds);
    if (looks->still_seconds < long_wait_seconds) {
        looks->asleep_seconds += asleep_seconds;
        looks->longest_sleep_seconds = fmax(looks->longest_sleep_seconds, asleep_seconds);
    }
    looks->cpu_seconds += looks->still_cpu_seconds;
    looks->still_seconds = 0;
    looks->still_asleep_seconds = 0;
    looks->still_cpu_seconds = 0;
}

/* A look stands for the time that follows it, so the game's end is no sleep. */
static void add_sleep(pb_looks *looks, const pb_look *look) {
    const pb_look *before = &looks->latest;
    const double seconds = look->wall_seconds - before->wall_seconds;
    looks->still_seconds += seconds;
    looks->still_asleep_seconds += looks->was_asleep ? seconds : 0;
    /* A process that ends takes its time out of the sum. */
    looks->still_cpu_seconds += fmax(look->cpu_seconds - before->cpu_seconds, 0);
    if (look->frames != before->frames || looks->still_cpu_seconds >= progress_seconds) {
        end_stillness(looks);
    }
}

void pb_looks_add(pb_looks *looks, pb_look look) {
    const pb_look before = looks->latest;
    const uint64_t frames = look.frames - before.frames;
    if (before.frames == 0 && frames > 0) {
        *looks = (pb_looks){0};
    } else {
        add_sleep(looks, &look);
        looks->frames += frames;
        looks->restless_frames += has_restless_worker(&before, &look) ? frames : 0;
    }
    looks->was_asleep = look.thread_count > 0 && count_awake(&look) == 0;
    looks->count++;
    looks->with_several_awake += count_awake(&look) > 1;
    looks->latest = look;
    if (frames > 0) {
        free(before.threads);
        return;
    }
    free(look.threads);
    looks->latest.threads = before.threads;
    looks->latest.thread_count = before.thread_count;
}

void pb_looks_free(pb_looks *looks) {
    free(looks->latest.threads);
    *looks = (pb_looks){0};
}

pb_waiting pb_waiting_of(const pb_looks *looks) {
    const double asleep_seconds = looks->asleep_seconds - looks->longest_sleep_seconds;
    const double judged_seconds = asleep_seconds + looks->cpu_seconds;
    return (pb_waiting){
        .sleep_share = asleep_seconds / fmax(judged_seconds, least_judged_seconds),
        .restless_worker = looks->frames >= LEAST_FRAMES &&
                           (double)looks->restless_frames > restless_share * (double)looks->frames,
        .parallel = (double)looks->with_several_awake > parallel_share * (double)looks->count};
}

/* The length that most of the shortest frames share, or NAN if too few do. */
static double exact_length_us(const double *wall_us, size_t count) {
    double *sorted_us = sc_alloc(count, sizeof *sorted_us);
    memcpy(sorted_us, wall_us, count * sizeof *sorted_us);
    const double length_us = rp_quantile(sorted_us, count, exact_share);
    size_t exact = 0;
    for (size_t i = 0; i < count; i++) {
        exact += fabs(sorted_us[i] - length_us) <= exact_us;
    }
    free(sorted_us);
    const bool shared = exact >= LEAST_EXACT_FRAMES && (double)exact >= exact_share * (double)count;
    return shared && length_us >= least_limit_us ? length_us : NAN;
}

bool pb_frames_keep_time(const double *cpu_us, const double *wall_us, size_t count) {
    const double limit_us = exact_length_us(wall_us, count);
    size_t held_up = 0;
    size_t cut_short = 0;
    bool fills_limit = false;
    for (size_t i = 0; i < count; i++) {
        const bool full = cpu_us[i] >= full_share * limit_us;
        if (wall_us[i] > held_up_ratio * limit_us) {
            held_up++;
            cut_short += !full;
        }
        fills_limit |= full && fabs(wall_us[i] - limit_us) <= exact_us;
    }
    return fills_limit && cut_short >= LEAST_HELD_FRAMES && 2 * cut_short > held_up;
}
