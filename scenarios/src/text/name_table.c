#include "text/name_table.h"

#include <stdlib.h>
#include <string.h>

typedef struct sc_name_entry {
    size_t end; /* in the table's text, after the name and its NUL; 0 in an empty entry */
    size_t length;
    uint32_t hash;
    uint32_t value;
} sc_name_entry;

static const char *name_of(const sc_name_table *table, const sc_name_entry *entry) {
    return table->text + entry->end - 1 - entry->length;
}

void sc_name_table_free(sc_name_table *table) {
    free(table->text);
    free(table->entries);
    *table = (sc_name_table){0};
}

bool sc_name_table_find(const sc_name_table *table, sc_text name, uint32_t *value) {
    if (table->count == 0) {
        return false;
    }
    uint32_t hash = (uint32_t)sc_text_hash(name, 0);
    uint32_t mask = table->capacity - 1;
    for (uint32_t at = hash & mask; table->entries[at].end != 0; at = (at + 1) & mask) {
        const sc_name_entry *entry = &table->entries[at];
        if (entry->hash == hash && entry->length == name.length &&
            memcmp(name_of(table, entry), name.start, name.length) == 0) {
            *value = entry->value;
            return true;
        }
    }
    return false;
}

static void place(sc_name_entry *entries, uint32_t capacity, sc_name_entry entry) {
    uint32_t at = entry.hash & (capacity - 1);
    while (entries[at].end != 0) {
        at = (at + 1) & (capacity - 1);
    }
    entries[at] = entry;
}

static void grow(sc_name_table *table) {
    uint32_t capacity = table->capacity == 0 ? 256 : table->capacity * 2;
    sc_name_entry *entries = sc_alloc(capacity, sizeof *entries);
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].end != 0) {
            place(entries, capacity, table->entries[i]);
        }
    }
    free(table->entries);
    table->entries = entries;
    table->capacity = capacity;
}

void sc_name_table_add(sc_name_table *table, sc_text name, uint32_t value) {
    if (table->count >= table->capacity / 2) {
        grow(table);
    }
    SC_RESERVE(table->text, table->text_capacity, table->text_bytes + name.length + 1);
    memcpy(table->text + table->text_bytes, name.start, name.length);
    table->text_bytes += name.length;
    table->text[table->text_bytes++] = '\0';
    place(table->entries, table->capacity,
          (sc_name_entry){table->text_bytes, name.length, (uint32_t)sc_text_hash(name, 0), value});
    table->count++;
}

bool sc_name_table_continues(const sc_name_table *table, sc_text start) {
    for (uint32_t i = 0; i < table->capacity; i++) {
        const sc_name_entry *entry = &table->entries[i];
        if (entry->length > start.length &&
            memcmp(name_of(table, entry), start.start, start.length) == 0) {
            return true;
        }
    }
    return false;
}
