#include "allocators/observe.h"

#include "allocators/census.h"
#include "allocators/settings.h"
#include "system/message.h"
#include "system/preload.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdarg.h>

enum {
    SAMPLE_PERIOD_US = 1000,
    SAMPLES_PER_LOOK = 8,  /* at what costs more to read */
    LEAST_PLAY_FRAMES = 10 /* fewer are a splash screen's */
};

/* A game that sleeps for more of its time than this paces itself. */
static const double most_sleep_share = 0.25;
/* Runs of one game differ by less than this share of their work. */
static const double same_work_share = 0.03;

static bool has_huge_pages(pid_t id) {
    char text[2048];
    snprintf(text, sizeof text, "/proc/%d/smaps_rollup", (int)id);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return pb_status_field(text, "\nAnonHugePages:") + pb_status_field(text, "\nPrivate_Hugetlb:") >
           0;
}

/* Gives the share of its time that the game slept: of play, if it has frames. */
static double watch(pb_copy *copy, const pb_scratch *log, pb_census *census, pb_observation *seen) {
    const bool wants_huge_pages = pb_asks_for_huge_pages(copy->runner->allocator);
    double looks[2] = {0};
    double asleep[2] = {0};
    for (size_t sample = 1; !pb_copy_over(copy); sample++) {
        pb_census_update(census, fileno(log->file));
        if (sample % SAMPLES_PER_LOOK == 0) {
            const pb_descendants *members = pb_family_members(&copy->family);
            bool awake = copy->match->known;
            for (size_t i = 0; i < members->count; i++) {
                awake = awake || pb_descendant_awake(&members->items[i]);
                seen->huge_pages =
                    seen->huge_pages || (wants_huge_pages && has_huge_pages(members->items[i].id));
            }
            looks[copy->board->mark_count > 0]++;
            asleep[copy->board->mark_count > 0] += !awake;
        }
        usleep(SAMPLE_PERIOD_US);
    }
    pb_census_update(census, fileno(log->file));
    return asleep[looks[1] > 0] / fmax(looks[looks[1] > 0], 4);
}

static void learn(pb_match *match, const pb_lap *lap, double sleep_share) {
    const bool limited = match->frames != 0 || match->seconds > 0;
    const double closing_seconds = lap->cpu_seconds - lap->loading_seconds - lap->play_seconds;
    const bool out_of_time = match->seconds > 0 && lap->ending.wall_seconds >= match->seconds;
    if (limited ? lap->frames >= 2
                : lap->frames >= LEAST_PLAY_FRAMES && closing_seconds < lap->play_seconds) {
        match->work = RP_WORK_FRAME;
        match->frames = out_of_time ? lap->frames : match->frames;
    } else if (out_of_time) {
        match->work = RP_WORK_ALLOCATION;
    }
    match->seconds = match->work == RP_WORK_ALLOCATION ? match->seconds : 0;
    match->paced = sleep_share > most_sleep_share;
    match->backgrounded = lap->ending.outlived_command;
    match->core_share = lap->cpu_seconds / lap->ending.wall_seconds;
    match->run_seconds = lap->ending.wall_seconds;
    match->known = true;
}

static bool prove(const pb_program *program, const pb_allocator *allocator) {
    if (program->provider == NULL) {
        return pb_preload_reaches(program->path) &&
               pb_error("%s ran without the preloaded libraries; if a launcher starts it, let the "
                        "launcher keep LD_PRELOAD and the rest of the environment",
                        program->path);
    }
    if (strcmp(program->provider, program->path) == 0) {
        return pb_error("%s brings its own malloc, which no preloaded allocator can replace; "
                        "build it without one",
                        program->path);
    }
    if (strcmp(program->provider, allocator->provider.path) != 0) {
        return pb_error("%s brings its own malloc: it came from %s, not from the allocator %s "
                        "(%s); remove that library from its link line or its launcher",
                        program->path, program->provider, allocator->name,
                        allocator->provider.path);
    }
    return program->settings_arrived ||
           pb_error("the settings of %s were changed or removed before %s started", allocator->name,
                    program->path);
}

static void count_memory(const pb_program *program, pb_observation *observation) {
    const pb_memory_sample *highest = &program->highest;
    if (highest->peak_kib == 0) {
        return;
    }
    /* Samples miss a short peak, and the kernel's high-water mark misses a small one. */
    const double anonymous_kib =
        fmax((double)highest->anonymous_kib, (double)(highest->peak_kib - highest->file_kib));
    observation->peak_anonymous_bytes =
        fmax(observation->peak_anonymous_bytes, anonymous_kib * 1024);
    observation->peak_rss_bytes =
        fmax(observation->peak_rss_bytes, (double)highest->peak_kib * 1024);
}

