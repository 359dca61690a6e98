#include "record/debug_info.h"

#include "record/address_ranges.h"
#include "system/memory.h"

#include <dwarf.h>
#include <stdlib.h>

enum {
    MAX_NESTING = 100
};

typedef struct unit {
    Dwarf_Die die;
    bool indexed;
    pb_address_ranges functions; /* owned by their entries' offsets */
} unit;

struct pb_debug_info {
    Dwarf *dwarf;
    Dwarf_Addr bias;
    unit *units;
    size_t unit_count;
    pb_address_ranges unit_ranges;
};

static void add_ranges(pb_address_ranges *ranges, Dwarf_Die *die, uint64_t owner) {
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        pb_address_ranges_add(ranges, (pb_address_range){start, end, owner});
    }
}

pb_debug_info *pb_debug_info_open(Dwfl_Module *module) {
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    if (dwarf == NULL) {
        return NULL;
    }
    pb_debug_info *info = pb_alloc(1, sizeof *info);
    *info = (pb_debug_info){.dwarf = dwarf, .bias = bias};
    for (Dwarf_Die *die = NULL; (die = dwfl_module_nextcu(module, die, &bias)) != NULL;) {
        info->units = pb_resize(info->units, info->unit_count + 1, sizeof *info->units);
        info->units[info->unit_count] = (unit){.die = *die};
        add_ranges(&info->unit_ranges, die, info->unit_count++);
    }
    return info;
}

void pb_debug_info_close(pb_debug_info *info) {
    if (info != NULL) {
        for (size_t i = 0; i < info->unit_count; i++) {
            free(info->units[i].functions.items);
        }
        free(info->units);
        free(info->unit_ranges.items);
        free(info);
    }
}

/* Functions can be defined inside namespaces, classes and other functions. */
static void index_functions(pb_address_ranges *functions, Dwarf_Die *parent, unsigned nesting) {
    Dwarf_Die die;
    int missing = nesting < MAX_NESTING ? dwarf_child(parent, &die) : 1;
    for (; missing == 0; missing = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) == DW_TAG_subprogram) {
            add_ranges(functions, &die, dwarf_dieoffset(&die));
        }
        index_functions(functions, &die, nesting + 1);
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

/* A linkage name has the class and namespace that a plain name lacks. */
static const char *function_name(Dwarf_Die *die, const char *symbol) {
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    if (name == NULL && symbol[0] == '\0') {
        name = dwarf_diename(die);
    }
    return name != NULL ? name : symbol;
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

size_t pb_debug_info_sources(pb_debug_info *info, uint64_t address, const char *symbol,
                             sc_code_source sources[PB_MAX_INLINED]) {
    address -= info->bias;
    const pb_address_range *range = pb_address_ranges_find(&info->unit_ranges, address);
    if (range == NULL) {
        return 0;
    }
    unit *holder = &info->units[range->owner];
    Dwarf_Line *row = dwarf_getsrc_die(&holder->die, address);
    const char *file = row != NULL ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line;
    if (file == NULL || dwarf_lineno(row, &line) != 0) {
        return 0;
    }
    sources[0] = (sc_code_source){symbol, file, (uint32_t)line};

    if (!holder->indexed) {
        index_functions(&holder->functions, &holder->die, 0);
        holder->indexed = true;
    }
    Dwarf_Die chain[PB_MAX_INLINED];
    range = pb_address_ranges_find(&holder->functions, address);
    if (range == NULL || dwarf_offdie(info->dwarf, range->owner, &chain[0]) == NULL) {
        return 1;
    }
    size_t count = follow_inlined(chain, 1, address);
    for (size_t i = 0; i < count; i++) {
        Dwarf_Die *function = &chain[count - 1 - i];
        if (i > 0) {
            sources[i] = call_of(&holder->die, function + 1);
        }
        sources[i].function = function_name(function, function == chain ? symbol : "");
    }
    return count;
}
