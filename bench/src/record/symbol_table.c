#include "record/symbol_table.h"

#include <scenarios/base.h>
#include <scenarios/function_name.h>

#include <stdlib.h>
#include <string.h>

enum {
    INDEX_BITS = 32
};

static int give_elf(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                    char **path, Elf **elf) {
    (void)module, (void)name, (void)base, (void)path;
    *elf = elf_begin(-1, ELF_C_READ, *user_data); /* one more reference */
    return -1;
}

static int no_debug_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                         const char *path, const char *link, GElf_Word crc, char **found) {
    (void)module, (void)user_data, (void)name, (void)base, (void)path, (void)link, (void)crc,
        (void)found;
    return -1;
}

static const char *name_of(const pb_symbol_table *table, uint64_t index, GElf_Sym *symbol) {
    GElf_Addr start;
    const char *name = dwfl_module_getsym_info(table->module, (int)(uint32_t)index, symbol, &start,
                                               NULL, NULL, NULL);
    return name != NULL ? name : "";
}

/* libdwfl also finds the compressed table that some distributions leave in stripped files. */
void pb_symbol_table_read(pb_symbol_table *table, Elf *elf) {
    static const Dwfl_Callbacks callbacks = {.find_elf = give_elf, .find_debuginfo = no_debug_file};
    *table = (pb_symbol_table){.session = dwfl_begin(&callbacks)};
    if (table->session == NULL) {
        return;
    }
    table->module = dwfl_report_module(table->session, "module", 0, UINT64_MAX);
    if (table->module == NULL) {
        return;
    }
    dwfl_report_end(table->session, NULL, NULL);
    void **user_data;
    dwfl_module_info(table->module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
    *user_data = elf;
    uint64_t file = 0; /* each file's local symbols follow it */
    for (int i = 1, count = dwfl_module_getsymtab(table->module); i < count; i++) {
        GElf_Sym symbol = {0};
        const uint64_t index = (uint64_t)i;
        const bool has_name = name_of(table, index, &symbol)[0] != '\0';
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            file = index;
        } else if (has_name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
            const bool is_static = GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
                                   GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
            pb_address_ranges_add(&table->functions,
                                  (pb_address_range){symbol.st_value,
                                                     symbol.st_value + symbol.st_size,
                                                     (is_static ? file << INDEX_BITS : 0) | index});
        }
    }
}

void pb_symbol_table_free(pb_symbol_table *table) {
    free(table->functions.items);
    dwfl_end(table->session);
    *table = (pb_symbol_table){0};
}

const char *pb_symbol_at(pb_symbol_table *table, uint64_t address) {
    const pb_address_range *function = pb_address_ranges_find(&table->functions, address);
    return function != NULL ? name_of(table, function->owner, &(GElf_Sym){0}) : "";
}

const char *pb_symbol_file_at(pb_symbol_table *table, uint64_t address) {
    const pb_address_range *function = pb_address_ranges_find(&table->functions, address);
    const uint64_t file = function != NULL ? function->owner >> INDEX_BITS : 0;
    return file != 0 ? name_of(table, file, &(GElf_Sym){0}) : "";
}

/* The same for the instances of a template or a generic function, which share their lines too. */
static char *source_name(const pb_symbol_table *table, const pb_address_range *function) {
    char *whole = sc_whole_function_name(name_of(table, function->owner, &(GElf_Sym){0}));
    const bool is_plain_cpp = strchr(whole, '(') != NULL && strchr(whole, '<') == NULL;
    char *name =
        sc_short_function_name(whole, is_plain_cpp ? SC_KEEP_PARAMETERS | SC_KEEP_NUMBERS : 0);
    free(whole);
    return name;
}

bool pb_symbol_is_folded(pb_symbol_table *table, uint64_t address) {
    const pb_address_range *last = pb_address_ranges_find(&table->functions, address);
    bool folded = false;
    for (const pb_address_range *other = last;
         last != NULL && !folded && other > table->functions.items &&
         other[-1].start == last->start;
         other--) {
        char *names[] = {source_name(table, last), source_name(table, other - 1)};
        folded = strcmp(names[0], names[1]) != 0;
        free(names[0]);
        free(names[1]);
    }
    return folded;
}
