/* From a symbol to its function's whole name. */
#include "text/text.h"

#include <scenarios/base.h>
#include <scenarios/function_name.h>

#include <ctype.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* From libiberty, whose header has no fixed place. */
typedef void demangled_part(const char *text, size_t length, void *context);
int cplus_demangle_v3_callback(const char *symbol, int options, demangled_part *add, void *context);
int rust_demangle_callback(const char *symbol, int options, demangled_part *add, void *context);

enum {
    WITH_PARAMETERS = 1 << 0,
    WITH_RUST_HASH = 1 << 3,
    MAX_NAME_BYTES = 4096, /* templates can expand to megabytes */
    RUST_HASH_DIGITS = 16
};

#define DIGITS "0123456789"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_mangled(const char *symbol) {
    return starts_with(symbol, "_Z") || starts_with(symbol, "_R");
}

/* "memcpy@@GLIBC_2.14" has a version, and C++'s "reload@guns()" has a module. */
static void cut_version(char *symbol) {
    char *at = strchr(symbol, '@');
    if (at == NULL) {
        return;
    }
    const bool is_plain = strpbrk(symbol, "(:") == NULL && symbol + strcspn(symbol, ".") > at;
    if (is_plain || is_mangled(symbol)) {
        *at = '\0';
    }
}

/* Whether the text is all such parts as ".constprop.0". */
static bool is_compilers_suffix(const char *text) {
    static const char *const words[] = {"cold",       "constprop", "isra",    "llvm",
                                        "localalias", "lto_priv",  "part",    "specialized",
                                        "__uniq",     "_omp_fn",   "argelim", "argprom"};
    while (*text == '.') {
        text++;
        const size_t length = strcspn(text, ".");
        bool known = length > 0 && strspn(text, DIGITS) == length;
        for (size_t i = 0; i < SC_COUNT(words); i++) {
            known |= strlen(words[i]) == length && starts_with(text, words[i]);
        }
        if (!known) {
            return false;
        }
        text += length;
    }
    return true;
}

/* Zig and Go qualify names with dots, so a later dot starts a suffix only if that is numbered. */
static char *find_suffix(char *symbol) {
    char *clone = strstr(symbol, " [clone .");
    if (clone != NULL) {
        return clone;
    }
    char *end = symbol + strlen(symbol);
    char *first = strchr(symbol, '.');
    for (char *dot = first; dot != NULL; dot = strchr(dot + 1, '.')) {
        const bool may_start = dot == first || isdigit((unsigned char)end[-1]);
        if (dot > symbol && may_start && is_compilers_suffix(dot)) {
            return dot;
        }
    }
    return end;
}

/* Most suffixes mark a copy of one function. These number different functions of one name. */
static const char *number_in_suffix(const char *suffix) {
    static const char *const marks[] = {".lto_priv.", "._omp_fn.", ".__uniq."};
    for (size_t i = 0; i < SC_COUNT(marks); i++) {
        const char *mark = strstr(suffix, marks[i]);
        if (mark != NULL) {
            return mark + strlen(marks[i]);
        }
    }
    return suffix[0] == '.' ? suffix + 1 : "";
}

static bool is_rust_hash(const char *text) {
    return starts_with(text, "::h") && strspn(text + 3, DIGITS "abcdef") == RUST_HASH_DIGITS &&
           text[3 + RUST_HASH_DIGITS] == '\0';
}

/* heaptrack demangles Rust's older symbols as C++, which leaves their escapes. Gives the symbol
 * that such a name came from, or a copy of any other. */
static char *restore_rust_symbol(const char *name) {
    const char *colon = strrchr(name, ':');
    const bool has_escapes = strchr(name, '$') != NULL || strstr(name, "..") != NULL;
    if (!has_escapes || colon == NULL || colon == name || !is_rust_hash(colon - 1)) {
        return sc_copy_text(name);
    }
    sc_string symbol = {0};
    sc_append(&symbol, "_ZN");
    for (const char *part = name; *part != '\0'; part += strspn(part, ":")) {
        const int length = (int)strcspn(part, ":");
        sc_append(&symbol, "%d%.*s", length, length, part);
        part += length;
    }
    sc_append(&symbol, "E");
    return sc_string_finish(&symbol);
}

