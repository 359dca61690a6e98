/* A loaded program or library as the dynamic loader reads it: its symbols, and the slots that hold
 * the addresses of the symbols that it uses. Nothing here allocates. */
#ifndef HOOKING_IMAGE_H
#define HOOKING_IMAGE_H

#include <link.h>
#include <stdbool.h>

typedef ElfW(Sym) sc_symbol;

typedef struct sc_relocations {
    const char *start;
    size_t bytes;
} sc_relocations;

typedef struct sc_image {
    const struct dl_phdr_info *loaded;
    sc_symbol *symbols;
    const char *names;
    const uint32_t *gnu_hash, *sysv_hash; /* either may be NULL */
    sc_relocations data, calls;
    size_t relocation_bytes; /* of one */
} sc_image;

/* Borrows `loaded`. */
sc_image sc_image_of(const struct dl_phdr_info *loaded);

/* A name has a definition for each of its versions. Gives the one that follows `after`, or the
 * first for NULL, and NULL when there is no more. Finds only plain functions. */
sc_symbol *sc_image_function(const sc_image *image, const char *name, const sc_symbol *after);

bool sc_image_holds(const sc_image *image, uintptr_t address);

/* Gives the address that the slot is to hold. `name` is NULL for one of the loader's own. */
typedef uintptr_t sc_rebinding(const char *name, uintptr_t address);

/* Offers each bound slot. This and the next give false if the system refuses a change. */
bool sc_image_rebind(const sc_image *image, sc_rebinding *rebinding);

/* Whoever looks the symbol up from now on gets `address`. */
bool sc_image_redefine(const sc_image *image, sc_symbol *symbol, uintptr_t address);

#endif
