#include "recording/places.h"

#include "recording/function_name.h"

#include <scenarios/module_owner.h>

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT_BYTES = 512 << 20
};

/* Code that allocates on its caller's behalf. Others are found by how they are used: sites.c. */
static const char *const wrapper_modules[] = {
    "libc.so*",      "libc-*.so",    "ld-linux*",    "libstdc++.so*",          "libc++*.so*",
    "libheaptrack*", "libjemalloc*", "libmimalloc*", "libpoolbench_recorder*", "libtcmalloc*"};
static const char *const wrapper_files[] = {"*/include/c++/*", "/rustc/*/library/*"};
static const char *const wrapper_functions[] = {"operator new*",   "*::operator new*",
                                                "std::*",          "__gnu_cxx::*",
                                                "xmalloc",         "xcalloc",
                                                "xrealloc",        "xstrdup",
                                                "SDL_malloc*",     "SDL_calloc*",
                                                "SDL_realloc*",    "SDL_strdup*",
                                                "g_malloc*",       "g_realloc*",
                                                "g_slice_alloc*",  "g_strdup*",
                                                "luaM_*",          "Memory::*alloc*",
                                                "FMemory::*",      "ImGui::MemAlloc",
                                                "btAlignedAlloc*", "btAlignedObjectArray*",
                                                "btAlloc*",        "b3AlignedAlloc*",
                                                "b2Alloc*",        "alloc::*",
                                                "<alloc::*",       "__rust_*alloc*",
                                                "__rdl_*alloc*",   "__rustc::*"};
/* These hold the user's own function, inlined. */
static const char *const callback_functions[] = {"std::_Function_handler::*", "std::thread::*",
                                                 "std::*__function::*"};

#define MATCHES(patterns, text) matches(patterns, SC_COUNT(patterns), text)

static bool matches(const char *const *patterns, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], text, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* Each text is empty where it is not known. */
typedef struct place_facts {
    const char *module;
    const char *address; /* module+offset */
    const char *function;
    const char *short_function;
    const char *file;
    uint32_t line;
    bool is_system;
} place_facts;

static bool is_named_by(const char *pattern, const place_facts *facts) {
    const char *texts[] = {facts->short_function, facts->function, facts->file, facts->module,
                           facts->address};
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        if (strcmp(pattern, texts[i]) == 0 ||
            (texts[i][0] != '\0' && fnmatch(pattern, texts[i], 0) == 0)) {
            return true;
        }
    }
    return false;
}

/* Marks each of the user's wrappers that names the place as used. Gives whether any does. */
static bool use_given_wrappers(sc_places *places, const place_facts *facts) {
    bool named = false;
    for (size_t i = 0; i < places->heap->wrapper_count; i++) {
        if (is_named_by(places->heap->texts[places->heap->wrappers[i]], facts)) {
            places->wrapper_used[i] = true;
            named = true;
        }
    }
    return named;
}

static bool is_known_wrapper(const place_facts *facts) {
    return MATCHES(wrapper_modules, facts->module) || MATCHES(wrapper_files, facts->file) ||
           (MATCHES(wrapper_functions, facts->short_function) &&
            !MATCHES(callback_functions, facts->short_function));
}

static uint32_t add_place(sc_places *places, const char *name, const char *site, sc_place place) {
    place.name = sc_format("%.120s", name);
    place.site = sc_copy_text(site);
    SC_APPEND(places->items, places->count) = place;
    return (uint32_t)places->count - 1;
}

