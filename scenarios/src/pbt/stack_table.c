#include "pbt/stack_table.h"

#include <stdlib.h>

void sc_stack_table_free(sc_stack_table *table) {
    for (uint32_t i = 0; i < table->module_count; i++) {
        free((char *)table->modules[i].path);
    }
    free(table->modules);
    free(table->locations);
    sc_name_table_free(&table->module_numbers);
    sc_name_table_free(&table->location_numbers);
    sc_name_table_free(&table->stack_numbers);
}

uint32_t sc_stack_table_module(sc_stack_table *table, sc_pbt_encoder *out, sc_code_file file) {
    uint64_t key = sc_text_hash(sc_text_of(file.path), 0) ^ file.stamp;
    sc_text text = {(const char *)&key, sizeof key};
    uint32_t number = table->module_count;
    if (sc_name_table_find(&table->module_numbers, text, &number)) {
        return number;
    }
    char *copy = sc_copy_text(file.path);
    SC_APPEND(table->modules, table->module_count) = (sc_code_file){copy, file.stamp, file.pid};
    sc_name_table_add(&table->module_numbers, text, number);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_MODULE);
    sc_pbt_put_text(out, copy);
    return number;
}

uint32_t sc_stack_table_location(sc_stack_table *table, sc_pbt_encoder *out,
                                 const sc_address_space *space, uint64_t address) {
    const sc_mapping *mapping = sc_address_space_find(space, address);
    uint32_t module = mapping != NULL
                          ? mapping->module
                          : sc_stack_table_module(table, out, (sc_code_file){.path = ""});
    uint64_t offset = mapping != NULL ? address - mapping->bias : address;
    uint64_t key[] = {module, offset};
    sc_text text = {(const char *)key, sizeof key};
    uint32_t number = table->location_count;
    if (sc_name_table_find(&table->location_numbers, text, &number)) {
        return number;
    }
    SC_APPEND(table->locations, table->location_count) =
        (sc_code_location){table->modules[module], module, offset};
    sc_name_table_add(&table->location_numbers, text, number);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_LOCATION);
    sc_pbt_put(out, module);
    sc_pbt_put(out, offset);
    return number;
}

uint32_t sc_stack_table_stack(sc_stack_table *table, sc_pbt_encoder *out,
                              const sc_address_space *space, sc_recent_locations *recent,
                              const uint64_t *addresses, size_t depth) {
    uint32_t locations[SC_CHANNEL_MAX_DEPTH] = {0};
    for (size_t i = 0; i < depth; i++) {
        const size_t at = addresses[i] % SC_RECENT_LOCATIONS;
        if (recent->numbers[at] == 0 || recent->addresses[at] != addresses[i]) {
            recent->addresses[at] = addresses[i];
            /* One byte back from a return address is the call, which may be on an earlier line. */
            recent->numbers[at] = 1 + sc_stack_table_location(table, out, space, addresses[i] - 1);
        }
        locations[i] = recent->numbers[at] - 1;
    }
    sc_text text = {(const char *)locations, depth * sizeof *locations};
    uint32_t number = table->stack_numbers.count;
    if (sc_name_table_find(&table->stack_numbers, text, &number)) {
        return number;
    }
    sc_name_table_add(&table->stack_numbers, text, number);
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_STACK);
    sc_pbt_put(out, depth);
    while (depth > 0) {
        sc_pbt_put(out, locations[--depth]);
    }
    return number;
}

/* It is a byte short of whole locations, and so is never the key of a plain stack. */
#define TYPED_KEY(typed)                                                                           \
    ((sc_text){(const char *)(const uint32_t[]){(typed).stack, (typed).heap, (typed).type, 0},     \
               4 * sizeof(uint32_t) - 1})

bool sc_stack_table_find_typed(const sc_stack_table *table, sc_typed_stack typed,
                               uint32_t *number) {
    return sc_name_table_find(&table->stack_numbers, TYPED_KEY(typed), number);
}

uint32_t sc_stack_table_typed(sc_stack_table *table, sc_pbt_encoder *out, sc_typed_stack typed,
                              const char *type_name) {
    uint32_t number = table->stack_numbers.count;
    if (!sc_stack_table_find_typed(table, typed, &number)) {
        sc_name_table_add(&table->stack_numbers, TYPED_KEY(typed), number);
        SC_PBT_WRITE(out, SC_PBT_TYPED_STACK, type_name, typed.stack, typed.heap);
    }
    return number;
}
