#include "allocators/observe.h"

#include "allocators/census.h"
#include "allocators/scratch.h"
#include "system/clock.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/preload.h"

#include <math.h>
#include <sys/wait.h>

enum {
    SAMPLE_PERIOD_US = 1000,
    GRACE_SAMPLES = 200, /* for a background program that is still starting when the command ends */
    MAX_VARIABLES = 2 * PB_MAX_ALLOCATOR_SETTINGS + 3
};

/* The probe goes first, so that the next malloc after it is the one the program gets. */
static bool make_environment(const pb_allocator *allocator, const pb_scratch *log,
                             char *variables[MAX_VARIABLES]) {
    static char *probe;
    if (probe == NULL) {
        char *path = pb_find_companion(PB_PROBE_LIBRARY);
        probe = path != NULL ? pb_preload_path(path) : NULL;
        free(path);
    }
    if (probe == NULL) {
        return false;
    }
    const char *library = strchr(allocator->environment[0], '=');
    size_t count = 0;
    variables[count++] = pb_format("LD_PRELOAD=%s%s%s", probe, library != NULL ? ":" : "",
                                   library != NULL ? library + 1 : "");
    variables[count++] = pb_format(PB_PROBE_LOG_VARIABLE "=%s", log->path);
    for (size_t i = 1; allocator->environment[i] != NULL; i++) {
        variables[count++] = pb_copy_text(allocator->environment[i]);
        variables[count++] =
            pb_format(PB_PROBE_SETTING_VARIABLE "%zu=%s", i, allocator->environment[i]);
    }
    return true;
}

/* Gives the command's status as waitpid does. */
static int watch(pid_t child, const pb_scratch *log, pb_census *census, double *wall_seconds) {
    const int64_t start_ns = pb_now_ns();
    siginfo_t ended = {0};
    while (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0) {
        pb_census_update(census, fileno(log->file));
        usleep(SAMPLE_PERIOD_US);
    }
    *wall_seconds = (double)(pb_now_ns() - start_ns) * 1e-9;
    pb_census_update(census, fileno(log->file));
    for (int i = 0; i < GRACE_SAMPLES && !pb_census_all_answered(census); i++) {
        usleep(SAMPLE_PERIOD_US);
        pb_census_update(census, fileno(log->file));
    }
    return pb_process_wait(child);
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
    /* Samples miss a short peak, and the kernel's high-water mark misses a small one. */
    const double anonymous_kib =
        fmax((double)highest->anonymous_kib, (double)(highest->peak_kib - highest->file_kib));
    observation->peak_anonymous_bytes =
        fmax(observation->peak_anonymous_bytes, anonymous_kib * 1024);
    observation->peak_rss_bytes =
        fmax(observation->peak_rss_bytes, (double)highest->peak_kib * 1024);
}

static bool judge(const pb_census *census, const pb_allocator *allocator, const char *only_program,
                  pb_observation *observation) {
    size_t counted = 0;
    for (size_t i = 0; i < census->count; i++) {
        const pb_program *program = &census->programs[i];
        if (only_program != NULL && strcmp(basename(program->path), basename(only_program)) != 0) {
            continue;
        }
        if (!prove(program, allocator)) {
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

static bool succeeded(const char *command, const pb_allocator *allocator, int status,
                      const pb_scratch *errors) {
    if (status != 0) {
        char *ending = pb_process_describe(status);
        pb_error("%s %s on the allocator %s", command, ending, allocator->name);
        pb_scratch_show_end(errors);
        free(ending);
    }
    return status == 0;
}

bool pb_observe(const char *const *argv, const pb_allocator *allocator, const char *only_program,
                pb_observation *observation) {
    *observation = (pb_observation){0};
    pb_scratch log = {0};
    pb_scratch errors = {0};
    char *variables[MAX_VARIABLES] = {0};
    pid_t child = -1;
    if (pb_scratch_open(&log) && pb_scratch_open(&errors) &&
        make_environment(allocator, &log, variables)) {
        child = pb_scratch_start(argv, (const char *const *)variables, &errors);
    }
    bool sound = child > 0;
    if (sound) {
        pb_census census = {0};
        pb_census_expect(&census, child, argv[0]);
        const int status = watch(child, &log, &census, &observation->wall_seconds);
        sound = succeeded(argv[0], allocator, status, &errors) &&
                judge(&census, allocator, only_program, observation) &&
                settings_accepted(allocator, &errors);
        pb_census_free(&census);
    }
    for (size_t i = 0; i < MAX_VARIABLES; i++) {
        free(variables[i]);
    }
    pb_scratch_close(&errors);
    pb_scratch_close(&log);
    return sound;
}
