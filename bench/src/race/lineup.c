#include "race/lineup.h"

#include "game/settings.h"
#include "race/choice.h"
#include "system/message.h"

#include <string.h>

static bool tries_mallocs(const pb_race_request *request) {
    return request->named != NULL || request->rival == NULL || request->tuning_path != NULL;
}

/* The system allocator is always in the list, so whether the user asked for it is in their words.
 */
static bool is_asked_for(const pb_race_request *request, const char *malloc_name) {
    if (strcmp(malloc_name, "system") != 0) {
        return pb_allocators_named(request->allocators, malloc_name) != NULL;
    }
    if (request->named == NULL) {
        return true;
    }
    char *list = sc_format(",%s,", request->named);
    const bool listed = strstr(list, ",system,") != NULL;
    free(list);
    return listed;
}

/* A malloc that is named without settings is tried with the known ones. */
static void add_known_settings(const pb_race_request *request) {
    for (size_t i = 0; pb_known_setting(i) != NULL; i++) {
        const char *item = pb_known_setting(i);
        char *malloc_name = sc_format("%.*s", (int)strcspn(item, ":"), item);
        if (is_asked_for(request, malloc_name)) {
            pb_allocators_add(request->allocators, item, strlen(item), false);
        }
        free(malloc_name);
    }
}

static size_t plain_length(const char *allocator_name) {
    return strcspn(allocator_name, ":");
}

/* A setting must beat its plain malloc, so that is raced even if it was not named. */
static void add_plain_mallocs(pb_allocators *allocators) {
    for (size_t i = 1; i < allocators->count && allocators->count < PB_MAX_ALLOCATORS; i++) {
        const char *name = allocators->items[i].name;
        pb_allocators_add(allocators, name, plain_length(name), false);
    }
}

static void find_plain_mallocs(pb_field *field) {
    for (size_t i = 1; i < field->count; i++) {
        rp_entrant *setting = &field->entrants[i].record;
        const size_t length = plain_length(setting->name);
        for (size_t other = 0; other < field->count && setting->name[length] != '\0'; other++) {
            const rp_entrant *plain = &field->entrants[other].record;
            if (strlen(plain->name) == length && strncmp(plain->name, setting->name, length) == 0) {
                setting->is_setting = true;
                setting->plain = other;
                setting->memory_price =
                    pb_memory_price(setting->peak_rss_bytes, plain->peak_rss_bytes);
            }
        }
    }
}

static bool enter_malloc(pb_field *field, const pb_race_request *request,
                         const pb_allocator *allocator, rp_entrant_role role) {
    const pb_launch launch = {.argv = request->command,
                              .allocator = allocator,
                              .any_malloc = !tries_mallocs(request),
                              .loading_frames = role == RP_ENTRANT_BASELINE
                                                    ? request->loading_frames
                                                    : field->entrants[0].launch.loading_frames};
    return pb_field_enter(field, launch, sc_copy_text(allocator->name), role);
}

/* Unlike a user's setting, one of ours is raced only where it has an effect. */
static bool enter_known_setting(pb_field *field, const pb_race_request *request,
                                const pb_allocator *allocator) {
    if (pb_ignored_setting(allocator) != NULL) {
        return true; /* another version's name for it */
    }
    if (!enter_malloc(field, request, allocator, RP_ENTRANT_ALLOCATOR)) {
        return false;
    }
    pb_race_entrant *entrant = &field->entrants[field->count - 1];
    if (entrant->record.ineffective) {
        entrant->running = false;
    }
    return true;
}

/* Only the baseline's run shows that the game has a collector. */
static bool enter_collector_settings(pb_field *field, const pb_race_request *request) {
    if (!field->collections.has_dotnet || !tries_mallocs(request) ||
        request->no_collector_settings || !is_asked_for(request, "system")) {
        return true;
    }
    if (!field->collections.are_counted) {
        pb_notice("the collector's settings are left out, since they cannot be proven without "
                  ".NET's profiler; `poolbench record` says why that does not load");
        return true;
    }
    pb_allocators *allocators = request->allocators;
    for (size_t i = 0; pb_known_collector_setting(i) != NULL; i++) {
        const char *item = pb_known_collector_setting(i);
        const size_t count = allocators->count;
        pb_allocators_add(allocators, item, strlen(item), false);
        if (allocators->count > count &&
            !enter_known_setting(field, request, &allocators->items[count])) {
            return false;
        }
    }
    return true;
}

pb_lineup pb_line_up(const pb_race_request *request) {
    if (!tries_mallocs(request)) {
        return (pb_lineup){.count = 1};
    }
    pb_lineup lineup = {.known_first = request->allocators->count};
    if (!request->no_settings) {
        add_known_settings(request);
    }
    lineup.known_end = request->allocators->count;
    add_plain_mallocs(request->allocators);
    lineup.count = request->allocators->count;
    return lineup;
}

bool pb_enter_lineup(pb_field *field, const pb_race_request *request, pb_lineup lineup) {
    for (size_t i = 0; i < lineup.count; i++) {
        const pb_allocator *allocator = &request->allocators->items[i];
        const rp_entrant_role role = i == 0 ? RP_ENTRANT_BASELINE : RP_ENTRANT_ALLOCATOR;
        const bool entered = i >= lineup.known_first && i < lineup.known_end
                                 ? enter_known_setting(field, request, allocator)
                                 : enter_malloc(field, request, allocator, role);
        if (!entered) {
            return false;
        }
    }
    if (!enter_collector_settings(field, request)) {
        return false;
    }
    find_plain_mallocs(field);
    return true;
}
