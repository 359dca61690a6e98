/* PoolTuning.cs. Users' text appears only as the letters and digits of an identifier. */
#include "tuning/sections.h"

#include <scenarios/heap_mark.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char preamble[] =
    "// Pool sizes from `poolbench tune`. Tuning again replaces this file; tuning.md has the\n"
    "// reasons. Peak is the most that were alive in play. Fill a pool with Initial while "
    "loading.\n"
    "// Max is the number worth keeping when trimming.\n"
    "internal static class PoolTuning\n"
    "{\n";

typedef struct pooled_class {
    const rp_tuned_type *type;
    char *identifier;
} pooled_class;

static pooled_class *list_classes(const rp_tuning *tuning, size_t *count) {
    pooled_class *classes = NULL;
    *count = 0;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        for (size_t t = 0; t < scenario->type_count; t++) {
            const rp_tuned_type *type = &scenario->types[t];
            if (type->decision.verdict == RP_VERDICT_POOL && sc_is_managed_site(type->site)) {
                SC_APPEND(classes, *count) = (pooled_class){type, NULL};
            }
        }
    }
    return classes;
}

bool rp_has_csharp_pools(const rp_tuning *tuning) {
    size_t count;
    free(list_classes(tuning, &count));
    return count > 0;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_' || (uint8_t)character >= 0x80;
}

/* Joins the name's words with underscores. Unless it is to be whole, a word before a dot goes. */
static char *spell(const char *name, bool is_whole) {
    sc_string words = {0};
    while (*name != '\0') {
        int length = 0;
        while (is_in_word(name[length])) {
            length++;
        }
        if (length > 0 && (is_whole || name[length] != '.')) {
            sc_append_item(&words, "_", "%.*s", length, name);
        }
        name += length > 0 ? length : 1;
    }
    return sc_string_finish(&words);
}

/* A class cannot have the name of a member or of the class around it. */
static bool is_taken(const pooled_class *classes, size_t count, size_t own) {
    static const char *const reserved[] = {"", "PoolTuning", "Peak", "Initial", "Max"};
    const char *identifier = classes[own].identifier;
    bool taken = isdigit((unsigned char)identifier[0]);
    for (size_t i = 0; i < SC_COUNT(reserved); i++) {
        taken |= strcmp(identifier, reserved[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        taken |= i != own && strcmp(identifier, classes[i].identifier) == 0;
    }
    return taken;
}

static void rename_class(pooled_class *pooled, char *identifier) {
    free(pooled->identifier);
    pooled->identifier = identifier;
}

/* All namesakes get their namespaces, so that tuning again never moves a name between them. */
static void name_classes(pooled_class *classes, size_t count) {
    bool *is_namesake = sc_alloc(count, sizeof *is_namesake);
    for (size_t i = 0; i < count; i++) {
        classes[i].identifier = spell(classes[i].type->name, false);
    }
    for (size_t i = 0; i < count; i++) {
        is_namesake[i] = is_taken(classes, count, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_namesake[i]) {
            rename_class(&classes[i], spell(classes[i].type->name, true));
        }
    }
    for (size_t i = count; i-- > 0;) {
        while (is_taken(classes, count, i)) {
            rename_class(&classes[i], sc_format("_%s", classes[i].identifier));
        }
    }
    free(is_namesake);
}

bool rp_write_tuning_csharp(FILE *out, const rp_tuning *tuning) {
    size_t count;
    pooled_class *classes = list_classes(tuning, &count);
    name_classes(classes, count);
    fputs(preamble, out);
    for (size_t i = 0; i < count; i++) {
        const rp_tuned_type *type = classes[i].type;
        /* Any keyword starts with a small letter. */
        const char *escape = islower((unsigned char)classes[i].identifier[0]) ? "@" : "";
        fprintf(out, "%s    public static class %s%s\n    {\n", i > 0 ? "\n" : "", escape,
                classes[i].identifier);
        fprintf(out, "        public const int Peak = %" PRIu32 ";\n", type->usage.peak_live);
        fprintf(out, "        public const int Initial = %" PRIu32 ";\n", type->plan.initial);
        fprintf(out, "        public const int Max = %" PRIu32 ";\n    }\n", type->plan.max);
        free(classes[i].identifier);
    }
    fputs("}\n", out);
    free(classes);
    return !ferror(out);
}
