#include "record/symbols.h"

#include "record/address_ranges.h"
#include "record/debug_info.h"
#include "system/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* From the C++ runtime, whose header is not C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

typedef struct pb_module_symbols {
    bool opened;
    Dwfl *session;
    Dwfl_Module *module;         /* NULL if the file cannot be read */
    pb_address_ranges functions; /* owned by their indexes in the symbol table */
    bool debug_info_opened;
    pb_debug_info *debug_info;
} module_symbols;

static void open_module(module_symbols *symbols, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    /* With this set, libdw would send the game's build ids to a server. The game has its copy. */
    unsetenv("DEBUGINFOD_URLS");
    symbols->opened = true;
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        (symbols->session = dwfl_begin(&callbacks)) == NULL) {
        return;
    }
    symbols->module = dwfl_report_elf(symbols->session, path, path, -1, 0, true);
    dwfl_report_end(symbols->session, NULL, NULL);
    int count = symbols->module != NULL ? dwfl_module_getsymtab(symbols->module) : 0;
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        if (dwfl_module_getsym_info(symbols->module, i, &symbol, &start, NULL, NULL, NULL) &&
            GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
            pb_address_ranges_add(&symbols->functions,
                                  (pb_address_range){start, start + symbol.st_size, (uint64_t)i});
        }
    }
}

static module_symbols *module_of(pb_symbols *symbols, sc_code_location location) {
    for (; symbols->module_count <= location.module; symbols->module_count++) {
        symbols->modules =
            pb_resize(symbols->modules, symbols->module_count + 1, sizeof *symbols->modules);
        symbols->modules[symbols->module_count] = (module_symbols){0};
    }
    module_symbols *module = &symbols->modules[location.module];
    if (!module->opened) {
        open_module(module, location.file.path);
    }
    return module;
}

static const char *symbol_at(module_symbols *module, uint64_t offset) {
    const pb_address_range *function = pb_address_ranges_find(&module->functions, offset);
    GElf_Sym symbol;
    GElf_Addr start;
    const char *name = function == NULL
                           ? NULL
                           : dwfl_module_getsym_info(module->module, (int)function->owner, &symbol,
                                                     &start, NULL, NULL, NULL);
    return name != NULL ? name : "";
}

static void describe(sc_recording *recording, uint32_t location, sc_code_source *sources,
                     size_t count) {
    enum {
        MAX_NAME_BYTES = 4096 /* templates can expand to megabytes */
    };
    char *demangled[PB_MAX_INLINED] = {0};
    for (size_t i = 0; i < count; i++) {
        if (strncmp(sources[i].function, "_Z", 2) == 0) {
            char *mangled =
                pb_format("%.*s", (int)strcspn(sources[i].function, "@"), sources[i].function);
            demangled[i] = __cxa_demangle(mangled, NULL, NULL, NULL);
            free(mangled);
        }
        if (demangled[i] != NULL) {
            demangled[i][strnlen(demangled[i], MAX_NAME_BYTES)] = '\0';
            sources[i].function = demangled[i];
        }
    }
    sc_recording_describe(recording, location, sources, count);
    for (size_t i = 0; i < count; i++) {
        free(demangled[i]);
    }
}

void pb_symbols_add_functions(pb_symbols *symbols, sc_recording *recording) {
    for (; symbols->named_locations < sc_recording_location_count(recording);
         symbols->named_locations++) {
        sc_code_location location = sc_recording_location(recording, symbols->named_locations);
        sc_code_source source = {symbol_at(module_of(symbols, location), location.offset), "", 0};
        if (source.function[0] != '\0') {
            describe(recording, symbols->named_locations, &source, 1);
        }
    }
}

/* Their frames are walked past, and unpacking their debug files takes longer than a short run. */
static bool is_runtime(const char *path) {
    return strstr(path, "/libc.so") || strstr(path, "/ld-linux") || strstr(path, "/libstdc++.so");
}

void pb_symbols_add_lines(pb_symbols *symbols, sc_recording *recording) {
    for (uint32_t i = 0; i < sc_recording_location_count(recording); i++) {
        sc_code_location location = sc_recording_location(recording, i);
        module_symbols *module = module_of(symbols, location);
        if (!module->debug_info_opened && module->module && !is_runtime(location.file.path)) {
            module->debug_info = pb_debug_info_open(module->module);
        }
        module->debug_info_opened = true;
        if (module->debug_info != NULL) {
            sc_code_source sources[PB_MAX_INLINED];
            size_t count = pb_debug_info_sources(module->debug_info, location.offset,
                                                 symbol_at(module, location.offset), sources);
            if (count > 0) {
                describe(recording, i, sources, count);
            }
        }
    }
}

void pb_symbols_free(pb_symbols *symbols) {
    for (size_t i = 0; i < symbols->module_count; i++) {
        pb_debug_info_close(symbols->modules[i].debug_info);
        free(symbols->modules[i].functions.items);
        dwfl_end(symbols->modules[i].session);
    }
    free(symbols->modules);
    *symbols = (pb_symbols){0};
}
