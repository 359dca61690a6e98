#include <gamepool/keyed.h>

#include <string.h>

#include "misuse.h"
#include "stack_internal.h"

#define KEYED_INLINE_IDS 256u

typedef struct keyed_entry {
    gp_private_key_pool head;
    size_t name_size; /* with its terminator; 0 for an integer */
    gp_stats counted; /* its share of the totals */
    gp_keyed *owner;
    struct keyed_entry *next;
    bool by_first_use;
    char name[];
} keyed_entry;

struct gp_keyed {
    gp_private_keyed all;
    size_t key_count;
    keyed_entry *entries; /* a list too, because a hook can grow the table during a walk */
    gp_stats totals;      /* but for those in `all`. `idle` includes the live objects. */
    gp_allocator allocator;
    gp_store first_use; /* makes no objects: it keeps the description. Closed if there is none. */
    const gp_observer *observer; /* of all keys, those to come too */
    gp_misuse_hook *on_misuse;
    void *user;
    bool closing;
};

/* FNV-1a for names. */
static uint64_t keyed_id(gp_key key) {
    if (key.name == NULL) {
        return key.id;
    }
    uint64_t hash = 0xCBF29CE484222325u;
    for (const char *letter = key.name; *letter != '\0'; letter++) {
        hash = (hash ^ (unsigned char)*letter) * 0x100000001B3u;
    }
    return hash | UINT64_C(1) << 63;
}

/* Small integers have the even places, which leaves gaps that end the other keys' searches. */
static size_t keyed_home(const gp_keyed *pool, uint64_t id) {
    if (GP_PRIVATE_LIKELY(id < pool->all.table_size / 2)) {
        return 2 * (size_t)id;
    }
    return (size_t)(((id ^ (id >> 32)) * 0x9E3779B97F4A7C15u) >> 32) & (pool->all.table_size - 1);
}

static inline keyed_entry *keyed_find(const gp_keyed *pool, gp_key key) {
    if (pool->all.table_size == 0) {
        return NULL;
    }
    uint64_t id = keyed_id(key);
    for (size_t at = keyed_home(pool, id);; at = (at + 1) & (pool->all.table_size - 1)) {
        keyed_entry *entry = (keyed_entry *)pool->all.table[at];
        if (entry == NULL ||
            (entry->head.id == id && (entry->name_size == 0) == (key.name == NULL) &&
             (key.name == NULL || strcmp(entry->name, key.name) == 0))) {
            return entry;
        }
    }
}

static void *keyed_allocate(gp_keyed *pool, size_t size) {
    void *block = gp_allocate(&pool->allocator, size, _Alignof(keyed_entry));
    pool->totals.reserved_bytes += block != NULL ? size : 0;
    return block;
}

static void keyed_release(gp_keyed *pool, void *block, size_t size) {
    gp_release(&pool->allocator, block, size, _Alignof(keyed_entry));
    pool->totals.reserved_bytes -= size;
}

static void keyed_insert(gp_keyed *pool, keyed_entry *entry) {
    size_t at = keyed_home(pool, entry->head.id);
    while (pool->all.table[at] != NULL) {
        at = (at + 1) & (pool->all.table_size - 1);
    }
    pool->all.table[at] = &entry->head;
}

static bool keyed_make_room(gp_keyed *pool, uint64_t id) {
    size_t size = gp_size_max(8, pool->all.table_size);
    while (size / 2 <= pool->key_count || (size / 2 <= id && id < KEYED_INLINE_IDS)) {
        size *= 2;
    }
    if (size == pool->all.table_size) {
        return true;
    }
    gp_private_key_pool **table = keyed_allocate(pool, gp_size_multiply(size, sizeof(void *)));
    if (table == NULL) {
        return false;
    }
    keyed_release(pool, pool->all.table, pool->all.table_size * sizeof(void *));
    pool->all.table = memset(table, 0, size * sizeof(void *));
    pool->all.table_size = size;
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        keyed_insert(pool, entry);
    }
    return true;
}

static inline void keyed_count_live(keyed_entry *entry) {
    gp_private_keyed *all = &entry->owner->all;
    size_t change = gp_stack_live(&entry->head.stack) - entry->head.live; /* may wrap, and back */
    entry->head.live += change;
    all->live += change;
    all->peak_live = gp_size_max(all->peak_live, all->live);
}

