#include "recording/heap.h"

#include "array.h"

enum {
    MAX_TEXT_BYTES = 512 << 20,
    MAX_ITEMS = 20000000, /* of each kind */
    MAX_PROCESSES = 1000000,
    MAX_ENTRY_VALUE = (1 << (32 - SC_HEAP_ENTRY_BITS)) - 1
};

_Static_assert((int)SC_MAX_EVENTS <= (int)MAX_ENTRY_VALUE, "an entry must hold any allocation");

static bool fail(sc_heap *heap, const char *cause) {
    if (heap->failure == NULL) {
        heap->failure = cause;
    }
    return false;
}

static bool room_for_one(sc_heap *heap, void *address, size_t *capacity, size_t count,
                         size_t item_bytes) {
    if (count == MAX_ITEMS) {
        return fail(heap, "more names, code addresses, stack frames or block sizes than the limit "
                          "of 20 million");
    }
    return heap->failure == NULL && (sc_array_reserve(address, capacity, count + 1, item_bytes) ||
                                     fail(heap, "out of memory"));
}

#define ROOM_FOR_ONE(heap, items, item)                                                            \
    room_for_one(heap, &(heap)->items, &(heap)->item##_capacity, (heap)->item##_count,             \
                 sizeof *(heap)->items)

void sc_heap_free(sc_heap *heap) {
    for (size_t i = 0; i < heap->text_count; i++) {
        free(heap->texts[i]);
    }
    for (size_t i = 0; i < heap->process_count; i++) {
        free(heap->processes[i].log);
    }
    free(heap->texts);
    free(heap->sources);
    free(heap->locations);
    free(heap->stacks);
    free(heap->requests);
    free(heap->processes);
    sc_name_table_free(&heap->text_indexes);
    sc_id_map_free(&heap->request_indexes);
    *heap = (sc_heap){0};
}

uint32_t sc_heap_add_text(sc_heap *heap, sc_text text) {
    uint32_t index = (uint32_t)heap->text_count;
    if (sc_name_table_find(&heap->text_indexes, text, &index)) {
        return index;
    }
    heap->text_bytes += text.length;
    if (heap->text_bytes > MAX_TEXT_BYTES) {
        fail(heap, "the names of functions and files pass the limit of 512 MiB");
    }
    if (!ROOM_FOR_ONE(heap, texts, text)) {
        return 0;
    }
    char *copy = sc_text_copy(text);
    if (copy == NULL || !sc_name_table_add(&heap->text_indexes, text, index)) {
        free(copy);
        fail(heap, "out of memory");
        return 0;
    }
    heap->texts[heap->text_count++] = copy;
    return index;
}

uint32_t sc_heap_add_location(sc_heap *heap, uint32_t module, uint64_t offset) {
    if (!ROOM_FOR_ONE(heap, locations, location)) {
        return 0;
    }
    heap->locations[heap->location_count] = (sc_heap_location){.offset = offset, .module = module};
    return (uint32_t)heap->location_count++;
}

void sc_heap_add_source(sc_heap *heap, uint32_t location, bool first, sc_heap_source source) {
    if (ROOM_FOR_ONE(heap, sources, source)) {
        sc_heap_location *described = &heap->locations[location];
        if (first) {
            described->first_source = (uint32_t)heap->source_count;
            described->source_count = 0;
        }
        described->source_count++;
        heap->sources[heap->source_count++] = source;
    }
}

uint32_t sc_heap_add_stack(sc_heap *heap, uint32_t location, uint32_t caller) {
    if (!ROOM_FOR_ONE(heap, stacks, stack)) {
        return 0;
    }
    heap->stacks[heap->stack_count] = (sc_heap_stack){location, caller};
    return (uint32_t)heap->stack_count++;
}

uint32_t sc_heap_add_request(sc_heap *heap, uint32_t stack, uint64_t bytes) {
    sc_heap_request request = {stack, SC_HEAP_MAX_BLOCK_BYTES + 1};
    if (bytes < request.bytes) {
        request.bytes = bytes > 0 ? (uint32_t)bytes : 1;
    }
    if (!ROOM_FOR_ONE(heap, requests, request)) {
        return 0;
    }
    bool added;
    sc_object *known =
        sc_id_map_put(&heap->request_indexes, (uint64_t)stack << 32 | request.bytes, &added);
    if (known == NULL) {
        fail(heap, "out of memory");
        return 0;
    }
    if (added) {
        known->slot = (uint32_t)heap->request_count;
        heap->requests[heap->request_count++] = request;
    }
    return known->slot;
}

uint32_t sc_heap_add_process(sc_heap *heap, sc_text name) {
    uint32_t text = sc_heap_add_text(heap, name);
    if (heap->process_count == MAX_PROCESSES) {
        fail(heap, "more processes than the limit of a million");
    }
    if (!ROOM_FOR_ONE(heap, processes, process)) {
        return 0;
    }
    heap->processes[heap->process_count] = (sc_heap_process){.name = text};
    return (uint32_t)heap->process_count++;
}

void sc_heap_add_wrapper(sc_heap *heap, const char *pattern) {
    if (heap->wrapper_count == SC_MAX_WRAPPERS) {
        fail(heap, "more wrappers than the limit of 256");
    } else {
        heap->wrappers[heap->wrapper_count++] = sc_heap_add_text(heap, sc_text_of(pattern));
    }
}

void sc_heap_log(sc_heap *heap, uint32_t process, sc_heap_entry entry, uint64_t value) {
    heap->full = heap->entry_count == SC_MAX_EVENTS;
    if (heap->failure != NULL || heap->full) {
        return;
    }
    sc_heap_process *logged = &heap->processes[process];
    if (!sc_array_reserve(&logged->log, &logged->log_capacity, logged->log_length + 1,
                          sizeof *logged->log)) {
        fail(heap, "out of memory");
        return;
    }
    /* Only the clock can pass the limit: a pause of over nine minutes is shortened to that. */
    uint32_t stored = value < MAX_ENTRY_VALUE ? (uint32_t)value : MAX_ENTRY_VALUE;
    logged->log[logged->log_length++] = stored << SC_HEAP_ENTRY_BITS | entry;
    heap->entry_count++;
    if (entry == SC_HEAP_ALLOCATE) {
        logged->allocation_count++;
    } else if (entry == SC_HEAP_FRAME) {
        logged->frame_counts[value]++;
    }
}
