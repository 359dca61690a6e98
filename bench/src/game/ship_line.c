#include "game/ship_line.h"

#include "game/census.h"
#include "game/quoting.h"
#include "game/scoreboard.h"
#include "game/scratch.h"
#include "game/timer.h"
#include "system/preload.h"

#include <sys/wait.h>

enum {
    SEARCH_US = 500, /* between looks, until the library has been seen */
    POLL_US = 20000,
    LEAST_BUSY_TICKS = 3 /* after which a program has loaded its libraries */
};

/* LD_PRELOAD cannot spell every folder, but the loader also finds a bare name by a search. */
static void add_library(sc_string *libraries, sc_string *folders, const char *path) {
    const char *slash = strrchr(path, '/');
    if (slash == NULL || pb_preload_takes(path)) {
        sc_append_item(libraries, ":", "%s", path);
    } else {
        sc_append_item(libraries, ":", "%s", slash + 1);
        sc_append_item(folders, ":", "%.*s", (int)(slash - path), path);
    }
}

static void add_preload(pb_environment *variables, const pb_launch *launch) {
    sc_string libraries = {0};
    sc_string folders = {0};
    const char *library = pb_allocator_library(launch->allocator);
    if (library != NULL) {
        /* A bare name outlasts an upgrade, and a path may be one that only we can open. */
        const bool is_path = strchr(library, '/') != NULL;
        add_library(&libraries, &folders, is_path ? launch->allocator->provider.path : library);
    }
    if (*pb_users_preload() != '\0') {
        sc_append_item(&libraries, ":", "%s", pb_users_preload());
    }
    /* An empty list takes the place of a malloc that the user's shell preloads. */
    if (libraries.length > 0 || getenv("LD_PRELOAD") != NULL) {
        pb_environment_add(variables, "LD_PRELOAD=%s", libraries.length > 0 ? libraries.text : "");
    }
    const char *search = getenv("LD_LIBRARY_PATH");
    if (folders.length > 0 && search != NULL && *search != '\0') {
        pb_environment_add(variables, "LD_LIBRARY_PATH=%s:%s", search, folders.text);
    } else if (folders.length > 0) {
        pb_environment_add(variables, "LD_LIBRARY_PATH=%s", folders.text);
    }
    sc_string_free(&folders);
    sc_string_free(&libraries);
}

static pb_environment variables_of(const pb_launch *launch) {
    pb_environment variables = {0};
    add_preload(&variables, launch);
    for (char *const *setting = pb_allocator_settings(launch->allocator); *setting; setting++) {
        pb_environment_add(&variables, "%s", *setting);
    }
    return variables;
}

char *pb_launch_words(const pb_launch *launch) {
    pb_environment variables = variables_of(launch);
    sc_string words = {0};
    for (size_t i = 0; i < variables.count; i++) {
        const char *variable = variables.items[i];
        const char *equals = strchr(variable, '=');
        char *value = pb_shell_word(equals + 1);
        sc_append_item(&words, " ", "%.*s=%s", (int)(equals - variable), variable, value);
        free(value);
    }
    pb_environment_free(&variables);
    return sc_string_finish(&words);
}

static const char *shell_for(const char *line) {
    return strstr(line, PB_SHELL_NEWLINE) != NULL ? "bash" : "sh";
}

static bool splits_as_meant(const pb_launch *launch, const char *line) {
    sc_string meant = {0};
    pb_environment variables = variables_of(launch);
    for (size_t i = 0; i < variables.count; i++) {
        sc_append(&meant, "[%s]", variables.items[i]);
    }
    pb_environment_free(&variables);
    for (const char *const *word = launch->argv; *word != NULL; word++) {
        sc_append(&meant, "[%s]", *word);
    }
    char *script = sc_format("printf '[%%s]' %s", line);
    const char *argv[] = {shell_for(line), "-c", script, NULL};
    int status = 0;
    char *split = pb_process_capture(&(pb_process_desc){.argv = argv}, STDOUT_FILENO, &status);
    char *wanted = sc_string_finish(&meant);
    const bool same = split != NULL && strcmp(split, wanted) == 0;
    free(split);
    free(script);
    free(wanted);
    return same;
}

/* Looks at the programs that count, by whether they had the malloc's library. */
typedef struct sightings {
    size_t with, busy_with, busy_without;
} sightings;

