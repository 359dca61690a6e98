#include "game/hyperfine.h"

#include "game/quoting.h"
#include "game/scratch.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORD_VARIABLE "POOLBENCH_WORD_"

enum {
    POLL_US = 2000
};

/* `version` is "hyperfine MAJOR.MINOR...". */
static bool is_new_enough(const char *version) {
    const char *space = strchr(version, ' ');
    if (space == NULL) {
        return false;
    }
    char *rest = NULL;
    const long major = strtol(space, &rest, 10);
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return major > 1 || (major == 1 && minor >= 13);
}

char *pb_hyperfine_version(void) {
    const char *argv[] = {"sh", "-c", "hyperfine --version 2>/dev/null", NULL};
    int status = 0;
    char *version = pb_process_capture(&(pb_process_desc){.argv = argv}, STDOUT_FILENO, &status);
    if (version == NULL || status != 0 || !is_new_enough(version)) {
        free(version);
        return NULL;
    }
    version[strcspn(version, "\n")] = '\0';
    return version;
}

/* hyperfine refuses bytes that are not UTF-8, and env takes a program with `=` for a variable. */
static bool survives_as_text(const char *const *argv) {
    bool survives = strchr(argv[0], '=') == NULL;
    for (; survives && *argv != NULL; argv++) {
        json_t *text = json_string(*argv);
        survives = text != NULL;
        json_decref(text);
    }
    return survives;
}

static void add_quoted(sc_string *line, const char *const *words) {
    char *quoted = pb_quote_words(words);
    sc_append(line, " %s", quoted);
    free(quoted);
}

/* Words that cannot go on hyperfine's command line go round it, in `variables`. */
static void add_by_variables(sc_string *line, const char *const *argv, pb_environment *variables) {
    sc_append(line, " /bin/sh -c 'exec");
    for (size_t i = 0; argv[i] != NULL; i++) {
        pb_environment_add(variables, WORD_VARIABLE "%zu=%s", i, argv[i]);
        sc_append(line, " \"$" WORD_VARIABLE "%zu\"", i);
    }
    sc_append(line, "'");
}

static char *command_line(const char *const *argv, const pb_environment *settings,
                          pb_environment *variables) {
    sc_string line = {0};
    sc_append(&line, "env -u LD_PRELOAD --");
    for (size_t i = 0; i < settings->count; i++) {
        if (strchr(settings->items[i], '=') != NULL) {
            add_quoted(&line, (const char *[]){settings->items[i], NULL});
        }
    }
    if (survives_as_text(argv)) {
        add_quoted(&line, argv);
    } else {
        add_by_variables(&line, argv, variables);
    }
    return sc_string_finish(&line);
}

/* Gives hyperfine's status as waitpid does, or -1. */
static int run_hyperfine(const char *const *argv, const pb_environment *settings, uint32_t runs,
                         pb_view_use view, const pb_scratch *export, const pb_scratch *errors) {
    pb_environment variables = {0};
    char *line = command_line(argv, settings, &variables);
    const rp_number runs_text = rp_fixed(runs, 0);
    /* Without --show-output the command's error output is lost; without --ignore-failure, its
     * status is. */
    const char *words[] = {"hyperfine",
                           "--shell=none",
                           "--show-output",
                           "--ignore-failure",
                           "--runs",
                           runs_text.text,
                           "--export-json",
                           export->path,
                           line,
                           NULL};
    pb_family family;
    int status = -1;
    if (pb_scratch_start(&family, words, variables.items, NULL, view, errors)) {
        while (!pb_family_command_ended(&family)) {
            usleep(POLL_US);
        }
        status = pb_family_end(&family, false).status;
    }
    pb_environment_free(&variables);
    free(line);
    return status;
}

/* -1 for a run that has none, as when a signal ended it. */
static json_int_t exit_code(const json_t *value) {
    return json_is_integer(value) ? json_integer_value(value) : -1;
}