static bool judge(const pb_census *census, const pb_runner *runner, const char *only_program,
                  pb_observation *observation) {
    size_t counted = 0;
    for (size_t i = 0; i < census->count; i++) {
        const pb_program *program = &census->programs[i];
        if (only_program != NULL && strcmp(basename(program->path), basename(only_program)) != 0) {
            continue;
        }
        if (!runner->any_malloc && !prove(program, runner->allocator)) {
            if (only_program == NULL && census->count > 1) {
                pb_notice("if that is only a helper, name the game's executable with --program");
            }
            return false;
        }
        count_memory(program, observation);
        counted++;
    }
    return counted > 0 || pb_error("the command started no program named %s", only_program);
}

/* jemalloc complains of a mistyped option and carries on with its defaults. */
static bool settings_accepted(const pb_allocator *allocator, const pb_scratch *errors) {
    char start[4096];
    const ssize_t length = pread(fileno(errors->file), start, sizeof start - 1, 0);
    start[length > 0 ? length : 0] = '\0';
    const char *complaint = strstr(start, "<jemalloc>: Invalid conf");
    complaint = complaint != NULL ? complaint : strstr(start, "<jemalloc>: Malformed conf");
    complaint = complaint != NULL ? complaint : strstr(start, "<jemalloc>: Conf string ends");
    return complaint == NULL || pb_error("%s refused its settings: %.*s", allocator->name,
                                         (int)strcspn(complaint, "\n"), complaint);
}

static void count_calls(const pb_copy *copy, pb_observation *seen) {
    for (size_t class = 0; class < PB_SIZE_CLASSES; class ++) {
        seen->by_class[class] = pb_copy_allocations(copy, class);
    }
    const bool preloads = strchr(copy->runner->allocator->environment[0], '=') != NULL;
    for (size_t i = 0; preloads && i < PB_COUNTERS && i < copy->board->counters_taken; i++) {
        seen->glibc_share += (double)copy->board->counters[i].on_glibc / seen->lap.allocations;
    }
}

bool pb_observe(const pb_runner *runner, pb_match *match, pb_observation *observation) {
    *observation = (pb_observation){.peak_rss_bytes = NAN, .peak_anonymous_bytes = NAN};
    pb_scratch log = {0};
    pb_copy copy;
    bool sound = pb_scratch_open(&log) && pb_copy_start(&copy, runner, match, &log, NULL);
    if (sound) {
        pb_census census = {0};
        pb_census_expect(&census, copy.family.command, runner->argv[0]);
        const double sleep_share = watch(&copy, &log, &census, observation);
        pb_lap *lap = &observation->lap;
        *lap = pb_copy_end(&copy);
        count_calls(&copy, observation);
        if (lap->failure == NULL) {
            sound = judge(&census, runner, match->only_program, observation) &&
                    settings_accepted(runner->allocator, &copy.errors);
        }
        if (sound && lap->failure == NULL && runner->pools != NULL && !copy.board->pools_served) {
            lap->failure =
                sc_copy_text("the pools served nothing: the game asked for none of their "
                             "sizes, or a limit on addresses kept them from opening");
        }
        if (!match->known) {
            learn(match, lap, sleep_share);
        }
        pb_census_free(&census);
        pb_copy_close(&copy);
    }
    pb_scratch_close(&log);
    return sound;
}

void pb_note(rp_entrant *entrant, const char *format, ...) {
    const size_t used = strlen(entrant->note);
    char *end = used > 0 && used + 2 < sizeof entrant->note ? stpcpy(entrant->note + used, " ")
                                                            : entrant->note + used;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, (size_t)(entrant->note + sizeof entrant->note - end), format, arguments);
    va_end(arguments);
}

void pb_describe_observation(const pb_runner *runner, const pb_match *match,
                             const pb_observation *seen, const rp_entrant *baseline,
                             rp_entrant *entrant) {
    entrant->peak_rss_bytes = seen->peak_rss_bytes;
    entrant->peak_anonymous_bytes = seen->peak_anonymous_bytes;
    entrant->frames = seen->lap.frames > 0 ? (double)seen->lap.frames : NAN;
    entrant->allocations = seen->lap.allocations > 0 ? seen->lap.allocations : NAN;
    if (seen->glibc_share > 0.01) {
        pb_note(entrant,
                "%s of its allocations still went to glibc, as those of a plug-in that is loaded "
                "with RTLD_DEEPBIND do.",
                rp_percent(seen->glibc_share).text);
    }
    if (pb_asks_for_huge_pages(runner->allocator) && !seen->huge_pages) {
        entrant->ineffective = true;
        pb_note(entrant, "The game was seen with no huge pages.");
    }
    if (baseline == NULL || match->work == RP_WORK_ALLOCATION) {
        return;
    }
    if (fabs(entrant->frames / baseline->frames - 1) > same_work_share) {
        pb_note(entrant, "It did other work than the baseline: %s frames against %s.",
                rp_count(entrant->frames).text, rp_count(baseline->frames).text);
    } else if (fabs(entrant->allocations - baseline->allocations) >
               1000 + same_work_share * baseline->allocations) {
        pb_note(entrant, "It %s: %s allocations against %s.",
                entrant->role == RP_ENTRANT_COMMAND ? "allocates differently"
                                                    : "did other work than the baseline",
                rp_count(entrant->allocations).text, rp_count(baseline->allocations).text);
    }
}
