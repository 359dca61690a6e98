/* gcc gives no linkage name to a lambda, a static function or anything in an anonymous namespace.
 * This puts their names together from the scopes around them in DWARF. */
#ifndef BENCH_RECORD_QUALIFIED_NAME_H
#define BENCH_RECORD_QUALIFIED_NAME_H

#include <elfutils/libdw.h>

/* What has been read of each unit. Start from zero. */
typedef struct pb_scopes {
    void *units;
} pb_scopes;

void pb_scopes_free(pb_scopes *scopes);

/* A name such as "Gun::fire(int)::{lambda#1}::operator()()", for the caller to free. Gives NULL for
 * a function with C's linkage, and where the unit has only lines. */
char *pb_qualified_name(pb_scopes *scopes, Dwarf_Die *function);

#endif
