/* Pools by name, in the order they were added: what the warmer and the diagnostics both keep.
 * A game has tens of pools and looks them up between scenes, so a list is enough. */
#ifndef GAMEPOOL_REGISTRY_H
#define GAMEPOOL_REGISTRY_H

#include <gamepool/common.h>

/* The first member of the user's own entry, which stays where it is until removed. */
typedef struct gp_registered {
    struct gp_registered *next;
    const char *name;
    gp_pool_ref pool;
} gp_registered;

typedef struct gp_registry {
    gp_registered *first;
    size_t entry_bytes;
    gp_allocator allocator;
} gp_registry;

/* Appends a zeroed entry with a copy of the name. `added` may be NULL. */
gp_status gp_registry_add(gp_registry *registry, const char *name, gp_pool_ref pool,
                          gp_registered **added);

/* Gives NULL for an unknown or NULL name. */
gp_registered *gp_registry_find(const gp_registry *registry, const char *name);

void gp_registry_remove(gp_registry *registry, gp_registered *entry);

#endif
