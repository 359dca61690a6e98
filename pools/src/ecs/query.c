/* Walking the matching tables: in each, first its active rows and then its inactive ones. */
#include "ecs/ecs_rows.h"

/* Runs shorter than this on average are given row by row: a loop of unpredictable length costs a
 * mispredicted branch, which is worth several rows. */
#define ECS_SHORT_RUN_ROWS 4u

static bool ecs_terms_are_known(const gp_ecs *world, const gp_component *terms) {
    for (size_t i = 0; i < GP_ECS_MAX_TERMS && terms[i] != 0; i++) {
        if (terms[i] > world->types.count) {
            return false;
        }
    }
    return true;
}

gp_status gp_ecs_query_begin(gp_ecs *world, const gp_ecs_query_desc *desc, gp_ecs_query *query) {
    query->count = 0;
    query->active = false;
    query->singles = 0;
    query->next_table = 0;
    query->world = NULL;
    query->table = NULL;
    if (world == NULL || desc == NULL || (unsigned)desc->rows > GP_ECS_ALL ||
        (desc->pool != NULL && desc->pool->world != world)) {
        return GP_ERROR_ARGUMENT;
    }
    if (!ecs_terms_are_known(world, desc->with) || !ecs_terms_are_known(world, desc->without)) {
        return GP_ERROR_NOT_FOUND;
    }
    query->desc = *desc;
    query->sees_lobbies = world->has_waiting; /* otherwise they get only members newer than it */
    query->world = world;
    world->queries++;
    return GP_OK;
}

/* Points the query at the table's columns, if the table matches. */
static bool ecs_query_bind(gp_ecs_query *query, const gp_ecs_table *table) {
    const gp_ecs_query_desc *desc = &query->desc;
    if (table->is_lobby && !query->sees_lobbies) {
        return false;
    }
    for (size_t i = 0; i < GP_ECS_MAX_TERMS && desc->without[i] != 0; i++) {
        if (gp_ecs_table_find(table, desc->without[i]) != GP_ECS_NONE) {
            return false;
        }
    }
    for (size_t i = 0; i < GP_ECS_MAX_TERMS && desc->with[i] != 0; i++) {
        uint32_t place = gp_ecs_table_find(table, desc->with[i]);
        if (place == GP_ECS_NONE) {
            return false;
        }
        bool is_tag = place >= table->column_count;
        query->data[i] = is_tag ? NULL : table->columns[place].data;
        query->strides[i] = is_tag ? 0 : table->columns[place].stride;
    }
    return true;
}

static void ecs_query_leave_table(gp_ecs_query *query) {
    gp_ecs_table *table = query->table;
    if (table != NULL && --table->readers == 0 && table->is_home) {
        gp_ecs_table_expose_idle(query->world, table, false);
    }
    query->table = NULL;
}

/* The next table that could match, which takes the query's own list when it names a pool. */
static gp_ecs_table *ecs_query_candidate(gp_ecs_query *query, const gp_ecs_table *previous) {
    if (query->desc.pool != NULL) {
        return previous == NULL ? query->desc.pool->home : previous->next;
    }
    gp_ecs_table *table = NULL;
    while (table == NULL && query->next_table < query->world->tables.count) {
        table = gp_ecs_table_at(query->world, query->next_table++);
    }
    return table;
}

static bool ecs_query_enter_next_table(gp_ecs_query *query) {
    gp_ecs_table *table = query->table;
    ecs_query_leave_table(query);
    do {
        table = ecs_query_candidate(query, table);
    } while (table != NULL && !ecs_query_bind(query, table));
    if (table == NULL) {
        return false;
    }
    table->readers++;
    table->counts.fast_limit = 0; /* sends gets to the slow path, which looks at `readers` */
    query->table = table;
    query->active = true;
    query->next_row = query->desc.rows == GP_ECS_INACTIVE ? SIZE_MAX : 0;
    return true;
}

