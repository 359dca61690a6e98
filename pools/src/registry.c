#include "registry.h"

#include "backing.h"
#include "platform.h"

#include <string.h>

static size_t registry_block_bytes(const gp_registry *registry, const char *name) {
    return registry->entry_bytes + strlen(name) + 1;
}

gp_status gp_registry_add(gp_registry *registry, const char *name, gp_pool_ref pool,
                          gp_registered **added) {
    if (name == NULL || name[0] == '\0' || pool.stats == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    gp_registered **link = &registry->first;
    for (; *link != NULL; link = &(*link)->next) {
        if (strcmp((*link)->name, name) == 0) {
            return GP_ERROR_EXISTS;
        }
    }
    size_t bytes = registry_block_bytes(registry, name);
    gp_registered *entry = gp_allocate(&registry->allocator, bytes, GP_MAX_ALIGN);
    if (entry == NULL) {
        return GP_ERROR_MEMORY;
    }
    memset(entry, 0, registry->entry_bytes);
    entry->name =
        memcpy((char *)entry + registry->entry_bytes, name, bytes - registry->entry_bytes);
    entry->pool = pool;
    *link = entry;
    if (added != NULL) {
        *added = entry;
    }
    return GP_OK;
}

gp_registered *gp_registry_find(const gp_registry *registry, const char *name) {
    gp_registered *entry = name == NULL ? NULL : registry->first;
    while (entry != NULL && strcmp(entry->name, name) != 0) {
        entry = entry->next;
    }
    return entry;
}

void gp_registry_remove(gp_registry *registry, gp_registered *entry) {
    gp_registered **link = &registry->first;
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    gp_release(&registry->allocator, entry, registry_block_bytes(registry, entry->name),
               GP_MAX_ALIGN);
}
