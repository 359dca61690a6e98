#include "system/allocator.h"

#include "system/message.h"
#include "system/preload.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct known_allocator {
    const char *name;
    const char *package;
    const char *sonames[3];
    const char *companion; /* in place of those two, for the one that ships with poolbench */
} known_allocator;

static const known_allocator known[] = {
    {"system", NULL, {NULL}, NULL},
    {"jemalloc", "libjemalloc-dev", {"libjemalloc.so.2"}, NULL},
    {"mimalloc", "libmimalloc-dev", {"libmimalloc.so.2", "libmimalloc.so.3"}, NULL},
    {"tcmalloc", "libtcmalloc-minimal4", {"libtcmalloc_minimal.so.4", "libtcmalloc.so.4"}, NULL},
    {PB_OWN_ALLOCATOR, NULL, {NULL}, "libgamepool_malloc.so"},
};

const char *pb_allocator_name(size_t index) {
    return index < SC_COUNT(known) ? known[index].name : NULL;
}

const char *pb_allocator_library(const pb_allocator *allocator) {
    const char *equals = strchr(allocator->environment[0], '=');
    return equals != NULL ? equals + 1 : NULL;
}

static const known_allocator *find_known(const char *name, size_t length) {
    for (size_t i = 0; i < SC_COUNT(known); i++) {
        if (strlen(known[i].name) == length && strncmp(known[i].name, name, length) == 0) {
            return &known[i];
        }
    }
    return NULL;
}

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A name is in capitals, which tells it from a part of a value. Those of .NET are in mixed case. */
static size_t name_length(const char *text) {
    const bool is_dotnets = strncmp(text, "DOTNET_", strlen("DOTNET_")) == 0;
    return strspn(text, is_dotnets ? CAPITALS "abcdefghijklmnopqrstuvwxyz" : CAPITALS);
}

/* The first `:NAME=` in the text, or its end. */
static const char *next_setting(const char *text) {
    for (text = strchrnul(text, ':'); *text; text = strchrnul(text + 1, ':')) {
        size_t length = name_length(text + 1);
        if (length > 0 && text[1 + length] == '=') {
            break;
        }
    }
    return text;
}

static bool looks_like_library(const char *text, size_t length) {
    return memchr(text, '/', length) || memmem(text, length, ".so", 3);
}

static size_t item_length(const char *list) {
    const char *end = strchrnul(list, ',');
    bool has_settings = next_setting(list) < end;
    while (has_settings && *end) {
        size_t head = strcspn(end + 1, ":,");
        if (find_known(end + 1, head) || looks_like_library(end + 1, head)) {
            break;
        }
        end = strchrnul(end + 1, ',');
    }
    return (size_t)(end - list);
}

void pb_allocator_answer_probe(void) {
    pb_provider provider;
    pb_provider_identify(&provider);
    printf("%s\n%s", provider.version, provider.path);
}

/* Starts a trial process with the library preloaded, and notes who supplied its malloc. */
static bool probe(pb_allocator *allocator, const char *library) {
    free(allocator->environment[0]);
    allocator->environment[0] =
        library ? sc_format("LD_PRELOAD=%s", library) : sc_copy_text("LD_PRELOAD");
    const char *argv[] = {pb_self_path(), "probe", NULL};
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pb_process_desc desc = {
        .argv = argv,
        .environment = (const char *const *)allocator->environment,
        .redirects = {{nowhere, STDERR_FILENO}},
        /* Only a malloc's complaint about its settings is wanted. */
        .redirect_count = allocator->environment[1] ? 0 : 1,
    };
    int status = 0;
    char *answer = pb_process_capture(&desc, STDOUT_FILENO, &status);
    close(nowhere);
    const char *path = answer && status == 0 ? strchr(answer, '\n') : NULL;
    pb_provider *provider = &allocator->provider;
    if (path) {
        snprintf(provider->version, sizeof provider->version, "%.*s", (int)(path - answer), answer);
        snprintf(provider->path, sizeof provider->path, "%s", path + 1);
    }
    bool answered = path && path[1];
    free(answer);
    return answered;
}

