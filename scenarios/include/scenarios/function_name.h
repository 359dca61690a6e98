/* A function's whole name, which is its identity, and the shorter forms that show it. The caller
 * frees each result. */
#ifndef SCENARIOS_FUNCTION_NAME_H
#define SCENARIOS_FUNCTION_NAME_H

#include <stdbool.h>

/* Takes a symbol of any language, demangled or not, and its own results. Leaves out what an
 * optimiser or a linker has added, such as ".isra.0". Whatever a compiler numbers or hashes, such
 * as a lambda or an instance of a Rust function, is written "#DIGITS": it tells functions apart
 * within one build, and may change in the next. */
char *sc_whole_function_name(const char *symbol);

/* The rest take a whole name. */
char *sc_unnumbered_function_name(const char *whole);

enum {
    SC_KEEP_ARGUMENTS = 1 << 0, /* of templates and generics, and a Rust method's trait */
    SC_KEEP_PARAMETERS = 1 << 1,
    SC_KEEP_NUMBERS = 1 << 2
};

/* With nothing to keep, "std::vector::push_back" or "Game::run::{lambda}". */
char *sc_short_function_name(const char *whole, unsigned keep);

/* The first lambda among a template's arguments, or NULL. */
char *sc_lambda_in_function_name(const char *whole);

/* Whether it is a function of Rust's own crates, and not one that a game implements for their
 * types or traits. */
bool sc_is_rust_runtime(const char *whole);

#endif
