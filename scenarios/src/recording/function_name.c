/* Reads whole names, as C++, Rust, Zig and Go write them. */
#include <scenarios/function_name.h>

#include <scenarios/base.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* `at` is an opening bracket. Inside round ones, < and > may be operators, and Rust has ->. */
static const char *skip_brackets(const char *at) {
    size_t round = 0;
    size_t other = 0;
    do {
        if (*at == '(') {
            round++;
        } else if (round > 0) {
            round -= *at == ')';
        } else if (*at == '<' || *at == '[') {
            other++;
        } else if ((*at == '>' && at[-1] != '-') || *at == ']') {
            other--;
        }
    } while (*++at != '\0' && round + other > 0);
    return at;
}

/* The length of "operator()", "operator<<", "operator new[]" and the like, or 0. */
static size_t operator_length(const char *at) {
    static const char keyword[] = "operator";
    if (!starts_with(at, keyword)) {
        return 0;
    }
    const char *rest = at + sizeof keyword - 1;
    size_t length = starts_with(rest, "()") ? 2
                    : *rest == ' '          ? strcspn(rest, "(<")
                                            : strspn(rest, "+-*/%^&|~!=<>,[]");
    return length > 0 ? sizeof keyword - 1 + length : 0;
}

char *sc_unnumbered_function_name(const char *whole) {
    char *name = sc_alloc(strlen(whole) + 1, 1);
    size_t length = 0;
    for (const char *at = whole; *at != '\0';) {
        if (*at == '#') {
            at += 1 + strspn(at + 1, "0123456789abcdef");
        } else {
            name[length++] = *at++;
        }
    }
    return name;
}

typedef struct shortening {
    const char *at;
    unsigned keep;
    char *name;
    size_t length;
    size_t open_types; /* of Rust's <Type as Trait> */
    bool in_braces;
    bool after_lambda;
} shortening;

static void pass(shortening *s, const char *end, bool kept) {
    if (kept) {
        memcpy(s->name + s->length, s->at, (size_t)(end - s->at));
        s->length += (size_t)(end - s->at);
    }
    s->at = end;
}

static bool has_written(const shortening *s, const char *ending) {
    const size_t length = strlen(ending);
    return s->length >= length && memcmp(s->name + s->length - length, ending, length) == 0;
}

static bool is_at_component(const shortening *s) {
    return s->length == 0 || has_written(s, ":");
}

static const char *skip_qualifiers(const char *at) {
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < SC_COUNT(qualifiers); i++) {
        at += starts_with(at, qualifiers[i]) ? strlen(qualifiers[i]) : 0;
    }
    return at;
}

static void pass_operator(shortening *s) {
    const bool calls_lambda =
        s->after_lambda && has_written(s, "}::") && starts_with(s->at, "operator()");
    if (calls_lambda) {
        s->length -= strlen("::");
    }
    pass(s, s->at + operator_length(s->at), !calls_lambda);
    s->at += starts_with(s->at, " <");
}

static void pass_round_brackets(shortening *s) {
    const char *end = skip_brackets(s->at);
    if (has_written(s, ".") || s->open_types > 0) {
        pass(s, end, true); /* Go's receiver, or Rust's tuple */
    } else if (is_at_component(s)) {
        pass(s, end + strspn(end, ":"), false); /* an anonymous namespace, or a decltype */
    } else if (*end == '.') {
        pass(s, end, s->keep & SC_KEEP_ARGUMENTS); /* Zig's generic type */
    } else {
        pass(s, skip_qualifiers(end), (s->keep & SC_KEEP_PARAMETERS) && !s->in_braces);
    }
}

static void pass_arguments(shortening *s) {
    const bool kept = (s->keep & SC_KEEP_ARGUMENTS) && !starts_with(s->at, "[abi:");
    if (s->length == 0 && *s->at == '<' && !kept) {
        s->open_types++;
        s->at++;
        return;
    }
    if (!kept && has_written(s, "::")) {
        s->length -= strlen("::"); /* Rust's function::<T> */
    }
    const bool is_slice = *s->at == '[' && s->open_types > 0;
    pass(s, skip_brackets(s->at), kept || is_slice);
}

