#include "game/environment.h"

#include "system/preload.h"

#include <scenarios/channel.h>

#include <stdlib.h>
#include <string.h>

void pb_environment_add(pb_environment *environment, const char *format, ...) {
    SC_RESERVE(environment->items, environment->capacity, environment->count + 2);
    va_list arguments;
    va_start(arguments, format);
    environment->items[environment->count++] = sc_vformat(format, arguments);
    va_end(arguments);
    environment->items[environment->count] = NULL;
}

typedef struct known_library {
    const char *name;
    char *spelling;
} known_library;

/* A spelling may hold a descriptor open, so each is made once. Gives NULL after reporting. */
static const char *spelling_of(const char *name) {
    static known_library *known;
    static size_t known_count;
    for (size_t i = 0; i < known_count; i++) {
        if (strcmp(known[i].name, name) == 0) {
            return known[i].spelling;
        }
    }
    char *path = pb_find_companion(name);
    if (path == NULL) {
        return NULL;
    }
    char *spelling = pb_preload_path(path);
    free(path);
    if (spelling != NULL) {
        SC_APPEND(known, known_count) = (known_library){sc_copy_text(name), spelling};
    }
    return spelling;
}

/* Free it. Gives NULL after reporting. */
static char *spelling_in(const pb_view *view, const char *name) {
    if (view == NULL) {
        const char *spelling = spelling_of(name);
        return spelling != NULL ? sc_copy_text(spelling) : NULL;
    }
    char *path = pb_find_companion(name);
    char *spelling = path != NULL ? pb_view_preload_path(view, path) : NULL;
    free(path);
    return spelling;
}

bool pb_environment_preload(pb_environment *environment, const char *const *libraries,
                            const char *beneath) {
    sc_string list = {0};
    for (const char *const *name = libraries; *name != NULL; name++) {
        char *spelling = spelling_in(environment->view, *name);
        if (spelling == NULL) {
            sc_string_free(&list);
            return false;
        }
        sc_append_item(&list, ":", "%s", spelling);
        free(spelling);
    }
    if (beneath != NULL) {
        sc_append_item(&list, ":", "%s", beneath);
    }
    if (list.length > 0) {
        pb_environment_add(environment, "LD_PRELOAD=%s", list.text);
    } else {
        pb_environment_add(environment, "LD_PRELOAD");
    }
    sc_string_free(&list);
    return true;
}

static bool has_other_profiler(void) {
    const char *enabled = getenv("CORECLR_ENABLE_PROFILING");
    const char *profiler = getenv("CORECLR_PROFILER");
    return enabled != NULL && strcmp(enabled, "1") == 0 && profiler != NULL &&
           strcmp(profiler, SC_DOTNET_PROFILER) != 0;
}

bool pb_environment_offer_profiler(pb_environment *environment, const char *library) {
    if (has_other_profiler()) {
        return true;
    }
    char *path = spelling_in(environment->view, library);
    if (path == NULL) {
        return false;
    }
    pb_environment_add(environment, "CORECLR_ENABLE_PROFILING=1");
    pb_environment_add(environment, "CORECLR_PROFILER=" SC_DOTNET_PROFILER);
    pb_environment_add(environment, "CORECLR_PROFILER_PATH=%s", path);
    /* These would come before the plain name. */
    pb_environment_add(environment, "CORECLR_PROFILER_PATH_64");
    pb_environment_add(environment, "CORECLR_PROFILER_PATH_ARM64");
    free(path);
    return true;
}

void pb_environment_free(pb_environment *environment) {
    for (size_t i = 0; i < environment->count; i++) {
        free((char *)environment->items[i]);
    }
    free((void *)environment->items);
    *environment = (pb_environment){0};
}
