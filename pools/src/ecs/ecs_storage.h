/* How a world is laid out, and the calls that its source files share.
 *
 * An entity costs a 12-byte record and the 4-byte index in its row. An inactive row has no record
 * of its own, but one is promised to it, so that a get never allocates while its pool has one. */
#ifndef GAMEPOOL_ECS_STORAGE_H
#define GAMEPOOL_ECS_STORAGE_H

#include <gamepool/ecs.h>

#include "dense_store.h"
#include "misuse.h"

#define GP_ECS_NONE UINT32_MAX
#define GP_ECS_HINTS 16u
#define GP_ECS_WORD_ROWS 64u

typedef struct gp_ecs_record {
    uint32_t generation; /* odd while the entity lives */
    uint32_t table;
    uint32_t row; /* in a free record, the next free one */
} gp_ecs_record;

typedef struct gp_ecs_record_block {
    gp_ecs_record *records; /* NULL when the world's own will do */
    size_t count;
} gp_ecs_record_block;

typedef struct gp_ecs_type {
    size_t size;
    size_t alignment;
} gp_ecs_type;

/* The table that an entity moves to when it gains or loses this component. */
typedef struct gp_ecs_edge {
    gp_component component;
    struct gp_private_ecs_table *target;
} gp_ecs_edge;

/* A growing array from the world's allocator. */
typedef struct gp_ecs_list {
    void *items;
    size_t count;
    size_t capacity;
} gp_ecs_list;

typedef struct gp_private_ecs_table {
    gp_dense_counts counts; /* `live` is the number of active rows */
    uint32_t *entities;     /* the last column; in a bit-mode hole, the next hole */
    uint64_t *bits;
    uint32_t index;
    uint32_t readers;    /* queries that stand on it */
    uint32_t first_hole; /* bit mode: a list of the inactive rows below used_rows */
    uint32_t used_rows;
    uint32_t column_count;    /* components that have a size; they come first in `components` */
    uint32_t component_count; /* and the tags */
    bool is_home;             /* the table where its pool keeps inactive rows */
    bool is_lobby;            /* where new members wait while a query stands on their home */
    bool has_bits;
    uint8_t hints[GP_ECS_HINTS]; /* where a component probably is, by its low bits */
    gp_component *components;
    gp_ecs_pool *pool;
    struct gp_private_ecs_table *next; /* among the tables of the same pool, or of none */
    gp_ecs_list edges;
    gp_dense_column columns[];
} gp_ecs_table;

typedef struct gp_ecs_part {
    unsigned char *const *data; /* the column's; for a tag, a null pointer */
    size_t stride;
    const unsigned char *value;
} gp_ecs_part;

struct gp_ecs_template {
    gp_ecs *world;
    gp_ecs_table *table;
    gp_ecs_template *next;
    size_t bytes;
    size_t part_count;
    gp_ecs_part parts[]; /* in the caller's order, followed by their values */
};

/* A member that gains or loses a component is "away", in a further table of the same pool. */
struct gp_ecs_pool {
    gp_ecs *world;
    gp_ecs_table *home;
    gp_ecs_template *from;
    size_t away;
    bool trim_waits;
    size_t trim_keep_idle;
    gp_ecs_pool *next;
    void (*on_leak)(gp_entity entity, void *user);
    gp_misuse_hook *on_misuse;
    void *user;
    char name[]; /* empty for none */
};

struct gp_ecs {
    gp_ecs_record *records;
    uint32_t record_count;
    uint32_t free_record;
    int64_t spare_records; /* free and not promised; retirements can take it below zero */
    size_t queries;
    gp_ecs_list tables; /* of pointers, NULL where a pool was destroyed */
    size_t vacant_tables;
    gp_ecs_list types;
    gp_ecs_list commands; /* of bytes */
    gp_ecs_list waiting;  /* the same, but run when the last query ends */
    bool changes_wait;    /* in a query, where they would otherwise be refused */
    bool has_waiting, flush_waits;
    bool has_doomed;           /* a bit of gp_ecs_doomed is set */
    bool lost_command;         /* for lack of memory, since the last flush */
    uint32_t first_generation; /* of new records; even */
    gp_ecs_table *plain_tables;
    gp_ecs_template *templates;
    gp_ecs_pool *pools;
    size_t pool_count;
    size_t misses;
    size_t reserved_bytes;
    gp_allocator backing;
};

/* world.c */
void *gp_ecs_allocate(gp_ecs *world, size_t bytes); /* zeroed */
void gp_ecs_release(gp_ecs *world, void *block, size_t bytes);
gp_status gp_ecs_list_reserve(gp_ecs *world, gp_ecs_list *list, size_t count, size_t item_size);
/* NULL if it is not registered. */
const gp_ecs_type *gp_ecs_type_of(const gp_ecs *world, gp_component component);

/* records.c: the size of a block of this many. */
size_t gp_ecs_records_bytes(size_t count);
/* Makes sure of this many spare records. */
gp_status gp_ecs_records_reserve(gp_ecs *world, size_t spare, bool for_pool);
/* The same in two steps. Records are never given back, so a growth that may yet fail holds their
 * block, untouched, until it knows whether they are wanted. */
gp_status gp_ecs_records_prepare(gp_ecs *world, size_t spare, bool for_pool,
                                 gp_ecs_record_block *block);
void gp_ecs_records_finish(gp_ecs *world, gp_ecs_record_block block, bool wanted);

/* table.c. Components are in table order: those with a size by number, then the tags by number. */
bool gp_ecs_component_precedes(const gp_ecs *world, gp_component a, gp_component b);
/* Finds or makes the table of `pool`, or of no pool, with these components. A pool's first table
 * becomes its home. */