static uint32_t find_or_add(sc_places *places, const place_facts *facts) {
    const char *name = facts->function[0] != '\0' ? facts->short_function : facts->address;
    char key[900];
    if (facts->file[0] != '\0' && facts->line != 0) {
        snprintf(key, sizeof key, "%.300s at %.500s:%" PRIu32, name, facts->file, facts->line);
    } else if (facts->function[0] != '\0') {
        snprintf(key, sizeof key, "%.300s (%s)", name, facts->address);
    } else {
        snprintf(key, sizeof key, "%s", name);
    }
    /* After the site's NUL, the full name's hash keeps a template's instances apart. */
    uint64_t hash = sc_text_hash(sc_text_of(facts->function), 0);
    sc_text text = {key, strlen(key) + 1 + sizeof hash};
    memcpy(key + text.length - sizeof hash, &hash, sizeof hash);

    uint32_t place;
    if (!sc_name_table_find(&places->indexes, text, &place)) {
        const sc_text site = sc_text_of(key);
        const bool is_given_wrapper = use_given_wrappers(places, facts);
        sc_place made = {.module = facts->module,
                         .file = facts->file,
                         .line = facts->line,
                         .first_alike = (uint32_t)places->count,
                         .has_function = facts->function[0] != '\0',
                         .is_system = facts->is_system,
                         .is_wrapper = is_given_wrapper || is_known_wrapper(facts)};
        if (!sc_name_table_find(&places->indexes, site, &made.first_alike)) {
            sc_name_table_add(&places->indexes, site, made.first_alike);
        }
        place = add_place(places, name, key, made);
        places->text_bytes += text.length;
        places->is_full = places->text_bytes > MAX_TEXT_BYTES;
        sc_name_table_add(&places->indexes, text, place);
    }
    return place;
}

static uint32_t describe(sc_places *places, const sc_heap_location *location, uint32_t source) {
    const sc_heap *heap = places->heap;
    const char *path = heap->texts[location->module];
    const char *slash = strrchr(path, '/');
    char address[300];
    place_facts facts = {slash != NULL ? slash + 1 : path,      address, "", "", "", 0,
                         places->system_texts[location->module]};
    const char *joint = facts.module[0] == '\0' ? "" : heap->absolute_offsets ? "@" : "+";
    snprintf(address, sizeof address, "%.255s%s0x%" PRIx64, facts.module, joint, location->offset);
    if (location->source_count > 0) {
        const sc_heap_source *known = &heap->sources[location->first_source + source];
        facts.function = heap->texts[known->function];
        facts.file = heap->texts[known->file];
        facts.line = known->line;
    }
    char *short_function = sc_short_function_name(facts.function);
    facts.short_function = short_function;
    uint32_t place = find_or_add(places, &facts);
    free(short_function);
    return place;
}

uint32_t sc_place_at(sc_places *places, uint32_t location, uint32_t source) {
    const sc_heap_location *at = &places->heap->locations[location];
    uint32_t *known = &places->known[at->source_count == 0 ? location
                                                           : places->heap->location_count +
                                                                 at->first_source + source];
    if (*known == SC_PLACE_UNKNOWN && !places->is_full) {
        *known = describe(places, at, source);
    }
    return *known;
}

uint32_t sc_place_renamed(sc_places *places, uint32_t place, const char *name, const char *site) {
    const sc_text text = sc_text_of(site);
    uint32_t renamed = SC_PLACE_UNKNOWN;
    if (!sc_name_table_find(&places->indexes, text, &renamed) && !places->is_full) {
        sc_place copy = places->items[place];
        copy.first_alike = (uint32_t)places->count;
        renamed = add_place(places, name, site, copy);
        places->text_bytes += text.length;
        places->is_full = places->text_bytes > MAX_TEXT_BYTES;
        sc_name_table_add(&places->indexes, text, renamed);
    }
    return renamed;
}

static bool is_system_module(const char *path, const sc_load_options *options) {
    const char *slash = strrchr(path, '/');
    return slash != NULL && sc_module_owner_of(path) == SC_MODULE_SYSTEM &&
           !matches(options->own_modules, options->own_module_count, path) &&
           !matches(options->own_modules, options->own_module_count, slash + 1);
}

void sc_places_init(sc_places *places, const sc_heap *heap, const sc_load_options *options) {
    *places = (sc_places){.heap = heap};
    places->known = sc_alloc(heap->location_count + heap->source_count, sizeof *places->known);
    places->system_texts = sc_alloc(heap->text_count, sizeof *places->system_texts);
    for (size_t i = 0; i < heap->text_count; i++) {
        places->system_texts[i] = is_system_module(heap->texts[i], options);
    }
    add_place(places, "other sites", "rare sites, and allocations without a stack",
              (sc_place){.module = "", .file = ""});
}

void sc_places_free(sc_places *places) {
    for (size_t i = 0; i < places->count; i++) {
        free(places->items[i].name);
        free(places->items[i].site);
    }
    free(places->items);
    free(places->known);
    free(places->system_texts);
    sc_name_table_free(&places->indexes);
}
