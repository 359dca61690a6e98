#include "game/census.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdio.h>

/* What the process runs now, or is about to. */
static pb_program *latest(pb_census *census, pid_t id) {
    for (size_t i = census->count; i-- > 0;) {
        if (census->programs[i].id == id) {
            return &census->programs[i];
        }
    }
    return NULL;
}

static pb_program *add(pb_census *census, pid_t id, const char *path) {
    pb_program *program = &SC_APPEND(census->programs, census->count);
    *program = (pb_program){.id = id, .path = sc_copy_text(path), .status_file = -1};
    return program;
}

void pb_census_expect(pb_census *census, pid_t id, const char *path) {
    add(census, id, path);
}

static void stop_sampling(pb_program *program) {
    if (program != NULL && program->status_file >= 0) {
        close(program->status_file);
        program->status_file = -1;
    }
}

static void start_sampling(pb_program *program) {
    if (program != NULL && program->status_file < 0) {
        char path[48];
        snprintf(path, sizeof path, "/proc/%d/status", (int)program->id);
        program->status_file = open(path, O_RDONLY | O_CLOEXEC);
    }
}

static void raise_to(int64_t *highest, int64_t value) {
    *highest = value > *highest ? value : *highest;
}

static void take_sample(pb_program *program, const pb_memory_sample *sample) {
    raise_to(&program->highest.peak_kib, sample->peak_kib);
    raise_to(&program->highest.anonymous_kib, sample->anonymous_kib);
    raise_to(&program->highest.file_kib, sample->file_kib);
}

static void drop_if_unanswered(pb_census *census, pid_t id) {
    pb_program *program = latest(census, id);
    if (program != NULL && program->provider == NULL) {
        free(program->path);
        census->count--;
        const pb_program *end = census->programs + census->count;
        memmove(program, program + 1, (size_t)(end - program) * sizeof *program);
    }
}

static void add_answered(pb_census *census, const pb_probe_record *record, const char *path,
                         const char *provider, bool settings_arrived) {
    stop_sampling(latest(census, record->id));
    pb_program *program = add(census, record->id, path);
    program->provider = sc_copy_text(provider);
    program->settings_arrived = settings_arrived;
    take_sample(program, &record->memory);
    start_sampling(program);
}

static void take_record(pb_census *census, const pb_probe_record *record) {
    pb_program *program =
        latest(census, record->event == PB_PROBE_FORKED ? record->parent : record->id);
    switch (record->event) {
    case PB_PROBE_STARTED:
        drop_if_unanswered(census, record->id);
        add_answered(census, record, record->program, record->provider, record->settings_arrived);
        break;
    case PB_PROBE_FORKED:
        if (program != NULL && program->provider != NULL) {
            add_answered(census, record, program->path, program->provider,
                         program->settings_arrived);
        }
        break;
    case PB_PROBE_EXECUTING:
        /* A library that wraps exec, as an overlay does, has the one call logged twice. */
        drop_if_unanswered(census, record->id);
        stop_sampling(latest(census, record->id));
        add(census, record->id, record->program);
        break;
    case PB_PROBE_EXEC_FAILED:
        drop_if_unanswered(census, record->id);
        start_sampling(latest(census, record->id));
        break;
    case PB_PROBE_SPAWNED:
        if (program == NULL) {
            add(census, record->id, record->program);
        }
        break;
    case PB_PROBE_ENDING:
        if (program != NULL) {
            take_sample(program, &record->memory);
        }
        break;
    }
}

void pb_census_update(pb_census *census, int log) {
    pb_probe_record record;
    while (pread(log, &record, sizeof record, census->log_offset) == sizeof record) {
        census->log_offset += (off_t)sizeof record;
        record.program[sizeof record.program - 1] = '\0';
        record.provider[sizeof record.provider - 1] = '\0';
        take_record(census, &record);
    }
    for (size_t i = 0; i < census->count; i++) {
        pb_program *program = &census->programs[i];
        pb_memory_sample sample;
        char status[PB_STATUS_BYTES];
        if (program->status_file >= 0 &&
            pb_memory_sample_read(program->status_file, status, &sample)) {
            take_sample(program, &sample);
        } else {
            stop_sampling(program);
        }
    }
}

bool pb_program_counts(const pb_program *program, const char *only_program) {
    return only_program == NULL || strcmp(basename(program->path), basename(only_program)) == 0;
}

pb_peak_memory pb_census_peak_memory(const pb_census *census, const char *only_program) {
    pb_peak_memory peak = {NAN, NAN};
    for (size_t i = 0; i < census->count; i++) {
        const pb_memory_sample *highest = &census->programs[i].highest;
        if (highest->peak_kib == 0 || !pb_program_counts(&census->programs[i], only_program)) {
            continue;
        }
        /* Samples miss a short peak, and the kernel's high-water mark misses a small one. */
        const double anonymous_kib =
            fmax((double)highest->anonymous_kib, (double)(highest->peak_kib - highest->file_kib));
        peak.anonymous_bytes = fmax(peak.anonymous_bytes, anonymous_kib * 1024);
        peak.rss_bytes = fmax(peak.rss_bytes, (double)highest->peak_kib * 1024);
    }
    return peak;
}

void pb_census_free(pb_census *census) {
    for (size_t i = 0; i < census->count; i++) {
        stop_sampling(&census->programs[i]);
        free(census->programs[i].path);
        free(census->programs[i].provider);
    }
    free(census->programs);
    *census = (pb_census){0};
}
