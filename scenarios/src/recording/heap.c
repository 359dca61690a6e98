#include "recording/heap.h"

#include "array.h"

enum {
    MAX_TEXT_BYTES = 512 << 20,
    MAX_ITEMS = 20000000, /* of each kind */
    MAX_PROCESSES = 1000000
};

bool sc_heap_fail(sc_heap *heap, const char *cause) {
    if (heap->failure == NULL) {
        heap->failure = cause;
    }
    heap->stopped = true;
    return false;
}

static bool room_for_one(sc_heap *heap, void *address, size_t *capacity, size_t count,
                         size_t item_bytes) {
    if (count == MAX_ITEMS) {
        return sc_heap_fail(
            heap, "more names, code addresses, stack frames or block sizes than the limit "
                  "of 20 million");
    }
    return heap->failure == NULL && (sc_array_reserve(address, capacity, count + 1, item_bytes) ||
                                     sc_heap_fail(heap, "out of memory"));
}

#define ROOM_FOR_ONE(heap, items, item)                                                            \
    room_for_one(heap, &(heap)->items, &(heap)->item##_capacity, (heap)->item##_count,             \
                 sizeof *(heap)->items)

void sc_heap_free(sc_heap *heap) {
    for (size_t i = 0; i < heap->text_count; i++) {
        free(heap->texts[i]);
    }
    for (size_t i = 0; i < heap->process_count; i++) {
        free(heap->processes[i].frames);
    }
    free(heap->texts);
    free(heap->sources);
    free(heap->locations);
    free(heap->stacks);
    free(heap->origins);
    free(heap->requests);
    free(heap->allocations);
    free(heap->ticks);
    free(heap->thread_names);
    free(heap->notes);
    free(heap->processes);
    sc_name_table_free(&heap->text_indexes);
    sc_id_map_free(&heap->origin_indexes);
    sc_id_map_free(&heap->request_indexes);
    *heap = (sc_heap){0};
}

uint32_t sc_heap_add_text(sc_heap *heap, sc_text text) {
    uint32_t index = (uint32_t)heap->text_count;
    if (heap->play != NULL || sc_name_table_find(&heap->text_indexes, text, &index)) {
        return index;
    }
    heap->text_bytes += text.length;
    if (heap->text_bytes > MAX_TEXT_BYTES) {
        sc_heap_fail(heap, "the names of functions and files pass the limit of 512 MiB");
    }
    if (!ROOM_FOR_ONE(heap, texts, text)) {
        return 0;
    }
    char *copy = sc_text_copy(text);
    sc_name_table_add(&heap->text_indexes, text, index);
    heap->texts[heap->text_count++] = copy;
    return index;
}

uint32_t sc_heap_add_location(sc_heap *heap, uint32_t module, uint64_t offset) {
    if (heap->play != NULL) {
        return (uint32_t)heap->location_count++;
    }
    if (!ROOM_FOR_ONE(heap, locations, location)) {
        return 0;
    }
    heap->locations[heap->location_count] = (sc_heap_location){.offset = offset, .module = module};
    return (uint32_t)heap->location_count++;
}

