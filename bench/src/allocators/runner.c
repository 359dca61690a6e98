#include "allocators/runner.h"

#include "game/probe_log.h"
#include "game/scoreboard.h"
#include "system/preload.h"

#include <scenarios/base.h>

#include <inttypes.h>

void pb_environment_free(pb_environment *environment) {
    for (size_t i = 0; i < environment->count; i++) {
        free(environment->items[i]);
    }
    free(environment->items);
    *environment = (pb_environment){0};
}

/* Replaces `*text`, which may be NULL. */
static void extend(char **text, const char *separator, const char *more) {
    char *longer = *text != NULL ? sc_format("%s%s%s", *text, separator, more) : sc_copy_text(more);
    free(*text);
    *text = longer;
}

bool pb_runner_environment(const pb_runner *runner, const pb_match *match, unsigned with,
                           pb_environment *environment) {
    /* The last of ours starts first, so the pools lie beneath the probe, which counts every call.
     */
    static const char *const names[] = {PB_PROBE_LIBRARY, PB_CLOCK_LIBRARY, PB_POOLS_LIBRARY};
    static char *spellings[SC_COUNT(names)];
    const bool wanted[] = {with & PB_WITH_PROBE, with & PB_WITH_CLOCK, runner->pools != NULL};
    char *libraries = NULL;
    for (size_t i = 0; i < SC_COUNT(names); i++) {
        if (wanted[i] && spellings[i] == NULL) {
            char *path = pb_find_companion(names[i]);
            spellings[i] = path != NULL ? pb_preload_path(path) : NULL;
            free(path);
        }
        if (wanted[i] && spellings[i] == NULL) {
            free(libraries);
            return false;
        }
        if (wanted[i]) {
            extend(&libraries, ":", spellings[i]);
        }
    }
    char *const *own = runner->allocator->environment;
    if (strchr(own[0], '=') != NULL) {
        extend(&libraries, ":", strchr(own[0], '=') + 1);
    }
    SC_APPEND(environment->items, environment->count) =
        libraries != NULL ? sc_format("LD_PRELOAD=%s", libraries) : sc_copy_text("LD_PRELOAD");
    free(libraries);
    for (size_t i = 1; own[i] != NULL; i++) {
        SC_APPEND(environment->items, environment->count) = sc_copy_text(own[i]);
    }
    if (runner->pools != NULL) {
        SC_APPEND(environment->items, environment->count) =
            sc_format(PB_POOLS_VARIABLE "=%s", runner->pools);
    }
    if (match->frames != 0) {
        SC_APPEND(environment->items, environment->count) =
            sc_format(PB_LAST_FRAME_VARIABLE "=%" PRIu64, match->frames);
    }
    return true;
}

static char *quote(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,=@%";
    if (*word != '\0' && word[strspn(word, plain)] == '\0') {
        return sc_copy_text(word);
    }
    char *quoted = sc_alloc(strlen(word) + 1, sizeof "'\\''");
    char *end = stpcpy(quoted, "'");
    for (; *word != '\0'; word++) {
        end = *word == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, word, 1);
    }
    *end = '\'';
    return quoted;
}

char *pb_quote_words(const char *const *words) {
    char *line = NULL;
    for (; *words != NULL; words++) {
        char *quoted = quote(*words);
        extend(&line, " ", quoted);
        free(quoted);
    }
    return line != NULL ? line : sc_copy_text("");
}

/* `name` ends at any `=`. */
static void add_assignment(char **line, const char *name, const char *value) {
    char *quoted = quote(value);
    char *word = sc_format("%.*s=%s", (int)strcspn(name, "="), name, quoted);
    extend(line, " ", word);
    free(word);
    free(quoted);
}

char *pb_runner_launch(const pb_runner *runner) {
    char *const *own = runner->allocator->environment;
    char *line = NULL;
    char *libraries = runner->pools != NULL ? pb_find_companion(PB_POOLS_LIBRARY) : NULL;
    if (strchr(own[0], '=') != NULL) {
        /* A bare name outlasts an upgrade, and a path may be one that only we can open. */
        extend(&libraries, ":",
               strchr(own[0], '/') ? runner->allocator->provider.path : strchr(own[0], '=') + 1);
    }
    if (libraries != NULL) {
        add_assignment(&line, "LD_PRELOAD", libraries);
    }
    free(libraries);
    for (size_t i = 1; own[i] != NULL; i++) {
        add_assignment(&line, own[i], strchr(own[i], '=') + 1);
    }
    if (runner->pools != NULL) {
        add_assignment(&line, PB_POOLS_VARIABLE, runner->pools);
    }
    return line != NULL ? line : sc_copy_text("");
}
