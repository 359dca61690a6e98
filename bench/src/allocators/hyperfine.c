#include "allocators/hyperfine.h"

#include "allocators/scratch.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORD_VARIABLE "POOLBENCH_WORD_"

enum {
    POLL_US = 2000
};

char *pb_hyperfine_version(void) {
    const char *argv[] = {"sh", "-c", "hyperfine --version 2>/dev/null", NULL};
    int status = 0;
    char *version = pb_process_capture(&(pb_process_desc){.argv = argv}, STDOUT_FILENO, &status);
    char *rest = version != NULL && status == 0 ? strchr(version, ' ') : NULL;
    const long major = rest != NULL ? strtol(rest, &rest, 10) : 0;
    if (major < 1 || (major == 1 && (*rest != '.' || strtol(rest + 1, NULL, 10) < 13))) {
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

/* Words that cannot go on hyperfine's command line go round it, in `variables`. */
static char *command_line(const char *const *argv, const pb_environment *settings,
                          pb_environment *variables) {
    const char **words = NULL;
    size_t count = 0;
    for (size_t i = 0; i < settings->count; i++) {
        if (strchr(settings->items[i], '=') != NULL) {
            SC_APPEND(words, count) = settings->items[i];
        }
    }
    const bool survives = survives_as_text(argv);
    char *script = sc_copy_text("exec");
    for (size_t i = 0; argv[i] != NULL; i++) {
        if (survives) {
            SC_APPEND(words, count) = argv[i];
            continue;
        }
        SC_APPEND(variables->items, variables->count) =
            sc_format(WORD_VARIABLE "%zu=%s", i, argv[i]);
        char *longer = sc_format("%s \"$" WORD_VARIABLE "%zu\"", script, i);
        free(script);
        script = longer;
    }
    SC_APPEND(words, count) = NULL;
    SC_APPEND(variables->items, variables->count) = NULL;
    char *quoted = pb_quote_words(words);
    char *line = survives ? sc_format("env -u LD_PRELOAD -- %s", quoted)
                          : sc_format("env -u LD_PRELOAD -- %s /bin/sh -c '%s'", quoted, script);
    free(quoted);
    free(script);
    free((void *)words);
    return line;
}

/* Gives hyperfine's status as waitpid does, or -1. */
static int run_hyperfine(const char *const *argv, const pb_environment *settings, uint32_t runs,
                         const pb_scratch *export, const pb_scratch *errors) {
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
    if (pb_scratch_start(&family, words, (const char *const *)variables.items, NULL, errors)) {
        while (!pb_family_command_ended(&family)) {
            usleep(POLL_US);
        }
        status = pb_family_end(&family, false).status;
    }
    pb_environment_free(&variables);
    free(line);
    return status;
}

/* Leaves the first bad exit code in `code`. Version 2 moved every figure. */
static bool read_export(const pb_scratch *export, pb_timing *timing, json_int_t *code) {
    json_error_t problem;
    json_t *root = json_load_file(export->path, 0, &problem);
    json_t *runs = NULL;
    const bool newer = json_integer_value(json_object_get(root, "schema_version")) >= 2;
    const bool sound =
        root != NULL &&
        (newer
             ? json_unpack_ex(root, &problem, 0, "{s:[{s:{s:{s:F}, s:{s:F}, s:{s:F}}, s:o}]}",
                              "results", "summary", "time_wall_clock", "median",
                              &timing->wall_seconds, "time_user", "mean", &timing->user_seconds,
                              "time_system", "mean", &timing->system_seconds, "measurements", &runs)
             : json_unpack_ex(root, &problem, 0, "{s:[{s:F, s:F, s:F, s:o}]}", "results", "median",
                              &timing->wall_seconds, "user", &timing->user_seconds, "system",
                              &timing->system_seconds, "exit_codes", &runs)) == 0;
    for (size_t i = 0; sound && *code == 0 && i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const json_t *own = newer ? json_object_get(run, "exit_code") : run;
        *code = json_is_integer(own) ? json_integer_value(own) : -1;
    }
    json_decref(root);
    return sound || pb_error("cannot read hyperfine's results: %s", problem.text);
}

bool pb_hyperfine_time(const pb_runner *runner, const pb_match *match, uint32_t runs,
                       pb_timing *timing) {
    pb_scratch export = {0};
    pb_scratch errors = {0};
    pb_environment settings = {0};
    const int status =
        pb_scratch_open(&export) && pb_scratch_open(&errors) &&
                pb_runner_environment(runner, match, match->frames ? PB_WITH_CLOCK : 0, &settings)
            ? run_hyperfine(runner->argv, &settings, runs, &export, &errors)
            : -1;
    json_int_t code = 0;
    const bool sound = status == 0 && read_export(&export, timing, &code) && code == 0;
    if (status > 0 || code != 0) {
        char *output = pb_scratch_end(&errors);
        char *ending = status > 0 ? pb_process_describe(status)
                                  : sc_format("exited with status %lld", (long long)code);
        pb_error("%s %s on the allocator %s, in a timed run; %s",
                 status > 0 ? "hyperfine" : runner->argv[0], ending, runner->allocator->name,
                 output);
        free(ending);
        free(output);
    }
    pb_environment_free(&settings);
    pb_scratch_close(&errors);
    pb_scratch_close(&export);
    return sound;
}
