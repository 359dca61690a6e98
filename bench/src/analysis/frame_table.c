#include "analysis/frame_table.h"

#include <stdlib.h>

pb_frame_table pb_frame_table_create(size_t stack_count) {
    return (pb_frame_table){.first_cells = sc_alloc(stack_count, sizeof(uint32_t))};
}

void pb_frame_table_free(pb_frame_table *table) {
    free(table->first_cells);
    free(table->cells);
    free(table->usages);
    free(table->waits);
}

void pb_frame_table_clear(pb_frame_table *table) {
    for (size_t i = 0; i < table->cell_count; i++) {
        table->first_cells[table->cells[i].stack] = 0;
    }
    table->cell_count = 0;
    table->usage_count = 0;
    table->wait_count = 0;
    table->process_faults = 0;
}

void pb_frame_table_add_usage(pb_frame_table *table, pb_table_usage usage) {
    for (size_t i = 0; i < table->usage_count; i++) {
        if (table->usages[i].thread == usage.thread && table->usages[i].kind == usage.kind) {
            table->usages[i].amount += usage.amount;
            return;
        }
    }
    SC_RESERVE(table->usages, table->usage_capacity, table->usage_count + 1);
    table->usages[table->usage_count++] = usage;
}

void pb_frame_table_add_wait(pb_frame_table *table, pb_table_wait wait) {
    SC_RESERVE(table->waits, table->wait_capacity, table->wait_count + 1);
    table->waits[table->wait_count++] = wait;
}

pb_heap_use *pb_frame_table_add_cell(pb_frame_table *table, uint32_t stack, uint32_t thread) {
    SC_RESERVE(table->cells, table->cell_capacity, table->cell_count + 1);
    pb_table_cell *cell = &table->cells[table->cell_count++];
    *cell = (pb_table_cell){.stack = stack, .thread = thread, .next = table->first_cells[stack]};
    table->first_cells[stack] = (uint32_t)table->cell_count;
    return &cell->use;
}
