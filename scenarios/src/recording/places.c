#include "recording/places.h"

#include <scenarios/function_name.h>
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
    "libc.so*",           "libc-*.so",    "ld-linux*",    "libstdc++.so*",          "libc++*.so*",
    "libheaptrack*",      "libjemalloc*", "libmimalloc*", "libpoolbench_recorder*", "libtcmalloc*",
    "libgamepool_malloc*"};
static const char *const wrapper_files[] = {"*/include/c++/*", "/rustc/*/library/*",
                                            "library/std/src/*", "*/lib/zig/std/*"};
static const char *const wrapper_functions[] = {
    "operator new*",     "*::operator new*", "std::*",          "__gnu_cxx::*",
    "poolbench_alloc",   "poolbench_free",   "xmalloc",         "xcalloc",
    "xrealloc",          "xstrdup",          "SDL_malloc*",     "SDL_calloc*",
    "SDL_realloc*",      "SDL_strdup*",      "g_malloc*",       "g_realloc*",
    "g_slice_alloc*",    "g_strdup*",        "luaM_*",          "Memory::*alloc*",
    "FMemory::*",        "ImGui::MemAlloc",  "btAlignedAlloc*", "btAlignedObjectArray*",
    "btAlloc*",          "b3AlignedAlloc*",  "b2Alloc*",        "alloc::*",
    "heap.CAllocator.*", "mem.Allocator.*",  "__rust_*alloc*",  "__rdl_*alloc*",
    "__rustc::*"};
/* These hold the user's own function, inlined. */
static const char *const callback_functions[] = {
    "std::_Function_handler::*", "std::thread::*", "std::*__function::*",
    "*::__rust_begin_short_backtrace", "core::ops::function::*"};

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
    const char *symbol;  /* as the file has it */
    sc_function function;
    const char *file;
    uint32_t line;
    bool is_system;
} place_facts;

static bool is_named_by(const char *pattern, const place_facts *facts) {
    const char *texts[] = {facts->function.brief, facts->function.shown, facts->function.whole,
                           facts->symbol,         facts->file,           facts->module,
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

static bool is_wrapper_function(const sc_function *function) {
    if (MATCHES(callback_functions, function->brief)) {
        return false;
    }
    /* Rust's <Vec<Gun> as Tick>::tick is the game's, whatever its brief name suggests. */
    const bool is_named = function->whole[0] != '<' && MATCHES(wrapper_functions, function->brief);
    return is_named || sc_is_rust_runtime(function->whole);
}

static bool is_known_wrapper(const place_facts *facts) {
    if (sc_is_assembly(facts->module)) {
        return sc_is_dotnet_library(facts->module);
    }
    return MATCHES(wrapper_modules, facts->module) || MATCHES(wrapper_files, facts->file) ||
           is_wrapper_function(&facts->function);
}

static uint32_t add_place(sc_places *places, const char *name, const char *site, sc_place place) {
    place.name = sc_copy_text(name);
    place.brief = place.name;
    place.site = sc_copy_text(site);
    SC_APPEND(places->items, places->count) = place;
    return (uint32_t)places->count - 1;
}

static uint32_t find_or_add(sc_places *places, const place_facts *facts) {
    const bool has_function = facts->function.whole[0] != '\0';
    const char *name = has_function ? facts->function.shown : facts->address;
    char key[900];
    if (facts->file[0] != '\0' && facts->line != 0) {
        snprintf(key, sizeof key, "%.300s at %.500s:%" PRIu32, name, facts->file, facts->line);
    } else if (has_function) {
        snprintf(key, sizeof key, "%.300s (%s)", name, facts->address);
    } else {
        snprintf(key, sizeof key, "%s", name);
    }
    const sc_text text = sc_text_of(key);
    uint32_t place;
    if (!sc_name_table_find(&places->indexes, text, &place)) {
        const bool is_given_wrapper = use_given_wrappers(places, facts);
        sc_place made = {.function = facts->function.whole,
                         .module = facts->module,
                         .file = facts->file,
                         .line = facts->line,
                         .has_function = has_function,
                         .is_system = facts->is_system,
                         .is_wrapper = is_given_wrapper || is_known_wrapper(facts)};
        place = add_place(places, name, key, made);
        if (has_function) {
            places->items[place].brief = facts->function.brief;
        }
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
    place_facts facts = {.module = slash != NULL ? slash + 1 : path,
                         .address = address,
                         .symbol = "",
                         .function = {"", "", "", false},
                         .file = "",
                         .is_system = places->system_texts[location->module]};
    const char *joint = facts.module[0] == '\0' ? "" : heap->absolute_offsets ? "@" : "+";
    snprintf(address, sizeof address, "%.255s%s0x%" PRIx64, facts.module, joint, location->offset);
    if (facts.module[0] == '\0' && places->has_managed_code) {
        /* Its addresses have no names, and differ from run to run. */
        snprintf(address, sizeof address, "managed code");
    }
    if (location->source_count > 0) {
        const sc_heap_source *known = &heap->sources[location->first_source + source];
        facts.symbol = heap->texts[known->function];
        facts.function = places->functions.items[known->function];
        facts.file = heap->texts[known->file];
        facts.line = known->line;
    }
    return find_or_add(places, &facts);
}

bool sc_is_known_call(const sc_heap *heap, uint32_t stack) {
    if (stack == SC_HEAP_NONE) {
        return false;
    }
    const sc_heap_location *at = &heap->locations[heap->stacks[stack].location];
    return at->offset != 0 || at->source_count > 0 || heap->texts[at->module][0] != '\0';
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
        renamed = add_place(places, name, site, places->items[place]);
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
    places->functions = sc_function_table_of(heap, options->detail.lacks_rust_hashes);
    places->depth = options->detail.depth > 0 ? options->detail.depth : UINT32_MAX;
    places->known = sc_alloc(heap->location_count + heap->source_count, sizeof *places->known);
    places->system_texts = sc_alloc(heap->text_count, sizeof *places->system_texts);
    for (size_t i = 0; i < heap->text_count; i++) {
        places->system_texts[i] = is_system_module(heap->texts[i], options);
    }
    for (size_t i = 0; i < heap->named_heap_count; i++) {
        places->has_managed_code |= heap->named_heaps[i].kind == SC_HEAP_COLLECTED;
    }
    add_place(places, "other sites", "rare sites, and allocations without a stack",
              (sc_place){.function = "", .module = "", .file = ""});
}

void sc_places_free(sc_places *places) {
    for (size_t i = 0; i < places->count; i++) {
        free(places->items[i].name);
        free(places->items[i].site);
    }
    free(places->items);
    sc_function_table_free(&places->functions);
    free(places->known);
    free(places->system_texts);
    sc_name_table_free(&places->indexes);
}