gp_status gp_ecs_table_for(gp_ecs *world, gp_ecs_pool *pool, const gp_component *components,
                           size_t count, gp_ecs_table **table);
void gp_ecs_table_destroy(gp_ecs *world, gp_ecs_table *table);
size_t gp_ecs_table_bytes(const gp_ecs *world, gp_ecs_table *table);

/* table_growth.c */
gp_status gp_ecs_table_resize(gp_ecs *world, gp_ecs_table *table, size_t capacity);
gp_status gp_ecs_table_trim(gp_ecs *world, gp_ecs_table *table, size_t keep_idle);
/* Makes sure of `count` inactive rows. */
gp_status gp_ecs_table_reserve(gp_ecs *world, gp_ecs_table *table, size_t count);
/* Shows the inactive rows to a memory checker, or hides them from it. */
void gp_ecs_table_expose_idle(const gp_ecs *world, gp_ecs_table *table, bool exposed);

/* template.c */
gp_status gp_ecs_template_make(gp_ecs *world, gp_ecs_pool *pool, const gp_ecs_value *values,
                               size_t value_count, gp_ecs_template **made);

/* pool.c: releases a pool that is off the world's list, and gives its number of leaks. */
size_t gp_ecs_pool_release(gp_ecs_pool *pool);

/* pool.c: tells the pool's misuse hook of a refused return, and gives the status back. */
gp_status gp_ecs_pool_refuse(const gp_ecs_pool *pool, gp_entity entity, gp_status status);

/* table.c: finds or makes a lobby of the pool on which no query stands. */
gp_status gp_ecs_table_open_lobby(gp_ecs_pool *pool, gp_ecs_table **lobby);

/* move.c: moves a live entity to a table with the same components and a row to spare. */
void gp_ecs_relocate(gp_ecs *world, uint32_t index, gp_ecs_table *to);

typedef enum gp_ecs_command_kind {
    GP_ECS_COMMAND_DESPAWN,
    GP_ECS_COMMAND_ADD,
    GP_ECS_COMMAND_REMOVE,
    GP_ECS_COMMAND_SPAWN,
    GP_ECS_COMMAND_SET /* a value for the entity of the spawn before it */
} gp_ecs_command_kind;

/* commands.c. The list is the world's `commands` or `waiting`. */
gp_status gp_ecs_commands_record(gp_ecs *world, gp_ecs_list *commands, gp_ecs_command_kind kind,
                                 gp_entity entity, gp_component component, const void *data);
gp_status gp_ecs_commands_run(gp_ecs *world, gp_ecs_list *commands, size_t *skipped);
/* Has the gets from a pool that is ending skipped. */
void gp_ecs_commands_forget(gp_ecs *world, const gp_ecs_template *from);
/* Takes the pool's gets, and the changes to its members, out of the world's `commands`. */
void gp_ecs_commands_drop(gp_ecs_pool *pool);

/* waiting.c: the calls that a query holds up, in a world whose changes wait. */
gp_status gp_ecs_wait_change(gp_ecs *world, gp_ecs_command_kind kind, gp_entity entity,
                             gp_component component, const void *data);
gp_status gp_ecs_wait_return_all(gp_ecs_pool *pool);
/* Makes them, once no query runs. After GP_ERROR_MEMORY the rest wait for the next call. */
gp_status gp_ecs_catch_up(gp_ecs *world);

static inline gp_dense_store gp_ecs_store(const gp_ecs *world, gp_ecs_table *table) {
    return (gp_dense_store){&world->backing, &table->counts, table->columns,
                            (size_t)table->column_count + 1};
}

static inline gp_ecs_table *gp_ecs_table_at(const gp_ecs *world, size_t index) {
    return ((gp_ecs_table **)world->tables.items)[index];
}

/* NULL unless the entity is live. */
static inline gp_ecs_record *gp_ecs_record_of(const gp_ecs *world, gp_entity entity) {
    if (entity.index >= world->record_count || (entity.generation & 1) == 0) {
        return NULL;
    }
    gp_ecs_record *record = &world->records[entity.index];
    return record->generation == entity.generation ? record : NULL;
}

/* The component's place in the table, or GP_ECS_NONE. Below column_count it has a column. */
static inline uint32_t gp_ecs_table_find(const gp_ecs_table *table, gp_component component) {
    uint32_t hint = table->hints[component % GP_ECS_HINTS];
    if (hint < table->component_count && table->components[hint] == component) {
        return hint;
    }
    for (uint32_t i = 0; i < table->component_count; i++) {
        if (table->components[i] == component) {
            return i;
        }
    }
    return GP_ECS_NONE;
}

static inline size_t gp_ecs_word_count(size_t rows) {
    return (rows + GP_ECS_WORD_ROWS - 1) / GP_ECS_WORD_ROWS;
}

/* The records are followed by a bit for each: a despawn that waits, and found no memory for a
 * command. So a despawn never fails. */
static inline unsigned char *gp_ecs_doomed(const gp_ecs *world) {
    return (unsigned char *)(world->records + world->record_count);
}

static inline size_t gp_ecs_doomed_bytes(size_t record_count) {
    return record_count / 8 + (record_count % 8 != 0);
}

/* Every active row is below this. */
static inline size_t gp_ecs_table_extent(const gp_ecs_table *table) {
    return table->has_bits ? table->used_rows : table->counts.live;
}

static inline bool gp_ecs_row_is_active(const gp_ecs_table *table, size_t row) {
    if (!table->has_bits) {
        return row < table->counts.live;
    }
    return (table->bits[row / GP_ECS_WORD_ROWS] >> (row % GP_ECS_WORD_ROWS) & 1) != 0;
}

#endif