static bool keeps_system_malloc(const char *library) {
    pb_allocator system = {0};
    pb_allocator preloaded = {0};
    probe(&system, NULL);
    probe(&preloaded, library);
    free(system.environment[0]);
    free(preloaded.environment[0]);
    return strcmp(system.provider.path, preloaded.provider.path) == 0;
}

const char *pb_users_preload(void) {
    static char *kept;
    if (kept != NULL) {
        return kept;
    }
    const char *given = getenv("LD_PRELOAD");
    char *libraries = sc_copy_text(given != NULL ? given : "");
    sc_string list = {0};
    char *rest = libraries;
    for (const char *library; (library = strtok_r(rest, ": ", &rest)) != NULL;) {
        if (keeps_system_malloc(library)) {
            sc_append_item(&list, ":", "%s", library);
        } else {
            pb_notice("%s in your LD_PRELOAD supplies malloc, so the game runs without it; "
                      "--allocator tries it",
                      library);
        }
    }
    free(libraries);
    kept = sc_string_finish(&list);
    return kept;
}

/* The loader complains of a name that this system lacks, so each is first tried in silence. */
static const char *find_soname(const known_allocator *entry, const pb_allocator *system,
                               pb_provider *provider) {
    pb_allocator plain = {0};
    const char *const *soname = entry->sonames;
    for (; *soname != NULL; soname++) {
        const bool answered = probe(&plain, *soname);
        if (answered && strcmp(plain.provider.path, system->provider.path) != 0) {
            break;
        }
    }
    free(plain.environment[0]);
    *provider = plain.provider;
    return *soname;
}

static bool prove_companion(pb_allocator *allocator, const char *name) {
    char *path = pb_find_companion(name);
    char *spelling = path != NULL ? pb_preload_path(path) : NULL;
    const bool started = spelling != NULL && probe(allocator, spelling);
    const bool proven = started && strcmp(allocator->provider.path, path) == 0;
    free(spelling);
    free(path);
    return proven;
}

static bool prove_known(pb_allocator *allocator, const known_allocator *entry,
                        const pb_allocator *system) {
    if (entry->companion != NULL) {
        return prove_companion(allocator, entry->companion);
    }
    if (!entry->package) {
        return probe(allocator, NULL);
    }
    const char *soname = find_soname(entry, system, &allocator->provider);
    if (soname == NULL) {
        return false;
    }
    if (allocator->environment[1] != NULL) {
        return probe(allocator, soname); /* a setting may keep it from starting */
    }
    allocator->environment[0] = sc_format("LD_PRELOAD=%s", soname);
    return true;
}

/* `path` is as the user wrote it, and `spelling` as LD_PRELOAD takes it. */
static bool supplies_malloc(pb_allocator *allocator, const char *path, const char *real_path,
                            const char *spelling) {
    if (!probe(allocator, spelling)) {
        return pb_error("a process does not start with %s preloaded", path);
    }
    if (strcmp(allocator->provider.path, real_path) != 0) {
        return pb_error("%s is not a loadable library that supplies malloc: with it preloaded, "
                        "malloc came from %s",
                        path, allocator->provider.path);
    }
    return true;
}

static bool prove_library(pb_allocator *allocator, const char *path) {
    char *real = realpath(path, NULL);
    if (!real) {
        return pb_error("cannot use the allocator %s: %s", path, strerror(errno));
    }
    char *spelling = pb_preload_path(real);
    const bool proven = spelling != NULL && supplies_malloc(allocator, path, real, spelling);
    free(spelling);
    free(real);
    return proven;
}

static bool take_settings(pb_allocator *allocator) {
    size_t count = 0;
    for (const char *setting = next_setting(allocator->name); *setting;) {
        if (count == PB_MAX_ALLOCATOR_SETTINGS) {
            return pb_error("the allocator '%s' has more than %d settings", allocator->name,
                            PB_MAX_ALLOCATOR_SETTINGS);
        }
        const char *end = next_setting(setting + 1);
        allocator->environment[++count] = sc_format("%.*s", (int)(end - setting - 1), setting + 1);
        setting = end;
    }
    return true;
}