/* Brings the totals up to date with whatever happened to one key. */
static void keyed_count(keyed_entry *entry) {
    keyed_count_live(entry);
    gp_stats now = gp_stack_stats(&entry->head.stack);
    gp_stats *totals = &entry->owner->totals;
    now.idle += now.live;
    totals->idle += now.idle - entry->counted.idle;
    totals->created += now.created - entry->counted.created;
    totals->misses += now.misses - entry->counted.misses;
    totals->refusals += now.refusals - entry->counted.refusals;
    totals->reserved_bytes += now.reserved_bytes - entry->counted.reserved_bytes;
    entry->counted = now;
}

static gp_pool_desc keyed_complete_desc(gp_pool_desc desc, gp_allocator allocator) {
    if (desc.buffer == NULL && desc.allocator.allocate == NULL && desc.allocator.release == NULL) {
        desc.allocator = allocator;
    }
    desc.checked = true;
    return desc;
}

static gp_status keyed_check_new(const gp_keyed *pool, gp_key key) {
    if (pool->closing) {
        return GP_ERROR_BUSY;
    }
    return keyed_find(pool, key) != NULL ? GP_ERROR_EXISTS : GP_OK;
}

/* Takes over the stack, unless it fails. */
static gp_status keyed_add(gp_keyed *pool, gp_key key, const gp_stack *stack) {
    size_t name_size = key.name != NULL ? strlen(key.name) + 1 : 0;
    keyed_entry *entry = keyed_make_room(pool, keyed_id(key))
                             ? keyed_allocate(pool, sizeof *entry + name_size)
                             : NULL;
    if (entry == NULL) {
        return GP_ERROR_MEMORY;
    }
    *entry = (keyed_entry){{keyed_id(key), 0, *stack}, name_size, {0}, pool, pool->entries, false};
    if (key.name != NULL) {
        memcpy(entry->name, key.name, name_size);
    }
    gp_stack_observe(&entry->head.stack, pool->observer);
    pool->entries = entry;
    pool->key_count++;
    keyed_insert(pool, entry);
    keyed_count(entry);
    return GP_OK;
}

gp_status gp_keyed_register(gp_keyed *pool, gp_key key, const gp_pool_desc *desc) {
    gp_status status = desc != NULL ? keyed_check_new(pool, key) : GP_ERROR_ARGUMENT;
    if (status != GP_OK) {
        return status;
    }
    gp_pool_desc complete = keyed_complete_desc(*desc, pool->allocator);
    gp_stack stack;
    status = gp_stack_init(&stack, &complete);
    status = status == GP_OK ? keyed_check_new(pool, key) : status; /* construct hooks have run */
    status = status == GP_OK ? keyed_add(pool, key, &stack) : status;
    if (status != GP_OK) {
        gp_stack_destroy(&stack);
    }
    return status;
}

static gp_status keyed_find_or_add(gp_keyed *pool, gp_key key, keyed_entry **entry) {
    *entry = keyed_find(pool, key);
    if (*entry != NULL) {
        return GP_OK;
    }
    if (pool->first_use.closing && !pool->closing) {
        return GP_ERROR_NOT_FOUND;
    }
    gp_status status = gp_keyed_register(pool, key, &pool->first_use.desc);
    *entry = keyed_find(pool, key);
    if (status == GP_OK) {
        (*entry)->by_first_use = true;
    }
    return *entry != NULL ? GP_OK : status;
}

size_t gp_keyed_get_many(gp_keyed *pool, gp_key key, void **objects, size_t count) {
    keyed_entry *entry;
    if (keyed_find_or_add(pool, key, &entry) != GP_OK) {
        return 0;
    }
    size_t got = gp_stack_get_many(&entry->head.stack, objects, count);
    keyed_count(entry);
    return got;
}

static gp_status keyed_return(gp_keyed *pool, keyed_entry *entry, void *object) {
    gp_misuse misuse = {.status = GP_ERROR_NOT_FOUND, .object = object};
    if (entry != NULL) {
        bool may_release = entry->head.stack.singles != 0;
        misuse.status = gp_stack_return(&entry->head.stack, object);
        (may_release ? keyed_count : keyed_count_live)(entry);
    }
    bool reported = entry != NULL && entry->head.stack.store.desc.hooks.on_misuse != NULL;
    return reported ? misuse.status : gp_misuse_report(pool->on_misuse, pool->user, misuse);
}

gp_status gp_keyed_return_many(gp_keyed *pool, gp_key key, void *const *objects, size_t count) {
    if (pool->closing) {
        return GP_ERROR_BUSY;
    }
    keyed_entry *entry = keyed_find(pool, key);
    gp_status first = entry != NULL || count != 0 ? GP_OK : GP_ERROR_NOT_FOUND;
    for (size_t i = 0; i < count; i++) {
        gp_status status = keyed_return(pool, entry, objects[i]);
        first = first != GP_OK ? first : status;
    }
    return first;
}