typedef struct demangling {
    char text[MAX_NAME_BYTES + 1];
    size_t length;
    jmp_buf when_full;
} demangling;

/* A short symbol can stand for a name of any length, and a demangler cannot be asked to stop. */
static void add_part(const char *text, size_t length, void *context) {
    demangling *name = context;
    const size_t room = MAX_NAME_BYTES - name->length;
    const size_t taken = length < room ? length : room;
    memcpy(name->text + name->length, text, taken);
    name->length += taken;
    if (taken < length) {
        longjmp(name->when_full, 1);
    }
}

/* Rust comes first, since its older form is valid C++ too. */
static bool run_demanglers(const char *symbol, demangling *name) {
    if (setjmp(name->when_full) != 0) {
        return true;
    }
    if (rust_demangle_callback(symbol, symbol[1] == 'Z' ? WITH_RUST_HASH : 0, add_part, name)) {
        return true;
    }
    name->length = 0;
    return cplus_demangle_v3_callback(symbol, WITH_PARAMETERS, add_part, name) != 0;
}

static char *demangle(const char *symbol) {
    demangling name = {.length = 0};
    if (!is_mangled(symbol) || !run_demanglers(symbol, &name)) {
        return sc_copy_text(symbol);
    }
    if (name.length < MAX_NAME_BYTES) {
        return sc_format("%.*s", (int)name.length, name.text);
    }
    return sc_format("%.*s#%" PRIx64, MAX_NAME_BYTES - 100, name.text,
                     sc_text_hash(sc_text_of(symbol), 0));
}

/* Writes the numbered part that starts here, if one does. Gives its length in the name. */
static size_t write_numbered_part(FILE *out, const char *at) {
    static const struct {
        const char *mark, *before, *after;
    } forms[] = {{"$_", "{lambda#", "}"},       /* clang */
                 {"__anon_", "#", ""},          /* Zig */
                 {"__struct_", "#", ""},        /* Zig */
                 {".func", ".{closure#", "}"}}; /* Go */
    for (size_t i = 0; i < SC_COUNT(forms); i++) {
        if (!starts_with(at, forms[i].mark)) {
            continue;
        }
        const char *number = at + strlen(forms[i].mark);
        const size_t digits = strspn(number, DIGITS);
        if (digits > 0 && !isalpha((unsigned char)number[digits]) && number[digits] != '_') {
            fprintf(out, "%s%.*s%s", forms[i].before, (int)digits, number, forms[i].after);
            return (size_t)(number - at) + digits;
        }
    }
    if (starts_with(at, "{{closure}}")) {
        fputs("{closure}", out);
        return strlen("{{closure}}");
    }
    if (is_rust_hash(at)) {
        fputc('#', out);
        return strlen("::h");
    }
    return 0;
}

static void write_with_numbers(FILE *out, const char *name) {
    while (*name != '\0') {
        const size_t length = strchr("$_.{:", *name) != NULL ? write_numbered_part(out, name) : 0;
        if (length == 0) {
            fputc(*name, out);
        }
        name += length > 0 ? length : 1;
    }
}

char *sc_whole_function_name(const char *symbol) {
    char *bare = sc_format("%.*s", 2 * MAX_NAME_BYTES, symbol);
    cut_version(bare);
    char *suffix = find_suffix(bare);
    const char *number = number_in_suffix(suffix);
    const int digits = (int)strspn(number, DIGITS);
    *suffix = '\0';
    char *restored = restore_rust_symbol(bare);
    char *name = demangle(restored);
    sc_string whole = {0};
    write_with_numbers(sc_string_stream(&whole), name);
    if (digits > 0) {
        sc_append(&whole, "#%.*s", digits, number);
    }
    free(name);
    free(restored);
    free(bare);
    return sc_string_finish(&whole);
}