static bool read_version_1(json_t *root, json_error_t *problem, pb_timing *timing,
                           json_int_t *code) {
    json_t *codes = NULL;
    if (json_unpack_ex(root, problem, 0, "{s:[{s:F, s:F, s:F, s:o}]}", "results", "median",
                       &timing->wall_seconds, "user", &timing->user_seconds, "system",
                       &timing->system_seconds, "exit_codes", &codes) != 0) {
        return false;
    }
    for (size_t i = 0; *code == 0 && i < json_array_size(codes); i++) {
        *code = exit_code(json_array_get(codes, i));
    }
    return true;
}

static bool read_version_2(json_t *root, json_error_t *problem, pb_timing *timing,
                           json_int_t *code) {
    json_t *runs = NULL;
    if (json_unpack_ex(root, problem, 0, "{s:[{s:{s:{s:F}, s:{s:F}, s:{s:F}}, s:o}]}", "results",
                       "summary", "time_wall_clock", "median", &timing->wall_seconds, "time_user",
                       "mean", &timing->user_seconds, "time_system", "mean",
                       &timing->system_seconds, "measurements", &runs) != 0) {
        return false;
    }
    for (size_t i = 0; *code == 0 && i < json_array_size(runs); i++) {
        *code = exit_code(json_object_get(json_array_get(runs, i), "exit_code"));
    }
    return true;
}

/* Leaves the first exit code that is not 0 in `code`. */
static bool read_export(const pb_scratch *export, pb_timing *timing, json_int_t *code) {
    json_error_t problem;
    json_t *root = json_load_file(export->our_path, 0, &problem);
    bool understood = false;
    if (json_integer_value(json_object_get(root, "schema_version")) >= 2) {
        understood = read_version_2(root, &problem, timing, code);
    } else if (root != NULL) {
        understood = read_version_1(root, &problem, timing, code);
    }
    json_decref(root);
    if (!understood) {
        return pb_error("cannot read hyperfine's results: %s", problem.text);
    }
    return true;
}

/* Frees `ending`. */
static char *describe_failure(const char *program, char *ending, const pb_launch *launch,
                              const pb_scratch *errors) {
    char *output = pb_scratch_end(errors);
    char *failure = sc_format("%s %s on the allocator %s, in a timed run; %s", program, ending,
                              launch->allocator->name, output);
    free(output);
    free(ending);
    return failure;
}

/* One call of hyperfine. */
typedef struct timed_runs {
    const pb_launch *launch;
    pb_game *game;
    uint32_t count;
    pb_view_use view;
    pb_scratch export, errors;
    char *failure; /* of hyperfine or the command */
} timed_runs;

/* Gives false after reporting. */
static bool time_runs(timed_runs *runs, pb_timing *timing) {
    const pb_launch *launch = runs->launch;
    pb_environment settings = {0};
    const bool limited = runs->game->frames != 0;
    if (!pb_launch_environment(launch, runs->game, (pb_instruments){.clock = limited}, &settings)) {
        return false;
    }
    const int status = run_hyperfine(launch->argv, &settings, runs->count, runs->view,
                                     &runs->export, &runs->errors);
    pb_environment_free(&settings);
    if (status < 0) {
        return false;
    }
    if (status != 0) {
        runs->failure =
            describe_failure("hyperfine", pb_process_describe(status), launch, &runs->errors);
        return true;
    }
    json_int_t code = 0;
    if (!read_export(&runs->export, timing, &code)) {
        return false;
    }
    if (code < 0 || !pb_ended_well(launch, runs->game, W_EXITCODE((int)code, 0), limited)) {
        char *ending = sc_format("exited with status %lld", (long long)code);
        runs->failure = describe_failure(launch->argv[0], ending, launch, &runs->errors);
    }
    return true;
}

bool pb_hyperfine_time(const pb_launch *launch, pb_game *game, uint32_t count, pb_timing *timing,
                       char **failure) {
    timed_runs runs = {.launch = launch, .game = game, .count = count};
    if (!pb_launch_view(launch, game, &runs.view)) {
        return false;
    }
    bool timed = false;
    if (pb_scratch_open_for(&runs.export, runs.view.view) && pb_scratch_open(&runs.errors)) {
        timed = time_runs(&runs, timing);
    }
    pb_scratch_close(&runs.errors);
    pb_scratch_close(&runs.export);
    *failure = runs.failure;
    return timed;
}