/* Returns and growth leave inactive rows unwritten, so they get their values only when seen. */
static void ecs_query_turn_to_inactive(gp_ecs_query *query) {
    gp_ecs_table *table = query->table;
    query->active = false;
    query->next_row = table->has_bits ? 0 : table->counts.live;
    gp_ecs_table_expose_idle(query->world, table, true);
    for (size_t row = query->next_row; row < table->counts.capacity; row++) {
        if (!gp_ecs_row_is_active(table, row)) {
            gp_ecs_row_reset(table->pool->from, row, NULL);
        }
    }
}

static unsigned ecs_count_bits(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (unsigned)(word * UINT64_C(0x0101010101010101) >> 56);
}

/* The wanted rows from `row` to the end of its word, with `row` as bit 0. */
static uint64_t ecs_query_bits_from(const gp_ecs_query *query, size_t row, size_t end) {
    if (row >= end) {
        return 0;
    }
    uint64_t word = query->table->bits[row / GP_ECS_WORD_ROWS];
    word = (query->active ? word : ~word) >> (row % GP_ECS_WORD_ROWS);
    return end - row < GP_ECS_WORD_ROWS ? word & (((uint64_t)1 << (end - row)) - 1) : word;
}

static bool ecs_query_next_bits(gp_ecs_query *query, size_t end) {
    size_t row = query->next_row;
    uint64_t word = 0;
    while (row < end && (word = ecs_query_bits_from(query, row, end)) == 0) {
        row = (row | (GP_ECS_WORD_ROWS - 1)) + 1;
    }
    if (word == 0) {
        return false;
    }
    query->first = row + gp_private_lowest_bit(word);
    if (row % GP_ECS_WORD_ROWS == 0 &&
        ecs_count_bits(word) < ECS_SHORT_RUN_ROWS * ecs_count_bits(word & ~(word << 1))) {
        query->count = 1;
        query->singles = word & (word - 1);
        query->singles_row = row;
        query->next_row = row + GP_ECS_WORD_ROWS;
        return true;
    }
    row = query->first;
    size_t run = 0;
    do {
        uint64_t gaps = ~ecs_query_bits_from(query, row, end);
        run = gaps == 0 ? GP_ECS_WORD_ROWS : gp_private_lowest_bit(gaps);
        row += run;
    } while (run != 0 && row % GP_ECS_WORD_ROWS == 0);
    query->count = row - query->first;
    query->next_row = row;
    return true;
}

static bool ecs_query_next_span(gp_ecs_query *query) {
    const gp_ecs_table *table = query->table;
    size_t end = query->active ? gp_ecs_table_extent(table) : table->counts.capacity;
    if (query->next_row >= end) {
        return false;
    }
    if (table->has_bits) {
        return ecs_query_next_bits(query, end);
    }
    query->first = query->next_row;
    query->count = end - query->first;
    query->next_row = end;
    return true;
}

bool gp_private_ecs_query_next(gp_ecs_query *query) {
    while (query->world != NULL) {
        const gp_ecs_table *table = query->table;
        if (table != NULL && ecs_query_next_span(query)) {
            return true;
        }
        if (table != NULL && query->active && query->desc.rows != GP_ECS_ACTIVE && table->is_home) {
            ecs_query_turn_to_inactive(query);
        } else if (!ecs_query_enter_next_table(query)) {
            gp_ecs_query_end(query);
        }
    }
    return false;
}

void gp_ecs_query_end(gp_ecs_query *query) {
    gp_ecs *world = query->world;
    if (world != NULL) {
        ecs_query_leave_table(query);
        world->queries--;
        if (world->queries == 0 && world->has_waiting) {
            (void)gp_ecs_catch_up(world); /* the next flush tries again, and gives the status */
        }
    }
    query->world = NULL;
    query->singles = 0;
    query->count = 0;
}

gp_entity gp_ecs_query_entity(const gp_ecs_query *query, size_t row) {
    if (row >= query->count || !query->active) {
        return (gp_entity){0, 0};
    }
    uint32_t index = query->table->entities[query->first + row];
    return (gp_entity){index, query->world->records[index].generation};
}
