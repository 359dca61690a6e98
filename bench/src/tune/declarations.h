/* What the user says about types on the command line. */
#ifndef BENCH_TUNE_DECLARATIONS_H
#define BENCH_TUNE_DECLARATIONS_H

#include "tune/study.h"

typedef enum pb_declaration_kind {
    PB_DECLARE_STABLE,
    PB_DECLARE_ENTITY,
    PB_DECLARE_CROSSES_THREADS,
    PB_DECLARE_ENGINE,
    PB_DECLARE_COST,
    PB_DECLARE_INITIAL_FACTOR,
    PB_DECLARE_MAX_FACTOR
} pb_declaration_kind;

typedef struct pb_declaration {
    pb_declaration_kind kind;
    const char *option; /* its name, for messages */
    /* One type's exact name, or else a comma-separated list of names and shell patterns. */
    char *types;
    double value;
    bool *matched; /* for each item of the list */
} pb_declaration;

/* Start from a zeroed one. */
typedef struct pb_declarations {
    pb_declaration *items;
    size_t count;
} pb_declarations;

/* Copies the first `length` bytes of `types`. A later declaration overrides an earlier one. */
void pb_declare(pb_declarations *declarations, pb_declaration_kind kind, const char *option,
                const char *types, size_t length, double value);

void pb_declarations_apply(pb_declarations *declarations, pb_study *study);

/* Gives an item that has matched no type of any study, to be freed, and its option; or NULL. */
char *pb_declarations_unmatched(const pb_declarations *declarations, const char **option);

void pb_declarations_destroy(pb_declarations *declarations);

#endif
