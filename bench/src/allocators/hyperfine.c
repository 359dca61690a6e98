#include "allocators/hyperfine.h"

#include "allocators/scratch.h"
#include "system/memory.h"
#include "system/message.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORD_VARIABLE "POOLBENCH_WORD_"

static FILE *open_text(char **text, size_t *size) {
    FILE *out = open_memstream(text, size);
    if (out == NULL) {
        pb_out_of_memory();
    }
    return out;
}

static void close_text(FILE *out) {
    if (fclose(out) != 0) {
        pb_out_of_memory();
    }
}

static void write_words(FILE *out, const char *const *words) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,=@%";
    for (; *words != NULL; words++) {
        const bool quoted = **words == '\0' || (*words)[strspn(*words, plain)] != '\0';
        fputs(ftell(out) > 0 ? " " : "", out);
        fputs(quoted ? "'" : "", out);
        for (const char *letter = *words; *letter != '\0'; letter++) {
            fprintf(out, *letter == '\'' ? "'\\%c'" : "%c", *letter);
        }
        fputs(quoted ? "'" : "", out);
    }
}

char *pb_quote_words(const char *const *words) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_text(&text, &size);
    write_words(out, words);
    close_text(out);
    return text;
}

char *pb_hyperfine_version(void) {
    const char *argv[] = {"hyperfine", "--version", NULL};
    const pb_process_desc desc = {.argv = argv};
    int status = 0;
    char *version = pb_process_capture(&desc, STDOUT_FILENO, &status);
    if (version == NULL || status != 0) {
        free(version);
        pb_error("comparing allocators needs hyperfine 1.15 or later (Debian package: hyperfine)");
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
static char *command_line(const char *const *argv, const pb_allocator *allocator,
                          char **variables) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_text(&text, &size);
    fputs("env -u LD_PRELOAD --", out);
    const bool preloads = strchr(allocator->environment[0], '=') != NULL;
    write_words(out, (const char *const *)allocator->environment + (preloads ? 0 : 1));
    if (survives_as_text(argv)) {
        write_words(out, argv);
    } else {
        fputs(" /bin/sh -c 'exec", out);
        for (size_t i = 0; argv[i] != NULL; i++) {
            variables[i] = pb_format(WORD_VARIABLE "%zu=%s", i, argv[i]);
            fprintf(out, " \"$" WORD_VARIABLE "%zu\"", i);
        }
        fputs("'", out);
    }
    close_text(out);
    return text;
}

/* Gives hyperfine's status as waitpid does, or -1. */
static int run_hyperfine(const char *const *argv, const pb_allocator *allocator, uint32_t runs,
                         const pb_scratch *export, const pb_scratch *errors) {
    size_t word_count = 1;
    while (argv[word_count] != NULL) {
        word_count++;
    }
    char **variables = pb_alloc(word_count + 1, sizeof *variables);
    char *line = command_line(argv, allocator, variables);
    char *runs_text = pb_format("%u", runs);
    /* Without --show-output the command's error output is lost; without --ignore-failure, its
     * status is. */
    const char *words[] = {"hyperfine",
                           "--shell=none",
                           "--show-output",
                           "--ignore-failure",
                           "--runs",
                           runs_text,
                           "--export-json",
                           export->path,
                           line,
                           NULL};
    const pid_t child = pb_scratch_start(words, (const char *const *)variables, errors);
    const int status = child > 0 ? pb_process_wait(child) : -1;
    for (size_t i = 0; i < word_count; i++) {
        free(variables[i]);
    }
    free(variables);
    free(runs_text);
    free(line);
    return status;
}

static bool read_export(const pb_scratch *export, const char *command,
                        const pb_allocator *allocator, pb_timing *timing) {
    json_error_t problem;
    json_t *root = json_load_file(export->path, 0, &problem);
    json_t *codes = NULL;
    bool sound = root != NULL &&
                 json_unpack_ex(root, &problem, 0, "{s:[{s:F, s:F, s:F, s:o}]}", "results",
                                "median", &timing->wall_seconds, "user", &timing->user_seconds,
                                "system", &timing->system_seconds, "exit_codes", &codes) == 0;
    if (!sound) {
        pb_error("cannot read hyperfine's results: %s", problem.text);
    }
    for (size_t i = 0; sound && i < json_array_size(codes); i++) {
        const json_t *code = json_array_get(codes, i);
        if (!json_is_integer(code) || json_integer_value(code) != 0) {
            sound = pb_error("%s exited with status %lld on the allocator %s, in a timed run",
                             command, (long long)json_integer_value(code), allocator->name);
        }
    }
    json_decref(root);
    return sound;
}

bool pb_hyperfine_time(const char *const *argv, const pb_allocator *allocator, uint32_t runs,
                       pb_timing *timing) {
    pb_scratch export = {0};
    pb_scratch errors = {0};
    const int status = pb_scratch_open(&export) && pb_scratch_open(&errors)
                           ? run_hyperfine(argv, allocator, runs, &export, &errors)
                           : -1;
    if (status > 0) {
        char *ending = pb_process_describe(status);
        pb_error("hyperfine %s", ending);
        free(ending);
    }
    const bool sound = status == 0 && read_export(&export, argv[0], allocator, timing);
    if (!sound && status >= 0) {
        pb_scratch_show_end(&errors);
    }
    pb_scratch_close(&errors);
    pb_scratch_close(&export);
    return sound;
}