static pb_allocator_status prove(pb_allocator *allocator, const pb_allocator *system,
                                 bool required) {
    if (!take_settings(allocator)) {
        return PB_ALLOCATOR_UNKNOWN;
    }
    size_t length = (size_t)(next_setting(allocator->name) - allocator->name);
    const known_allocator *entry = find_known(allocator->name, length);
    if (entry) {
        if (prove_known(allocator, entry, system)) {
            return PB_ALLOCATOR_OK;
        }
        if (required && entry->package) {
            pb_error("the allocator %s is not installed, or does not start (Debian package: %s)",
                     allocator->name, entry->package);
        } else if (required) {
            pb_error("a trial process did not start on the allocator %s", allocator->name);
        }
        return PB_ALLOCATOR_UNUSABLE;
    }
    if (!looks_like_library(allocator->name, length)) {
        pb_error_unknown("allocator", allocator->name, pb_allocator_name);
        pb_notice("the path of a shared library works too");
        return PB_ALLOCATOR_UNKNOWN;
    }
    char *path = sc_format("%.*s", (int)length, allocator->name);
    bool proven = prove_library(allocator, path);
    free(path);
    return proven ? PB_ALLOCATOR_OK : PB_ALLOCATOR_UNUSABLE;
}

static void release(pb_allocator *allocator) {
    free(allocator->name);
    for (size_t i = 0; i < SC_COUNT(allocator->environment); i++) {
        free(allocator->environment[i]);
    }
}

pb_allocator_status pb_allocators_add(pb_allocators *allocators, const char *item, size_t length,
                                      bool required) {
    pb_allocator allocator = {.name = sc_format("%.*s", (int)length, item)};
    pb_allocator_status status = PB_ALLOCATOR_OK;
    if (allocators->count == PB_MAX_ALLOCATORS) {
        pb_error("more than %d allocators were named", PB_MAX_ALLOCATORS);
        status = PB_ALLOCATOR_UNKNOWN;
    } else if (!pb_allocators_named(allocators, allocator.name)) {
        status = prove(&allocator, &allocators->items[0], required);
        if (status == PB_ALLOCATOR_OK) {
            allocators->items[allocators->count++] = allocator;
            return status;
        }
    }
    release(&allocator);
    return status;
}

pb_allocator_status pb_allocators_find(const char *list, pb_allocators *allocators) {
    *allocators = (pb_allocators){.items = sc_alloc(PB_MAX_ALLOCATORS, sizeof(pb_allocator))};
    pb_allocator_status status = pb_allocators_add(allocators, "system", strlen("system"), true);
    for (size_t i = 1; !list && status == PB_ALLOCATOR_OK && i < SC_COUNT(known); i++) {
        if (pb_allocators_add(allocators, known[i].name, strlen(known[i].name), false) ==
            PB_ALLOCATOR_OK) {
            continue;
        }
        if (known[i].package == NULL) {
            pb_notice("%s does not start, so it is left out", known[i].name);
        } else {
            pb_notice("%s is not installed, so it is left out (Debian package: %s)", known[i].name,
                      known[i].package);
        }
    }
    while (list && status == PB_ALLOCATOR_OK) {
        size_t length = item_length(list);
        status = pb_allocators_add(allocators, list, length, true);
        list = list[length] ? list + length + 1 : NULL;
    }
    return status;
}

void pb_allocators_free(pb_allocators *allocators) {
    for (size_t i = 0; i < allocators->count; i++) {
        release(&allocators->items[i]);
    }
    free(allocators->items);
    *allocators = (pb_allocators){0};
}

void pb_allocators_drop_own(pb_allocators *allocators) {
    pb_allocator *last = &allocators->items[allocators->count - 1];
    if (strcmp(last->name, PB_OWN_ALLOCATOR) == 0) {
        release(last);
        allocators->count--;
    }
}

const pb_allocator *pb_allocators_named(const pb_allocators *allocators, const char *name) {
    for (size_t i = 0; i < allocators->count; i++) {
        if (strcmp(allocators->items[i].name, name) == 0) {
            return &allocators->items[i];
        }
    }
    return NULL;
}
