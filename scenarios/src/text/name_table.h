/* A hash table from exact text to a number. A zeroed table is empty. */
#ifndef SCENARIOS_NAME_TABLE_H
#define SCENARIOS_NAME_TABLE_H

#include "text/text.h"

typedef struct sc_name_table {
    struct sc_name_entry *entries;
    uint32_t capacity;
    uint32_t count;
    /* All the names in one block, since a recording has too many to free one by one. */
    char *text;
    size_t text_bytes, text_capacity;
} sc_name_table;

void sc_name_table_free(sc_name_table *table);
bool sc_name_table_find(const sc_name_table *table, sc_text name, uint32_t *value);

/* Whether a longer name starts with `start`. Reads the whole table. */
bool sc_name_table_continues(const sc_name_table *table, sc_text start);

/* Copies a name that is not in the table yet. */
void sc_name_table_add(sc_name_table *table, sc_text name, uint32_t value);

#endif
