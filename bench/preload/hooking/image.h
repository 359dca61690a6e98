/* A loaded program or library as the dynamic loader reads it: its symbols, and the slots that hold
 * the addresses of the symbols that it uses. Nothing here allocates. */
#ifndef BENCH_PRELOAD_HOOKING_IMAGE_H
#define BENCH_PRELOAD_HOOKING_IMAGE_H

#include <link.h>
#include <stdbool.h>

typedef ElfW(Sym) pb_symbol;

typedef struct pb_relocations {
    const char *start;
    size_t bytes;
} pb_relocations;

typedef struct pb_image {
    const struct dl_phdr_info *loaded;
    pb_symbol *symbols;
    const char *names;
    const uint32_t *gnu_hash, *sysv_hash; /* either may be NULL */
    pb_relocations data, calls;
    size_t relocation_bytes; /* of one */
} pb_image;

/* Borrows `loaded`. */
pb_image pb_image_of(const struct dl_phdr_info *loaded);

/* A name has a definition for each of its versions. Gives the one that follows `after`, or the
 * first for NULL, and NULL when there is no more. Finds only plain functions. */
pb_symbol *pb_image_function(const pb_image *image, const char *name, const pb_symbol *after);

/* Whether it exports a function or a variable of that name. */
bool pb_image_defines(const pb_image *image, const char *name);

bool pb_image_holds(const pb_image *image, uintptr_t address);

/* Gives the address that the slot is to hold. `name` is NULL for one of the loader's own. */
typedef uintptr_t pb_rebinding(const char *name, uintptr_t address);

/* Offers each bound slot. This and the next give false if the system refuses a change. */
bool pb_image_rebind(const pb_image *image, pb_rebinding *rebinding);

/* Whoever looks the symbol up from now on gets `address`. */
bool pb_image_redefine(const pb_image *image, pb_symbol *symbol, uintptr_t address);

#endif