void *gp_private_keyed_get(gp_keyed *pool, gp_key key) {
    keyed_entry *entry = keyed_find(pool, key);
    void *object = NULL;
    if (entry == NULL || entry->head.stack.count == 0) {
        gp_keyed_get_many(pool, key, &object, 1);
        return object;
    }
    object = gp_stack_get(&entry->head.stack); /* a reuse, which changes only the live count */
    keyed_count_live(entry);
    return object;
}

gp_status gp_private_keyed_return(gp_keyed *pool, gp_key key, void *object) {
    keyed_entry *entry = keyed_find(pool, key);
    if (gp_private_keyed_push(&pool->all, (gp_private_key_pool *)entry, object)) {
        return GP_OK;
    }
    return pool->closing ? GP_ERROR_BUSY : keyed_return(pool, entry, object);
}

static void keyed_entry_return_all(keyed_entry *entry) {
    gp_stack_return_all(&entry->head.stack);
    keyed_count(entry);
}

gp_status gp_keyed_return_all(gp_keyed *pool) {
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        keyed_entry_return_all(entry);
    }
    return pool->closing ? GP_ERROR_BUSY : GP_OK;
}

gp_status gp_keyed_key_return_all(gp_keyed *pool, gp_key key) {
    keyed_entry *entry = keyed_find(pool, key);
    if (entry != NULL) {
        keyed_entry_return_all(entry);
    }
    return pool->closing ? GP_ERROR_BUSY : GP_OK;
}

static void keyed_tell_key(const keyed_entry *entry, gp_key *key) {
    if (key != NULL) {
        *key = entry->name_size != 0 ? gp_key_name(entry->name) : gp_key_id(entry->head.id);
    }
}

bool gp_keyed_owns(const gp_keyed *pool, const void *object, gp_key *key) {
    for (const keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        if (gp_stack_owns(&entry->head.stack, object)) {
            keyed_tell_key(entry, key);
            return true;
        }
    }
    return false;
}

void *gp_keyed_next(gp_keyed *pool, gp_walk *walk, gp_key *key) {
    keyed_entry *entry = walk->part != NULL ? walk->part : pool->entries;
    for (; entry != NULL; entry = entry->next) {
        if (walk->part != entry) {
            *walk = (gp_walk){.part = entry};
        }
        void *object = gp_stack_next(&entry->head.stack, walk);
        if (object != NULL) {
            keyed_tell_key(entry, key);
            return object;
        }
    }
    return NULL;
}

void *gp_keyed_key_next(gp_keyed *pool, gp_key key, gp_walk *walk) {
    keyed_entry *entry = keyed_find(pool, key);
    return entry != NULL ? gp_stack_next(&entry->head.stack, walk) : NULL;
}

gp_status gp_keyed_set_hooks(gp_keyed *pool, const gp_keyed_desc *desc) {
    const gp_hooks *hooks =
        desc != NULL && desc->first_use != NULL ? &desc->first_use->hooks : NULL;
    gp_status status =
        pool->first_use.closing ? GP_OK : gp_store_set_hooks(&pool->first_use, hooks);
    if (status != GP_OK) {
        return status;
    }
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        if (entry->by_first_use) {
            gp_stack_set_hooks(&entry->head.stack, hooks);
        }
    }
    pool->on_misuse = desc != NULL ? desc->on_misuse : NULL;
    pool->user = desc != NULL ? desc->user : NULL;
    return GP_OK;
}

gp_status gp_keyed_key_set_hooks(gp_keyed *pool, gp_key key, const gp_hooks *hooks) {
    keyed_entry *entry = keyed_find(pool, key);
    return entry != NULL ? gp_stack_set_hooks(&entry->head.stack, hooks) : GP_ERROR_NOT_FOUND;
}

static gp_status keyed_entry_prewarm(void *user, size_t capacity) {
    keyed_entry *entry = user;
    gp_status status = gp_stack_prewarm(&entry->head.stack, capacity);
    keyed_count(entry);
    return status;
}

gp_status gp_keyed_prewarm(gp_keyed *pool, gp_key key, size_t capacity) {
    keyed_entry *entry;
    gp_status status = keyed_find_or_add(pool, key, &entry);
    return status == GP_OK ? keyed_entry_prewarm(entry, capacity) : status;
}

