#include "record/qualified_name.h"

#include "analysis/order.h"

#include <scenarios/base.h>
#include <scenarios/function_name.h>

#include <dwarf.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 100,
    MAX_STEPS = 200 /* for one name, since damaged entries can refer to each other */
};

/* An entry cannot be asked for its parent, so they are listed. */
typedef struct scope {
    Dwarf_Off offset;
    Dwarf_Off parent;  /* 0 at the top of the unit */
    uint64_t position; /* in the source, of a class without a name; otherwise 0 */
} scope;

typedef struct unit_scopes {
    Dwarf_CU *unit;
    scope *items; /* in order of offset */
    size_t count;
    bool has_types;
} unit_scopes;

typedef struct naming {
    pb_scopes *scopes;
    sc_string text;
    unsigned steps;
} naming;

static bool is_class(int tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static uint64_t position_of(Dwarf_Die *die) {
    int line = 0;
    int column = 0;
    dwarf_decl_line(die, &line);
    dwarf_decl_column(die, &column);
    return ((uint64_t)(uint32_t)line << 32 | (uint32_t)column) + 1;
}

static void list_scopes(unit_scopes *unit, Dwarf_Die *holder, Dwarf_Off parent, unsigned nesting) {
    Dwarf_Die die;
    int missing = nesting < MAX_NESTING ? dwarf_child(holder, &die) : 1;
    for (; missing == 0; missing = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        unit->has_types |= is_class(tag) || tag == DW_TAG_base_type;
        if (tag == DW_TAG_lexical_block) {
            list_scopes(unit, &die, parent, nesting + 1);
        } else if (is_class(tag) || tag == DW_TAG_namespace || tag == DW_TAG_subprogram) {
            const bool is_unnamed = is_class(tag) && dwarf_diename(&die) == NULL;
            const scope found = {dwarf_dieoffset(&die), parent, is_unnamed ? position_of(&die) : 0};
            SC_APPEND(unit->items, unit->count) = found;
            list_scopes(unit, &die, found.offset, nesting + 1);
        }
    }
}

static int by_unit(const void *left, const void *right) {
    return pb_rising((uintptr_t)((const unit_scopes *)left)->unit,
                     (uintptr_t)((const unit_scopes *)right)->unit);
}

static const unit_scopes *scopes_around(pb_scopes *scopes, Dwarf_Die *die) {
    void *known = tfind(&(unit_scopes){.unit = die->cu}, &scopes->units, by_unit);
    if (known != NULL) {
        return *(unit_scopes **)known;
    }
    unit_scopes *unit = sc_alloc(1, sizeof *unit);
    unit->unit = die->cu;
    Dwarf_Die top;
    if (dwarf_diecu(die, &top, NULL, NULL) != NULL) {
        list_scopes(unit, &top, 0, 0);
    }
    sc_required(tsearch(unit, &scopes->units, by_unit));
    return unit;
}

static void free_unit(void *unit) {
    free(((unit_scopes *)unit)->items);
    free(unit);
}

void pb_scopes_free(pb_scopes *scopes) {
    tdestroy(scopes->units, free_unit);
    scopes->units = NULL;
}

static int by_offset(const void *left, const void *right) {
    return pb_rising(((const scope *)left)->offset, ((const scope *)right)->offset);
}

static scope find_scope(const unit_scopes *unit, Dwarf_Die *die) {
    const scope wanted = {.offset = dwarf_dieoffset(die)};
    const scope *found = unit->count > 0
                             ? bsearch(&wanted, unit->items, unit->count, sizeof wanted, by_offset)
                             : NULL;
    return found != NULL ? *found : wanted;
}

/* From 1, in the order of the source. */
static unsigned number_among_unnamed(const unit_scopes *unit, scope unnamed) {
    unsigned number = 1;
    for (const scope *other = unit->items; other < unit->items + unit->count; other++) {
        const int order = pb_then(pb_rising(other->position, unnamed.position),
                                  pb_rising(other->offset, unnamed.offset));
        number += other->position != 0 && other->parent == unnamed.parent && order < 0;
    }
    return number;
}

static bool follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(die, name, &attribute), target) != NULL;
}

