#include "recording/function_table.h"

#include <scenarios/function_name.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SHOWN_BYTES = 120,
    RUST_HASH_DIGITS = 16
};

/* The library's code for a std::function or a thread has the game's lambda inlined, and without
 * debug information that is all there is to name the lambda by. Takes the name over. */
static char *lambda_held_by(char *whole) {
    static const char *const holders[] = {"std::_Function_handler<", "std::thread::_State_impl<",
                                          "std::__1::__function::__func<"};
    for (size_t i = 0; i < SC_COUNT(holders); i++) {
        const bool holds = strncmp(whole, holders[i], strlen(holders[i])) == 0 &&
                           strstr(whole, "::_M_manager(") == NULL &&
                           strstr(whole, "::__clone(") == NULL;
        char *lambda = holds ? sc_lambda_in_function_name(whole) : NULL;
        if (lambda != NULL) {
            free(whole);
            return lambda;
        }
    }
    return whole;
}

static char *find_rust_hash(char *whole) {
    char *mark = strrchr(whole, '#');
    const bool is_hash = mark != NULL && strlen(mark + 1) == RUST_HASH_DIGITS &&
                         strspn(mark + 1, "0123456789abcdef") == RUST_HASH_DIGITS;
    return is_hash ? mark : NULL;
}

/* A form that is too long keeps both its ends, and a hash of the whole name. Takes it over. */
static char *fit(char *form, const char *whole) {
    const size_t length = strlen(form);
    if (length <= MAX_SHOWN_BYTES) {
        return form;
    }
    char *fitted = sc_format("%.60s...%s#%08" PRIx32, form, form + length - 48,
                             (uint32_t)sc_text_hash(sc_text_of(whole), 0));
    free(form);
    return fitted;
}

static int by_shown(const void *left, const void *right) {
    return strcmp((*(sc_function *const *)left)->shown, (*(sc_function *const *)right)->shown);
}

static int by_brief(const void *left, const void *right) {
    return strcmp((*(sc_function *const *)left)->brief, (*(sc_function *const *)right)->brief);
}

static bool are_told_apart(sc_function **namesakes, size_t count) {
    qsort((void *)namesakes, count, sizeof(sc_function *), by_shown);
    for (size_t i = 1; i < count; i++) {
        if (by_shown(&namesakes[i - 1], &namesakes[i]) == 0 &&
            strcmp(namesakes[i - 1]->whole, namesakes[i]->whole) != 0) {
            return false;
        }
    }
    return true;
}

static void show_as(sc_function *function, char *form) {
    free(function->shown);
    function->shown = form;
}

static void choose_forms(sc_function **namesakes, size_t count) {
    static const unsigned forms[] = {0,
                                     SC_KEEP_ARGUMENTS,
                                     SC_KEEP_PARAMETERS,
                                     SC_KEEP_NUMBERS,
                                     SC_KEEP_ARGUMENTS | SC_KEEP_PARAMETERS,
                                     SC_KEEP_ARGUMENTS | SC_KEEP_NUMBERS,
                                     SC_KEEP_ARGUMENTS | SC_KEEP_PARAMETERS | SC_KEEP_NUMBERS};
    for (size_t form = 0; form < SC_COUNT(forms); form++) {
        for (size_t i = 0; i < count; i++) {
            const char *whole = namesakes[i]->whole;
            show_as(namesakes[i], namesakes[i]->is_managed
                                      ? sc_copy_text(whole)
                                      : sc_short_function_name(whole, forms[form]));
        }
        if (are_told_apart(namesakes, count)) {
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        show_as(namesakes[i], sc_copy_text(namesakes[i]->whole));
    }
}

static void show_all(sc_function **functions, size_t count) {
    qsort((void *)functions, count, sizeof(sc_function *), by_brief);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_brief(&functions[first], &functions[end]) == 0) {
            end++;
        }
        choose_forms(functions + first, end - first);
    }
    for (size_t i = 0; i < count; i++) {
        functions[i]->shown = fit(functions[i]->shown, functions[i]->whole);
    }
}

static void name_method(sc_function *function, const char *name) {
    if (function->whole == NULL) {
        *function = (sc_function){
            .whole = sc_copy_text(name), .brief = sc_copy_text(name), .is_managed = true};
    }
}

static void name_function(sc_function_table *table, const sc_heap *heap, sc_heap_source source,
                          bool ignores_rust_hashes) {
    sc_function *function = &table->items[source.function];
    if (function->whole != NULL) {
        return;
    }
    function->whole = sc_whole_function_name(heap->texts[source.function]);
    if (source.line == 0) {
        function->whole = lambda_held_by(function->whole);
    }
    char *hash = find_rust_hash(function->whole);
    table->has_rust_hashes |= hash != NULL;
    if (hash != NULL && ignores_rust_hashes) {
        *hash = '\0';
    }
    function->brief = sc_short_function_name(function->whole, 0);
}

sc_function_table sc_function_table_of(const sc_heap *heap, bool ignores_rust_hashes) {
    sc_function_table table = {.items = sc_alloc(heap->text_count, sizeof(sc_function)),
                               .count = heap->text_count};
    /* By location, since the heap keeps sources that later ones have replaced. */
    for (size_t i = 0; i < heap->location_count; i++) {
        const sc_heap_location *at = &heap->locations[i];
        for (uint32_t source = 0; source < at->source_count; source++) {
            const sc_heap_source known = heap->sources[at->first_source + source];
            if (sc_is_assembly(heap->texts[at->module])) {
                name_method(&table.items[known.function], heap->texts[known.function]);
            } else {
                name_function(&table, heap, known, ignores_rust_hashes);
            }
        }
    }
    sc_function **named = (sc_function **)sc_alloc(table.count, sizeof(sc_function *));
    size_t count = 0;
    for (size_t i = 0; i < table.count; i++) {
        if (table.items[i].whole != NULL) {
            named[count++] = &table.items[i];
        }
    }
    show_all(named, count);
    free((void *)named);
    return table;
}

void sc_function_table_free(sc_function_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->items[i].whole);
        free(table->items[i].brief);
        free(table->items[i].shown);
    }
    free(table->items);
}
