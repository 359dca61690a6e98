#include "game/proof.h"

#include "game/executable.h"
#include "system/message.h"

static bool prove(const pb_program *program, const pb_allocator *allocator) {
    if (program->provider == NULL) {
        if (!pb_preload_reaches(program->path)) {
            return false;
        }
        return pb_error("%s ran without the preloaded libraries; if a launcher starts it, let the "
                        "launcher keep LD_PRELOAD and the rest of the environment, and let a "
                        "sandbox see " PB_VIEW_SHARED " (with --real-files, our /proc)",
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
    if (!program->settings_arrived) {
        return pb_error("the settings of %s were changed or removed before %s started",
                        allocator->name, program->path);
    }
    return true;
}

bool pb_prove_programs(const pb_census *census, const pb_launch *launch, const char *only_program) {
    size_t counted = 0;
    for (size_t i = 0; i < census->count; i++) {
        const pb_program *program = &census->programs[i];
        if (!pb_program_counts(program->path, only_program)) {
            continue;
        }
        if (!launch->any_malloc && !prove(program, launch->allocator)) {
            if (only_program == NULL && census->count > 1) {
                pb_notice("if that is only a helper, name the game's executable with --program");
            }
            return false;
        }
        counted++;
    }
    if (counted == 0) {
        return pb_error("the command started no program named %s", only_program);
    }
    return true;
}

bool pb_prove_settings_accepted(const pb_allocator *allocator, const pb_scratch *errors) {
    static const char *const complaints[] = {
        "<jemalloc>: Invalid conf", "<jemalloc>: Malformed conf", "<jemalloc>: Conf string ends",
        "gamepool_malloc: GAMEPOOL_MALLOC_WARM is ignored"};
    char start[4096];
    const ssize_t length = pread(fileno(errors->file), start, sizeof start - 1, 0);
    start[length > 0 ? length : 0] = '\0';
    for (size_t i = 0; i < SC_COUNT(complaints); i++) {
        const char *complaint = strstr(start, complaints[i]);
        if (complaint != NULL) {
            return pb_error("%s refused its settings: %.*s", allocator->name,
                            (int)strcspn(complaint, "\n"), complaint);
        }
    }
    return true;
}
