#include "recording/function_name.h"

#include <scenarios/base.h>

#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* `at` is an opening bracket. Inside round ones, < and > may be operators. */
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
        } else if (*at == '>' || *at == ']') {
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

char *sc_short_function_name(const char *function) {
    char *name = sc_alloc(strlen(function) + 1, 1);
    size_t length = 0;
    for (const char *at = function; *at != '\0' && *at != '.' && *at != '@';) {
        size_t copied = length == 0 || name[length - 1] == ':' ? operator_length(at) : 0;
        if (copied > 0) {
            memcpy(name + length, at, copied);
            length += copied;
            at += copied + starts_with(at + copied, " <");
        } else if (*at == '(') {
            at = skip_brackets(at);
            at += starts_with(at, " const::") ? strlen(" const") : 0;
            if (length == 0 || name[length - 1] == ':') {
                at += strspn(at, ":"); /* an anonymous namespace, or a decltype */
            } else if (*at != ':' && *at != '#') {
                break; /* the parameters, and not those of a function around a lambda */
            }
        } else if (*at == '<' || *at == '[') {
            at = skip_brackets(at);
        } else if (*at == ' ') {
            length = 0; /* that was the return type */
            at++;
        } else {
            name[length++] = *at++;
        }
    }
    name[length] = '\0';
    if (length == 0) {
        memcpy(name, function, strlen(function) + 1);
    }
    return name;
}