size_t gp_keyed_trim(gp_keyed *pool, size_t keep_idle) {
    size_t released = 0;
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        released += gp_stack_trim(&entry->head.stack, keep_idle);
        keyed_count(entry);
    }
    return released;
}

gp_status gp_keyed_create(gp_keyed **pool, const gp_keyed_desc *desc) {
    if (pool != NULL) {
        *pool = NULL;
    }
    const gp_keyed_desc defaults = {0};
    desc = desc != NULL ? desc : &defaults;
    if (pool == NULL || !gp_allocator_is_valid(&desc->allocator) ||
        (desc->first_use != NULL && desc->first_use->buffer != NULL)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_keyed ready = {.allocator = desc->allocator,
                      .first_use.closing = true,
                      .on_misuse = desc->on_misuse,
                      .user = desc->user};
    if (desc->first_use != NULL) {
        gp_pool_desc complete = keyed_complete_desc(*desc->first_use, desc->allocator);
        gp_status status = gp_store_init(&ready.first_use, &complete);
        if (status != GP_OK) {
            return status;
        }
        ready.totals.reserved_bytes = ready.first_use.reserved_bytes;
    }
    *pool = keyed_allocate(&ready, sizeof ready);
    if (*pool == NULL) {
        gp_store_destroy(&ready.first_use);
        return GP_ERROR_MEMORY;
    }
    **pool = ready;
    return GP_OK;
}

size_t gp_keyed_destroy(gp_keyed *pool) {
    if (pool == NULL) {
        return 0;
    }
    keyed_entry *entries = pool->entries;
    keyed_release(pool, pool->all.table, pool->all.table_size * sizeof(void *));
    pool->all.table_size = 0;
    pool->entries = NULL;
    pool->closing = true;
    size_t leaks = 0;
    for (keyed_entry *entry = entries, *next; entry != NULL; entry = next) {
        next = entry->next;
        leaks += gp_stack_destroy(&entry->head.stack);
        keyed_release(pool, entry, sizeof *entry + entry->name_size);
    }
    gp_store_destroy(&pool->first_use);
    gp_keyed last = *pool;
    keyed_release(&last, pool, sizeof last);
    return leaks;
}

gp_stats gp_keyed_stats(const gp_keyed *pool) {
    gp_stats stats = pool->totals;
    stats.live = pool->all.live;
    stats.peak_live = pool->all.peak_live;
    stats.idle -= gp_size_min(stats.idle, stats.live);
    return stats;
}

static gp_stats keyed_ref_stats(void *pool) {
    return gp_keyed_stats(pool);
}

static gp_status keyed_ref_observe(void *user, const gp_observer *observer) {
    gp_keyed *pool = user;
    bool taken = pool->observer != NULL;
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        taken = taken || entry->head.stack.store.observer != NULL;
    }
    if (taken && observer != NULL) {
        return GP_ERROR_EXISTS;
    }
    pool->observer = observer;
    for (keyed_entry *entry = pool->entries; entry != NULL; entry = entry->next) {
        gp_stack_observe(&entry->head.stack, observer);
    }
    return GP_OK;
}

gp_pool_ref gp_keyed_ref(gp_keyed *pool) {
    return (gp_pool_ref){pool, keyed_ref_stats, NULL, keyed_ref_observe, 0, GP_POOL_STABLE};
}

static gp_stats keyed_entry_stats(void *entry) {
    return gp_stack_stats(&((keyed_entry *)entry)->head.stack);
}

gp_status gp_keyed_key_stats(const gp_keyed *pool, gp_key key, gp_stats *stats) {
    keyed_entry *entry = keyed_find(pool, key);
    *stats = entry != NULL ? keyed_entry_stats(entry) : (gp_stats){0};
    return entry != NULL ? GP_OK : GP_ERROR_NOT_FOUND;
}

static gp_status keyed_entry_observe(void *entry, const gp_observer *observer) {
    return gp_stack_observe(&((keyed_entry *)entry)->head.stack, observer);
}

gp_status gp_keyed_key_ref(gp_keyed *pool, gp_key key, gp_pool_ref *ref) {
    keyed_entry *entry = keyed_find(pool, key);
    if (entry == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    *ref = (gp_pool_ref){entry,
                         keyed_entry_stats,
                         entry->head.stack.store.desc.buffer == NULL ? keyed_entry_prewarm : NULL,
                         keyed_entry_observe,
                         entry->head.stack.store.desc.object_size,
                         GP_POOL_STABLE};
    return GP_OK;
}