/* Only the first declaration stands in its scope. */
static Dwarf_Die declaration_of(Dwarf_Die die) {
    for (unsigned step = 0; step < MAX_NESTING; step++) {
        if (!follow(&die, DW_AT_abstract_origin, &die) &&
            !follow(&die, DW_AT_specification, &die)) {
            break;
        }
    }
    return die;
}

static void add_name(naming *name, Dwarf_Die entry);

static void add_type(naming *name, Dwarf_Die *typed) {
    Dwarf_Die type;
    if (name->steps++ > MAX_STEPS || !follow(typed, DW_AT_type, &type)) {
        sc_append(&name->text, "void");
        return;
    }
    const int tag = dwarf_tag(&type);
    if (is_class(tag) || dwarf_diename(&type) != NULL) {
        add_name(name, type);
        return;
    }
    add_type(name, &type);
    sc_append(&name->text, "%s",
              tag == DW_TAG_pointer_type            ? "*"
              : tag == DW_TAG_reference_type        ? "&"
              : tag == DW_TAG_rvalue_reference_type ? "&&"
              : tag == DW_TAG_const_type            ? " const"
                                                    : "");
}

/* `this` points to a constant in a const method, and may itself be constant in any. */
static bool points_to_constant(Dwarf_Die *parameter) {
    Dwarf_Die type;
    return follow(parameter, DW_AT_type, &type) && dwarf_peel_type(&type, &type) == 0 &&
           follow(&type, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
}

static void add_parameters(naming *name, Dwarf_Die *function) {
    const char *separator = "";
    bool is_const = false;
    Dwarf_Die die;
    sc_append(&name->text, "(");
    for (int missing = dwarf_child(function, &die); missing == 0;
         missing = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) != DW_TAG_formal_parameter) {
            continue;
        }
        if (dwarf_hasattr(&die, DW_AT_artificial)) {
            is_const |= points_to_constant(&die);
        } else {
            sc_append(&name->text, "%s", separator);
            add_type(name, &die);
            separator = ", ";
        }
    }
    sc_append(&name->text, ")%s", is_const ? " const" : "");
}

static bool add_linkage_name(naming *name, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    if (symbol == NULL) {
        return false;
    }
    char *whole = sc_whole_function_name(symbol);
    sc_append(&name->text, "%s", whole);
    free(whole);
    return true;
}

static void add_name(naming *name, Dwarf_Die entry) {
    const bool is_function = dwarf_tag(&entry) == DW_TAG_subprogram;
    if (name->steps++ > MAX_STEPS || (is_function && add_linkage_name(name, &entry))) {
        return;
    }
    Dwarf_Die die = declaration_of(entry);
    const unit_scopes *unit = scopes_around(name->scopes, &die);
    const scope place = find_scope(unit, &die);
    Dwarf_Die parent;
    if (place.parent != 0 && dwarf_offdie(dwarf_cu_getdwarf(die.cu), place.parent, &parent)) {
        add_name(name, parent);
        sc_append(&name->text, "::");
    }
    const char *plain = dwarf_diename(&die);
    if (plain != NULL) {
        sc_append(&name->text, "%s", plain);
    } else if (dwarf_tag(&die) == DW_TAG_namespace) {
        sc_append(&name->text, "(anonymous namespace)");
    } else {
        sc_append(&name->text, "{lambda#%u}", number_among_unnamed(unit, place));
    }
    if (is_function) {
        add_parameters(name, &die);
    }
}

static bool is_cpp(Dwarf_Die *die) {
    Dwarf_Die top;
    const int language = dwarf_diecu(die, &top, NULL, NULL) != NULL ? dwarf_srclang(&top) : -1;
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
           language == DW_LANG_C_plus_plus_14;
}

char *pb_qualified_name(pb_scopes *scopes, Dwarf_Die *function) {
    Dwarf_Die die = declaration_of(*function);
    if (!is_cpp(&die) || dwarf_diename(&die) == NULL) {
        return NULL;
    }
    const unit_scopes *unit = scopes_around(scopes, &die);
    const bool is_global = find_scope(unit, &die).parent == 0;
    if (!unit->has_types || (is_global && dwarf_hasattr(&die, DW_AT_external))) {
        return NULL;
    }
    naming name = {.scopes = scopes};
    add_name(&name, die);
    return sc_string_finish(&name.text);
}