/* Gives the first of `stops` that is outside all brackets, or the end. */
static const char *find_outside_brackets(const char *at, const char *stops) {
    while (*at != '\0' && strchr(stops, *at) == NULL) {
        at = strchr("(<[", *at) != NULL ? skip_brackets(at) : at + 1;
    }
    return at;
}

static void pass_character(shortening *s) {
    if (*s->at == '{') {
        s->in_braces = true;
        s->after_lambda = starts_with(s->at, "{lambda");
    } else if (*s->at == '}') {
        s->in_braces = false;
    }
    pass(s, s->at + 1, true);
}

static void pass_next(shortening *s) {
    const char next = *s->at;
    if (is_at_component(s) && operator_length(s->at) > 0) {
        pass_operator(s);
    } else if (next == '(') {
        pass_round_brackets(s);
    } else if (next == '<' || next == '[') {
        pass_arguments(s);
    } else if (s->open_types > 0 && starts_with(s->at, " as ")) {
        s->at = find_outside_brackets(s->at, ">");
    } else if (s->open_types > 0 && next == '>') {
        s->open_types--;
        s->at++;
    } else if (next == ' ' && s->open_types == 0 && !s->in_braces && strchr(s->at, '(') != NULL) {
        s->length = 0; /* that was the return type */
        s->at++;
    } else {
        pass_character(s);
    }
}

char *sc_short_function_name(const char *whole, unsigned keep) {
    shortening s = {.at = whole, .keep = keep, .name = sc_alloc(strlen(whole) + 1, 1)};
    while (*s.at != '\0') {
        pass_next(&s);
    }
    s.name[s.length] = '\0';
    const char *found = s.length > 0 ? s.name : whole;
    char *name = keep & SC_KEEP_NUMBERS ? sc_copy_text(found) : sc_unnumbered_function_name(found);
    free(s.name);
    return name;
}

char *sc_lambda_in_function_name(const char *whole) {
    const char *lambda = strstr(whole, "{lambda");
    if (lambda == NULL) {
        return NULL;
    }
    const char *start = lambda;
    for (size_t closed = 0; start > whole && (closed > 0 || !strchr("<(,", start[-1])); start--) {
        closed += start[-1] == '>' || start[-1] == ')';
        closed -= start[-1] == '<' || start[-1] == '(';
    }
    start += *start == ' ';
    return sc_format("%.*s", (int)(find_outside_brackets(lambda, ",>)") - start), start);
}

static bool is_in_rust_crate(const char *path) {
    return starts_with(path, "alloc::") || starts_with(path, "core::") ||
           starts_with(path, "std::") || starts_with(path, "hashbrown::");
}

/* A primitive type, a slice or a parameter belongs to no crate. */
static bool is_games_path(const char *path) {
    path += starts_with(path, "dyn ") ? strlen("dyn ") : 0;
    const char *end = path;
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    return starts_with(end, "::") && !is_in_rust_crate(path);
}

bool sc_is_rust_runtime(const char *whole) {
    if (whole[0] != '<') {
        /* Parameters show C++, where a game may have its own namespace core. */
        const char *at = whole + strcspn(whole, "(<");
        while (*at == '<') {
            at = skip_brackets(at);
            at += strcspn(at, "(<");
        }
        return *at == '\0' && is_in_rust_crate(whole);
    }
    const char *type = whole + strspn(whole, "<");
    const char *at = find_outside_brackets(type, " >");
    while (*at == ' ' && !starts_with(at, " as ")) {
        at = find_outside_brackets(at + 1, " >");
    }
    const char *trait = *at == ' ' ? at + strlen(" as ") : "";
    /* alloc implements its traits, such as ToString, for everybody's types. */
    if (starts_with(trait, "alloc::") || trait[0] == '<') {
        return true;
    }
    return !is_games_path(type) && !is_games_path(trait);
}
