#include "record/debug_info.h"

#include "record/address_ranges.h"
#include "record/qualified_name.h"

#include <scenarios/base.h>

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 100
};

typedef struct unit {
    Dwarf_Die die;  /* has the lines */
    Dwarf_Die body; /* has the functions: the same, or the split unit in a .dwo file */
    bool indexed, has_body;
    pb_address_ranges functions; /* owned by their entries' offsets */
    Dwarf_Addr dropped_end;      /* of the code that the linker dropped, and left at address 0 */
} unit;

struct pb_debug_info {
    Dwarf *dwarf;
    unit *units;
    size_t unit_count;
    pb_address_ranges unit_ranges;
    pb_scopes scopes;
    char *made_names[PB_MAX_INLINED]; /* for the last address, by depth */
};

static void add_ranges(unit *holder, pb_address_ranges *ranges, Dwarf_Die *die, uint64_t owner) {
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        pb_address_ranges_add(ranges, (pb_address_range){start, end, owner});
        if (start == 0 && end > holder->dropped_end) {
            holder->dropped_end = end;
        }
    }
}

pb_debug_info *pb_debug_info_open(Elf *elf) {
    pb_debug_info *info = sc_alloc(1, sizeof *info);
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_Die die;
    for (Dwarf_CU *at = NULL; dwarf_get_units(info->dwarf, at, &at, NULL, NULL, &die, NULL) == 0;) {
        size_t index = info->unit_count;
        SC_APPEND(info->units, info->unit_count) = (unit){.die = die};
        add_ranges(&info->units[index], &info->unit_ranges, &die, index);
    }
    if (info->unit_ranges.count == 0) {
        pb_debug_info_close(info);
        return NULL;
    }
    return info;
}

void pb_debug_info_close(pb_debug_info *info) {
    if (info != NULL) {
        for (size_t i = 0; i < info->unit_count; i++) {
            free(info->units[i].functions.items);
        }
        for (size_t i = 0; i < PB_MAX_INLINED; i++) {
            free(info->made_names[i]);
        }
        pb_scopes_free(&info->scopes);
        free(info->units);
        free(info->unit_ranges.items);
        dwarf_end(info->dwarf);
        free(info);
    }
}

/* Functions can be defined inside namespaces, classes and other functions. */
static void index_functions(unit *holder, Dwarf_Die *parent, unsigned nesting) {
    Dwarf_Die die;
    int missing = nesting < MAX_NESTING ? dwarf_child(parent, &die) : 1;
    for (; missing == 0; missing = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) == DW_TAG_subprogram) {
            add_ranges(holder, &holder->functions, &die, dwarf_dieoffset(&die));
        }
        index_functions(holder, &die, nesting + 1);
    }
}

static void index_unit(unit *holder) {
    uint8_t kind = DW_UT_compile;
    Dwarf_Die split = {0};
    dwarf_cu_info(holder->die.cu, NULL, &kind, NULL, &split, NULL, NULL, NULL);
    holder->indexed = true;
    holder->body = kind == DW_UT_skeleton ? split : holder->die;
    holder->has_body = holder->body.cu != NULL;
    if (holder->has_body) {
        index_functions(holder, &holder->body, 0);
    }
}

/* Appends the inlined calls below the last of `chain` that hold the address. */
static size_t follow_inlined(Dwarf_Die *chain, size_t count, Dwarf_Addr address) {
    Dwarf_Die die;
    int missing = dwarf_child(&chain[count - 1], &die);
    while (missing == 0 && count < PB_MAX_INLINED) {
        if (dwarf_haspc(&die, address) != 1) {
            missing = dwarf_siblingof(&die, &die);
            continue;
        }
        Dwarf_Die scope = die;
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            chain[count++] = scope;
        }
        missing = dwarf_child(&scope, &die);
    }
    return count;
}

/* A function has one name whether it is inlined or not, so its symbol is the last resort. A C
 * symbol that only adds a suffix, as link-time optimisation does, says nothing more. */
static const char *function_name(pb_debug_info *info, Dwarf_Die *chain, size_t depth,
                                 const char *symbol) {
    Dwarf_Die *die = &chain[depth];
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    if (name != NULL) {
        return name;
    }
    free(info->made_names[depth]);
    info->made_names[depth] = pb_qualified_name(&info->scopes, die);
    if (info->made_names[depth] != NULL) {
        return info->made_names[depth];
    }
    name = dwarf_diename(die);
    if (name == NULL) {
        return symbol;
    }
    const bool adds_suffix =
        strncmp(symbol, name, strlen(name)) == 0 && symbol[strlen(name)] == '.';
    return symbol[0] == '\0' || adds_suffix ? name : symbol;
}

static sc_code_source call_of(Dwarf_Die *unit_die, Dwarf_Die *inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file;
    Dwarf_Word line = 0;
    Dwarf_Files *files;
    const char *path = NULL;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_getsrcfiles(unit_die, &files, NULL) == 0) {
        path = dwarf_filesrc(files, file, NULL, NULL);
    }
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line);
    return (sc_code_source){.file = path != NULL ? path : "", .line = (uint32_t)line};
}

static sc_code_source line_at(unit *holder, Dwarf_Addr address) {
    Dwarf_Line *row = dwarf_getsrc_die(&holder->die, address);
    const char *file = row != NULL ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line;
    return file != NULL && dwarf_lineno(row, &line) == 0
               ? (sc_code_source){.file = file, .line = (uint32_t)line}
               : (sc_code_source){.file = ""};
}

size_t pb_debug_info_sources(pb_debug_info *info, uint64_t address, const char *symbol,
                             sc_code_source sources[PB_MAX_INLINED], pb_name_gap *gap) {
    const pb_address_range *range = pb_address_ranges_find(&info->unit_ranges, address);
    if (range == NULL) {
        /* Toolchains add _start and the like, and rustc adds main. */
        bool added = strcmp(symbol, "main") == 0 ||
                     (symbol[0] == '_' && symbol[1] != 'Z' && symbol[1] != 'R');
        *gap = added || symbol[0] == '\0' ? PB_GAP_NONE : PB_GAP_PARTLY_NO_DWARF;
        return 0;
    }
    unit *holder = &info->units[range->owner];
    if (!holder->indexed) {
        index_unit(holder);
    }
    /* The line alone would mislead: it may be in a function that was inlined into `symbol`. */
    if (!holder->has_body) {
        *gap = PB_GAP_NO_DWO;
        return 0;
    }
    if (address < holder->dropped_end) {
        *gap = PB_GAP_DROPPED_CODE;
        return 0;
    }
    sc_code_source source = line_at(holder, address);
    Dwarf_Die chain[PB_MAX_INLINED];
    range = pb_address_ranges_find(&holder->functions, address);
    size_t count = 0;
    if (range != NULL &&
        dwarf_offdie(dwarf_cu_getdwarf(holder->body.cu), range->owner, &chain[0]) != NULL) {
        for (size_t depth = follow_inlined(chain, 1, address); --depth > 0;) {
            source.function = function_name(info, chain, depth, "");
            sources[count] = source;
            count += source.function[0] != '\0'; /* a nameless one counts as its caller's line */
            source = call_of(&holder->die, &chain[depth]);
        }
        symbol = function_name(info, chain, 0, symbol);
    }
    source.function = symbol;
    sources[count] = source;
    return count + 1;
}
