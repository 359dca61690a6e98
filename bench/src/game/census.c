#include "game/census.h"

#include <scenarios/base.h>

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
    *program = (pb_program){.id = id, .path = sc_copy_text(path)};
    return program;
}

void pb_census_expect(pb_census *census, pid_t id, const char *path) {
    add(census, id, path);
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
    pb_program *program = add(census, record->id, path);
    program->provider = sc_copy_text(provider);
    program->settings_arrived = settings_arrived;
    pb_memory_sample_raise(&program->highest, &record->memory);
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
        add(census, record->id, record->program);
        break;
    case PB_PROBE_EXEC_FAILED:
        drop_if_unanswered(census, record->id);
        break;
    case PB_PROBE_SPAWNED:
        if (program == NULL) {
            add(census, record->id, record->program);
        }
        break;
    case PB_PROBE_ENDING:
        if (program != NULL) {
            pb_memory_sample_raise(&program->highest, &record->memory);
        }
        break;
    }
}

bool pb_census_update(pb_census *census, int log) {
    const off_t known = census->log_offset;
    pb_probe_record record;
    while (pread(log, &record, sizeof record, census->log_offset) == sizeof record) {
        census->log_offset += (off_t)sizeof record;
        record.program[sizeof record.program - 1] = '\0';
        record.provider[sizeof record.provider - 1] = '\0';
        take_record(census, &record);
    }
    return census->log_offset != known;
}

void pb_census_saw(pb_census *census, const char *path) {
    for (size_t i = 0; i < census->count; i++) {
        if (pb_program_counts(census->programs[i].path, path)) {
            return;
        }
    }
    add(census, 0, path);
}

bool pb_program_counts(const char *path, const char *only_program) {
    return only_program == NULL || strcmp(basename(path), basename(only_program)) == 0;
}

void pb_census_free(pb_census *census) {
    for (size_t i = 0; i < census->count; i++) {
        free(census->programs[i].path);
        free(census->programs[i].provider);
    }
    free(census->programs);
    *census = (pb_census){0};
}
