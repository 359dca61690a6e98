#include "tune/declarations.h"

#include <scenarios/base.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static size_t item_count(const char *list) {
    size_t count = 1;
    for (; *list != '\0'; list++) {
        count += *list == ',';
    }
    return count;
}

static char *copy_item(const char *list, size_t index) {
    for (; index > 0; index--) {
        list += strcspn(list, ",") + 1;
    }
    return sc_format("%.*s", (int)strcspn(list, ","), list);
}

void pb_declare(pb_declarations *declarations, pb_declaration_kind kind, const char *option,
                const char *types, size_t length, double value) {
    char *list = sc_format("%.*s", (int)length, types);
    SC_APPEND(declarations->items, declarations->count) =
        (pb_declaration){kind, option, list, value, sc_alloc(item_count(list), sizeof(bool))};
}

static void apply_to(const pb_declaration *declaration, pb_studied_type *type) {
    switch (declaration->kind) {
    case PB_DECLARE_STABLE:
        type->merged.traits |= SC_TRAIT_STABLE;
        break;
    case PB_DECLARE_ENTITY:
        type->merged.traits |= SC_TRAIT_ENTITY;
        break;
    case PB_DECLARE_CROSSES_THREADS:
        type->merged.traits |= SC_TRAIT_CROSSES_THREADS;
        break;
    case PB_DECLARE_ENGINE:
        type->merged.origin = SC_ORIGIN_ENGINE;
        break;
    case PB_DECLARE_COST:
        type->merged.cost_ns = declaration->value;
        break;
    case PB_DECLARE_INITIAL_FACTOR:
        type->initial_factor = declaration->value;
        break;
    case PB_DECLARE_MAX_FACTOR:
        type->max_factor = declaration->value;
        break;
    }
}

static bool apply_to_named(const pb_declaration *declaration, pb_study *study, const char *name) {
    for (size_t t = 0; t < study->type_count; t++) {
        if (strcmp(study->types[t].merged.name, name) == 0) {
            apply_to(declaration, &study->types[t]);
            return true;
        }
    }
    return false;
}

static bool apply_to_matching(const pb_declaration *declaration, pb_study *study,
                              const char *pattern) {
    bool matched = false;
    for (size_t t = 0; t < study->type_count; t++) {
        if (fnmatch(pattern, study->types[t].merged.name, 0) == 0) {
            apply_to(declaration, &study->types[t]);
            matched = true;
        }
    }
    return matched;
}

static bool apply_to_item(const pb_declaration *declaration, pb_study *study, const char *item) {
    if (apply_to_named(declaration, study, item)) {
        return true;
    }
    return apply_to_matching(declaration, study, item);
}

/* Exact names come first, since a C++ function's name may hold commas, brackets and stars. */
void pb_declarations_apply(pb_declarations *declarations, pb_study *study) {
    for (size_t d = 0; d < declarations->count; d++) {
        pb_declaration *declaration = &declarations->items[d];
        const bool whole = apply_to_named(declaration, study, declaration->types);
        for (size_t i = 0; i < item_count(declaration->types); i++) {
            char *item = copy_item(declaration->types, i);
            bool matched = whole;
            if (!matched) {
                matched = apply_to_item(declaration, study, item);
            }
            declaration->matched[i] |= matched;
            free(item);
        }
    }
}

char *pb_declarations_unmatched(const pb_declarations *declarations, const char **option) {
    for (size_t d = 0; d < declarations->count; d++) {
        const pb_declaration *declaration = &declarations->items[d];
        for (size_t i = 0; i < item_count(declaration->types); i++) {
            if (!declaration->matched[i]) {
                *option = declaration->option;
                return copy_item(declaration->types, i);
            }
        }
    }
    return NULL;
}

void pb_declarations_destroy(pb_declarations *declarations) {
    for (size_t d = 0; d < declarations->count; d++) {
        free(declarations->items[d].types);
        free(declarations->items[d].matched);
    }
    free(declarations->items);
    *declarations = (pb_declarations){0};
}