static void look_at(const pb_descendant *process, const char *library, const char *only_program,
                    sightings *seen) {
    char path[48];
    char program[PATH_MAX] = "";
    snprintf(path, sizeof path, "/proc/%d/exe", (int)process->id);
    (void)!readlink(path, program, sizeof program - 1);
    if (!pb_program_counts(program, only_program)) {
        return;
    }
    snprintf(path, sizeof path, "/proc/%d/maps", (int)process->id);
    FILE *maps = fopen(path, "re");
    if (maps == NULL) {
        return;
    }
    char mapping[PATH_MAX + 128] = "";
    bool has_library = false;
    while (!has_library && fgets(mapping, sizeof mapping, maps) != NULL) {
        has_library = strstr(mapping, library) != NULL;
    }
    fclose(maps);
    seen->with += has_library;
    if (mapping[0] != '\0' && process->cpu_ticks >= LEAST_BUSY_TICKS) {
        seen->busy_with += has_library;
        seen->busy_without += !has_library;
    }
}

/* The line has no frame clock, so a game that a limit ended is given as long as it had then. */
static sightings watch(pb_family *family, const pb_launch *launch, const pb_game *game) {
    const double most_seconds = 2 * game->run_seconds + 1;
    sightings seen = {0};
    while (!pb_family_over(family, &game->helpers) &&
           (double)pb_family_running_ns(family) * 1e-9 < most_seconds) {
        pb_family_expect_change(family);
        const pb_descendants *processes = pb_family_processes(family);
        for (size_t i = 0; i < processes->count; i++) {
            look_at(&processes->items[i], strrchr(launch->allocator->provider.path, '/'),
                    game->only_program, &seen);
        }
        usleep(seen.with == 0 ? SEARCH_US : POLL_US);
    }
    return seen;
}

/* Free it. NULL for none. */
static char *follow_to_doubt(pb_family *family, const pb_launch *launch, pb_game *game,
                             const pb_scratch *errors) {
    const sightings seen = watch(family, launch, game);
    const bool cut_short = !pb_family_over(family, &game->helpers);
    const int status = pb_family_end(family, cut_short).status;
    char *fault = NULL;
    /* A run that outlasted its limit may end as the limited ones never could. */
    const bool may_end_anyhow = game->frames != 0 && WIFEXITED(status) && seen.busy_with > 0;
    if (!may_end_anyhow && !pb_ended_well(launch, game, status, cut_short)) {
        fault = pb_process_describe(status);
    } else if (seen.with == 0 && seen.busy_without == 0) {
        fault = sc_format("was not seen with %s, and may have ended too soon to be looked at",
                          launch->allocator->provider.path);
    } else if (seen.busy_without > seen.busy_with) {
        fault = sc_format("ran without %s; a library whose name has a space or a colon, or that a "
                          "launcher hides by setting LD_LIBRARY_PATH, needs a plainer path",
                          launch->allocator->provider.path);
    } else {
        return NULL;
    }
    char *output = pb_scratch_end(errors);
    char *doubt = sc_format("started by a shell, the game %s; %s", fault, output);
    free(output);
    free(fault);
    return doubt;
}

static bool run_line(const pb_launch *launch, pb_game *game, const char *line, char **doubt) {
    pb_view_use view;
    if (!pb_launch_view(launch, game, &view)) {
        return false;
    }
    pb_scratch errors;
    if (!pb_scratch_open(&errors)) {
        return false;
    }
    const char *argv[] = {shell_for(line), "-c", line, NULL};
    pb_family family;
    const bool started = pb_scratch_start(&family, argv, NULL, NULL, view, &errors);
    if (started) {
        *doubt = follow_to_doubt(&family, launch, game, &errors);
    }
    pb_scratch_close(&errors);
    return started;
}

/* A run may fail by chance, or end before it has been looked at. */
static bool run_until_proven(const pb_launch *launch, pb_game *game, const char *line,
                             char **doubt) {
    for (int tries = 0; tries == 0 || (*doubt != NULL && tries < PB_MOST_TRIES); tries++) {
        free(*doubt);
        *doubt = NULL;
        if (!run_line(launch, game, line, doubt)) {
            return false;
        }
    }
    return true;
}

bool pb_prove_ship_line(const pb_launch *launch, pb_game *game, char **doubt) {
    char *words = pb_launch_words(launch);
    char *command = pb_shell_command(launch->argv);
    char *line = sc_format("%s %s", words, command);
    bool tried = true;
    *doubt = NULL;
    if (splits_as_meant(launch, line)) {
        tried = run_until_proven(launch, game, line, doubt);
    } else {
        *doubt = sc_copy_text("a shell does not split it into the words that were raced");
    }
    free(line);
    free(command);
    free(words);
    return tried;
}