void sc_heap_add_source(sc_heap *heap, uint32_t location, bool first, sc_heap_source source) {
    if (heap->play == NULL && ROOM_FOR_ONE(heap, sources, source)) {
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
    if (heap->play != NULL) {
        return (uint32_t)heap->stack_count++;
    }
    if (!ROOM_FOR_ONE(heap, stacks, stack)) {
        return 0;
    }
    heap->stacks[heap->stack_count] = (sc_heap_stack){location, caller};
    return (uint32_t)heap->stack_count++;
}

static bool find(const sc_id_map *indexes, uint64_t key, uint32_t *index) {
    const sc_object *known = sc_id_map_find(indexes, key);
    *index = known != NULL ? known->slot : 0;
    return known != NULL;
}

static uint32_t remember(sc_heap *heap, sc_id_map *indexes, uint64_t key, size_t index) {
    bool added;
    sc_object *fresh = sc_id_map_put(indexes, key, &added);
    if (fresh == NULL) {
        sc_heap_fail(heap, "out of memory");
        return 0;
    }
    return fresh->slot = (uint32_t)index;
}

static const sc_heap *surveyed(const sc_heap *heap) {
    return heap->play != NULL ? heap->play->surveyed : heap;
}

static bool may_add(sc_heap *heap) {
    return heap->play == NULL || sc_heap_fail(heap, SC_HEAP_CHANGED);
}

uint32_t sc_heap_add_origin(sc_heap *heap, uint32_t stack) {
    uint64_t key = (uint64_t)heap->process << 32 | stack;
    uint32_t origin;
    if (find(&surveyed(heap)->origin_indexes, key, &origin) || !may_add(heap) ||
        !ROOM_FOR_ONE(heap, origins, origin)) {
        return origin;
    }
    heap->origins[heap->origin_count] = (sc_heap_origin){heap->process, stack};
    return remember(heap, &heap->origin_indexes, key, heap->origin_count++);
}

static uint32_t find_or_add_request(sc_heap *heap, sc_request wanted) {
    uint64_t key = (uint64_t)wanted.origin << 32 | wanted.bytes;
    uint32_t request;
    if (find(&surveyed(heap)->request_indexes, key, &request) || !may_add(heap) ||
        !ROOM_FOR_ONE(heap, requests, request) ||
        !room_for_one(heap, &heap->allocations, &heap->allocation_capacity, heap->request_count,
                      sizeof *heap->allocations)) {
        return request;
    }
    heap->requests[heap->request_count] = wanted;
    heap->allocations[heap->request_count] = 0;
    return remember(heap, &heap->request_indexes, key, heap->request_count++);
}

uint32_t sc_heap_add_request(sc_heap *heap, uint32_t stack, uint64_t bytes) {
    bytes = bytes > SC_HEAP_MAX_BLOCK_BYTES ? SC_HEAP_MAX_BLOCK_BYTES + 1 : bytes > 0 ? bytes : 1;
    uint64_t key = (uint64_t)stack << 32 | bytes;
    struct sc_heap_recent *recent =
        &heap->recent[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SC_HEAP_RECENT_BITS)];
    if (recent->stack_and_bytes != key || recent->process != heap->process) {
        sc_request wanted = {sc_heap_add_origin(heap, stack), (uint32_t)bytes};
        *recent = (struct sc_heap_recent){key, heap->process, find_or_add_request(heap, wanted)};
    }
    return recent->request;
}

uint32_t sc_heap_add_process(sc_heap *heap, sc_text name) {
    uint32_t text = sc_heap_add_text(heap, name);
    if (heap->process_count == MAX_PROCESSES) {
        sc_heap_fail(heap, "more processes than the limit of a million");
    }
    if (!ROOM_FOR_ONE(heap, processes, process)) {
        return 0;
    }
    heap->processes[heap->process_count] = (sc_heap_process){.name = text};
    return (uint32_t)heap->process_count++;
}

void sc_heap_add_wrapper(sc_heap *heap, const char *pattern) {
    if (heap->wrapper_count == SC_MAX_WRAPPERS) {
        sc_heap_fail(heap, "more wrappers than the limit of 256");
    } else {
        heap->wrappers[heap->wrapper_count++] = sc_heap_add_text(heap, sc_text_of(pattern));
    }
}

void sc_heap_add_note(sc_heap *heap, const char *note) {
    uint32_t text = sc_heap_add_text(heap, sc_text_of(note));
    if (heap->play == NULL && ROOM_FOR_ONE(heap, notes, note)) {
        heap->notes[heap->note_count++] = text;
    }
}

void sc_heap_name_thread(sc_heap *heap, uint32_t thread, const char *name) {
    uint32_t text = sc_heap_add_text(heap, sc_text_of(name));
    if (heap->play == NULL && ROOM_FOR_ONE(heap, thread_names, thread_name)) {
        heap->thread_names[heap->thread_name_count++] =
            (sc_heap_thread_name){heap->process, thread, text};
    }
}
