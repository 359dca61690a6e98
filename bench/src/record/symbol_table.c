#include "record/symbol_table.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

/* From the C++ runtime, whose header is not C, and from libiberty, whose header has no fixed
 * place. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);
char *rust_demangle(const char *mangled, int options);

enum {
    MAX_NAME_BYTES = 4096 /* templates can expand to megabytes */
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
    const char *name =
        dwfl_module_getsym_info(table->module, (int)index, symbol, &start, NULL, NULL, NULL);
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
    for (int i = 1, count = dwfl_module_getsymtab(table->module); i < count; i++) {
        GElf_Sym symbol;
        if (name_of(table, (uint64_t)i, &symbol)[0] != '\0' &&
            GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
            pb_address_ranges_add(
                &table->functions,
                (pb_address_range){symbol.st_value, symbol.st_value + symbol.st_size, (uint64_t)i});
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

/* Up to any template arguments or compiler's suffix: those instances share their lines too. */
static char *source_name(const pb_symbol_table *table, const pb_address_range *function) {
    char *name = pb_demangle(name_of(table, function->owner, &(GElf_Sym){0}));
    char *suffix = strstr(name, " [clone");
    if (suffix != NULL) {
        *suffix = '\0';
    }
    char *rest = name + (name[0] == '<'); /* Rust's <Type>::method */
    rest[strcspn(rest, "<.@")] = '\0';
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

char *pb_demangle(const char *symbol) {
    char *mangled = sc_format("%.*s", (int)strcspn(symbol, "@"), symbol);
    char *name = rust_demangle(mangled, 0); /* first, since Rust's older form is valid C++ too */
    if (name == NULL && strncmp(mangled, "_Z", 2) == 0) {
        name = __cxa_demangle(mangled, NULL, NULL, NULL);
    }
    free(mangled);
    name = name != NULL ? name : sc_copy_text(symbol);
    name[strnlen(name, MAX_NAME_BYTES)] = '\0';
    return name;
}
