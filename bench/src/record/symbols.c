#include "record/symbols.h"

#include "record/debug_info.h"
#include "record/elf_file.h"
#include "record/symbol_table.h"

#include <scenarios/base.h>
#include <scenarios/function_name.h>
#include <scenarios/module_owner.h>

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Up to this size a file's DWARF is read at once, before a reload can overwrite it. More would
     * keep the game waiting for the collector. */
    MOST_EARLY_BYTES = 128 << 20
};

typedef struct pb_module_symbols {
    bool opened;
    bool is_users_build; /* only such a module gets advice on how to build it */
    pb_name_gap gap;
    pb_elf_file file; /* the module, or else its separate debug file */
    pb_symbol_table table;
    pb_debug_info *debug_info;
} module_symbols;

/* Their frames are walked past, and unpacking their debug files takes longer than a short run. */
static bool is_runtime(const char *path) {
    return strstr(path, "/libc.so") || strstr(path, "/ld-linux") || strstr(path, "/libstdc++.so");
}

/* A game in a container has a root of its own. */
static bool open_mapped_file(pb_elf_file *file, sc_code_file mapped) {
    char *contained = sc_format("/proc/%" PRIu32 "/root%s", mapped.pid, mapped.path);
    const char *paths[] = {mapped.path, contained};
    for (size_t i = 0; i < SC_COUNT(paths) && file->elf == NULL; i++) {
        if (pb_elf_open(file, paths[i]) && file->stamp != mapped.stamp) {
            pb_elf_close(file);
        }
    }
    free(contained);
    return file->elf != NULL;
}

/* The program that starts .NET has the game's name, but keeps that of its debug file. */
static bool is_dotnet_host(const char *debug_file) {
    return strcmp(debug_file, "dotnet.dbg") == 0 || strcmp(debug_file, "apphost.dbg") == 0 ||
           strcmp(debug_file, "singlefilehost.dbg") == 0;
}

static pb_name_gap open_module(module_symbols *module, sc_code_file mapped) {
    pb_elf_file *file = &module->file;
    if (!open_mapped_file(file, mapped)) {
        return mapped.path[0] == '/' ? PB_GAP_FILE_GONE : PB_GAP_NONE;
    }
    pb_elf_file debug;
    if (!pb_elf_has_dwarf(file) && pb_elf_open_debug_file(&debug, file, mapped.path)) {
        pb_elf_close(file);
        *file = debug;
    }
    pb_symbol_table_read(&module->table, file->elf);
    if (!pb_elf_unchanged(file)) {
        pb_symbol_table_free(&module->table);
        return PB_GAP_FILE_GONE;
    }
    if (!pb_elf_has_dwarf(file)) {
        const char *link = dwelf_elf_gnu_debuglink(file->elf, &(GElf_Word){0});
        module->is_users_build &= link == NULL || !is_dotnet_host(link);
        return link != NULL ? PB_GAP_NO_DEBUG_FILE : PB_GAP_NO_DWARF;
    }
    if (file->bytes <= MOST_EARLY_BYTES && module->is_users_build) {
        pb_elf_read_dwarf(file);
    }
    return PB_GAP_NONE;
}

static module_symbols *module_of(pb_symbols *symbols, sc_code_location location) {
    while (symbols->module_count <= location.module) {
        SC_APPEND(symbols->modules, symbols->module_count) = (module_symbols){0};
    }
    module_symbols *module = &symbols->modules[location.module];
    if (!module->opened) {
        module->opened = true;
        module->is_users_build = sc_module_owner_of(location.file.path) == SC_MODULE_GAME;
        module->gap =
            sc_is_assembly(location.file.path) ? PB_GAP_NONE : open_module(module, location.file);
    }
    return module;
}

static void describe(sc_recording *recording, uint32_t location, sc_code_source *sources,
                     size_t count) {
    for (size_t i = 0; i < count; i++) {
        sources[i].function = sc_whole_function_name(sources[i].function);
    }
    sc_recording_describe(recording, location, sources, count);
    for (size_t i = 0; i < count; i++) {
        free((char *)sources[i].function);
    }
}

void pb_symbols_add_functions(pb_symbols *symbols, sc_recording *recording) {
    for (; symbols->named_locations < sc_recording_location_count(recording);
         symbols->named_locations++) {
        sc_code_location location = sc_recording_location(recording, symbols->named_locations);
        module_symbols *module = module_of(symbols, location);
        sc_code_source source = {pb_symbol_at(&module->table, location.offset),
                                 pb_symbol_file_at(&module->table, location.offset), 0};
        if (source.function[0] != '\0') {
            describe(recording, symbols->named_locations, &source, 1);
        }
    }
}

static pb_name_gap open_debug_info(module_symbols *module) {
    if (!pb_elf_read_dwarf(&module->file)) {
        return PB_GAP_FILE_CHANGED;
    }
    pb_elf_expand_dwarf(&module->file);
    module->debug_info = pb_debug_info_open(module->file.elf);
    return module->debug_info != NULL ? PB_GAP_NONE : PB_GAP_BAD_DWARF;
}

static void add_line(pb_symbols *symbols, sc_recording *recording, uint32_t index,
                     pb_name_gaps *gaps) {
    sc_code_location location = sc_recording_location(recording, index);
    const char *path = location.file.path;
    if (path[0] != '/' || is_runtime(path) || sc_is_assembly(path)) {
        return;
    }
    module_symbols *module = module_of(symbols, location);
    const char *symbol = pb_symbol_at(&module->table, location.offset);
    if (module->gap == PB_GAP_NONE && module->debug_info == NULL) {
        module->gap = open_debug_info(module);
    }
    pb_name_gap gap = module->gap;
    if (module->is_users_build && pb_symbol_is_folded(&module->table, location.offset)) {
        char *function = sc_whole_function_name(symbol);
        pb_name_gaps_add(gaps, PB_GAP_FOLDED, function);
        free(function);
    } else if (module->debug_info != NULL) {
        sc_code_source sources[PB_MAX_INLINED];
        size_t count =
            pb_debug_info_sources(module->debug_info, location.offset, symbol, sources, &gap);
        if (count > 0) {
            describe(recording, index, sources, count);
        }
    }
    if (gap == PB_GAP_FILE_GONE || module->is_users_build) {
        pb_name_gaps_add(gaps, gap, strrchr(path, '/') + 1);
    }
}

void pb_symbols_add_lines(pb_symbols *symbols, sc_recording *recording) {
    pb_name_gaps gaps = {0};
    for (uint32_t i = 0; i < sc_recording_location_count(recording); i++) {
        add_line(symbols, recording, i, &gaps);
    }
    pb_name_gaps_note(&gaps, recording);
}

void pb_symbols_free(pb_symbols *symbols) {
    for (size_t i = 0; i < symbols->module_count; i++) {
        pb_debug_info_close(symbols->modules[i].debug_info);
        pb_symbol_table_free(&symbols->modules[i].table);
        pb_elf_close(&symbols->modules[i].file);
    }
    free(symbols->modules);
    *symbols = (pb_symbols){0};
}
