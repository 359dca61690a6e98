#include "recording/heap.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    MAX_TEXT_BYTES = 512 << 20,
    MAX_ITEMS = 20000000, /* of each kind */
    MAX_PROCESSES = 1000000
};

_Static_assert(MAX_ITEMS < 1 << (64 - SC_HEAP_SIZE_BITS), "a request's key must hold its origin");

bool sc_heap_fail(sc_heap *heap, const char *cause) {
    if (heap->failure == NULL) {
        heap->failure = cause;
    }
    heap->stopped = true;
    return false;
}

/* Fails the heap where an array of `count` items may not grow. */
static bool has_room(sc_heap *heap, size_t count) {
    if (count == MAX_ITEMS) {
        sc_heap_fail(heap, "more names, code addresses, stack frames or block sizes than the limit "
                           "of 20 million");
    }
    return heap->failure == NULL;
}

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
    free(heap->named_heaps);
    free(heap->tags);
    free(heap->endings);
    free(heap->escaped);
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
    if (!has_room(heap, heap->text_count)) {
        return 0;
    }
    char *copy = sc_text_to_utf8(text);
    sc_name_table_add(&heap->text_indexes, text, index);
    SC_APPEND(heap->texts, heap->text_count) = copy;
    return index;
}

uint32_t sc_heap_add_location(sc_heap *heap, uint32_t module, uint64_t offset) {
    if (heap->play != NULL) {
        return (uint32_t)heap->location_count++;
    }
    if (!has_room(heap, heap->location_count)) {
        return 0;
    }
    SC_APPEND(heap->locations, heap->location_count) =
        (sc_heap_location){.offset = offset, .module = module};
    return (uint32_t)heap->location_count - 1;
}

void sc_heap_add_source(sc_heap *heap, uint32_t location, bool first, sc_heap_source source) {
    if (heap->play == NULL && has_room(heap, heap->source_count)) {
        sc_heap_location *described = &heap->locations[location];
        if (first) {
            described->first_source = (uint32_t)heap->source_count;
            described->source_count = 0;
        }
        described->source_count++;
        SC_APPEND(heap->sources, heap->source_count) = source;
    }
}

uint32_t sc_heap_add_stack(sc_heap *heap, uint32_t location, uint32_t caller) {
    if (heap->play != NULL) {
        return (uint32_t)heap->stack_count++;
    }
    if (!has_room(heap, heap->stack_count)) {
        return 0;
    }
    SC_APPEND(heap->stacks, heap->stack_count) = (sc_heap_stack){location, caller, 0};
    return (uint32_t)heap->stack_count - 1;
}

static bool is_typed(const sc_heap *heap, uint32_t stack) {
    return stack != SC_HEAP_NONE && heap->stacks[stack].tag != 0;
}

uint32_t sc_heap_add_typed_stack(sc_heap *heap, uint32_t stack, sc_heap_tag tag) {
    const uint32_t typed = sc_heap_add_stack(heap, 0, stack);
    if (heap->play != NULL || heap->failure != NULL) {
        return typed;
    }
    if (is_typed(heap, stack)) {
        sc_heap_fail(heap, "the file is damaged: a stack has two types");
        return 0;
    }
    if (heap->named_heaps[tag.heap].kind == SC_HEAP_COLLECTED) {
        tag.form = SC_FORM_LIBRARY_CLASS; /* unless the file goes on to say which */
    }
    SC_APPEND(heap->tags, heap->tag_count) = tag;
    heap->stacks[typed].tag = (uint32_t)heap->tag_count;
    return typed;
}

void sc_heap_set_form(sc_heap *heap, uint32_t typed_stack, sc_object_form form) {
    if (heap->play == NULL && heap->failure == NULL && is_typed(heap, typed_stack)) {
        sc_heap_tag *tag = &heap->tags[heap->stacks[typed_stack].tag - 1];
        tag->form = heap->named_heaps[tag->heap].kind == SC_HEAP_COLLECTED ? form : SC_FORM_NONE;
    }
}

static void remember(sc_id_map *indexes, uint64_t key, uint32_t index) {
    bool added = false;
    sc_id_map_put(indexes, key, &added)->slot = index;
}

static const sc_heap *surveyed(const sc_heap *heap) {
    return heap->play != NULL ? heap->play->surveyed : heap;
}

/* A play meets only what the survey has met. */
static bool may_add(sc_heap *heap, size_t count) {
    if (heap->play != NULL) {
        return sc_heap_fail(heap, SC_HEAP_CHANGED);
    }
    return has_room(heap, count);
}

uint32_t sc_heap_add_origin(sc_heap *heap, uint32_t stack) {
    const uint64_t key = (uint64_t)heap->process << 32 | stack;
    const sc_object *known = sc_id_map_find(&surveyed(heap)->origin_indexes, key);
    if (known != NULL) {
        return known->slot;
    }
    if (!may_add(heap, heap->origin_count)) {
        return 0;
    }
    const uint32_t origin = (uint32_t)heap->origin_count;
    sc_heap_origin made = {.process = heap->process, .stack = stack};
    if (is_typed(heap, stack)) {
        made.stack = heap->stacks[stack].caller;
        made.tag = heap->stacks[stack].tag;
    }
    SC_APPEND(heap->origins, heap->origin_count) = made;
    remember(&heap->origin_indexes, key, origin);
    return origin;
}

static uint32_t find_or_add_request(sc_heap *heap, sc_request wanted) {
    const uint64_t key = (uint64_t)wanted.origin << SC_HEAP_SIZE_BITS | wanted.bytes;
    const sc_object *known = sc_id_map_find(&surveyed(heap)->request_indexes, key);
    if (known != NULL) {
        return known->slot;
    }
    if (!may_add(heap, heap->request_count)) {
        return 0;
    }
    const uint32_t request = (uint32_t)heap->request_count;
    size_t allocation_count = request;
    SC_APPEND(heap->allocations, allocation_count) = 0;
    SC_APPEND(heap->requests, heap->request_count) = wanted;
    remember(&heap->request_indexes, key, request);
    return request;
}

uint32_t sc_heap_add_request(sc_heap *heap, uint32_t stack, uint64_t bytes) {
    bytes = MIN(MAX(bytes, 1), (UINT64_C(1) << SC_HEAP_SIZE_BITS) - 1);
    uint64_t key = (uint64_t)stack << 32 | bytes;
    struct sc_heap_recent *recent =
        &heap->recent[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SC_HEAP_RECENT_BITS)];
    if (recent->bytes != bytes || recent->stack != stack || recent->process != heap->process) {
        sc_request wanted = {sc_heap_add_origin(heap, stack), bytes};
        *recent =
            (struct sc_heap_recent){bytes, stack, heap->process, find_or_add_request(heap, wanted)};
    }
    return recent->request;
}

uint32_t sc_heap_add_process(sc_heap *heap, sc_text name) {
    uint32_t text = sc_heap_add_text(heap, name);
    if (heap->process_count == MAX_PROCESSES) {
        sc_heap_fail(heap, "more processes than the limit of a million");
    }
    if (!has_room(heap, heap->process_count)) {
        return 0;
    }
    SC_APPEND(heap->processes, heap->process_count) = (sc_heap_process){.name = text};
    return (uint32_t)heap->process_count - 1;
}

void sc_heap_add_wrapper(sc_heap *heap, const char *pattern) {
    if (heap->wrapper_count == SC_MAX_WRAPPERS) {
        sc_heap_fail(heap, "more wrappers than the limit of 256");
    } else {
        const uint32_t text = sc_heap_add_text(heap, sc_text_of(pattern));
        heap->wrappers[heap->wrapper_count++] = text;
    }
}

void sc_heap_add_note(sc_heap *heap, const char *note) {
    uint32_t text = sc_heap_add_text(heap, sc_text_of(note));
    if (heap->play == NULL && has_room(heap, heap->note_count)) {
        SC_APPEND(heap->notes, heap->note_count) = text;
    }
}

void sc_heap_name_thread(sc_heap *heap, uint32_t thread, const char *name) {
    uint32_t text = sc_heap_add_text(heap, sc_text_of(name));
    if (heap->play == NULL && has_room(heap, heap->thread_name_count)) {
        SC_APPEND(heap->thread_names, heap->thread_name_count) =
            (sc_heap_thread_name){heap->process, thread, text};
    }
}

void sc_heap_add_ending(sc_heap *heap, uint32_t pid, sc_ending ending) {
    if (heap->play == NULL && has_room(heap, heap->ending_count)) {
        SC_APPEND(heap->endings, heap->ending_count) = (sc_heap_ending){pid, ending};
    }
}

void sc_heap_add_escaped(sc_heap *heap, const char *name, uint64_t cpu_ms) {
    const uint32_t text = sc_heap_add_text(heap, sc_text_of(name));
    if (heap->play == NULL && has_room(heap, heap->escaped_count)) {
        SC_APPEND(heap->escaped, heap->escaped_count) =
            (sc_escaped_program){heap->texts[text], cpu_ms};
    }
}

void sc_heap_add_named_heap(sc_heap *heap, uint32_t name, sc_heap_kind kind) {
    if (heap->play == NULL) {
        SC_APPEND(heap->named_heaps, heap->named_heap_count) =
            (sc_named_heap){name, heap->process, kind};
    }
}

void sc_heap_mark_backing(sc_heap *heap, uint32_t stack, uint32_t named_heap) {
    const uint32_t origin = sc_heap_add_origin(heap, stack);
    if (heap->play == NULL && heap->failure == NULL) {
        heap->origins[origin].backs = named_heap + 1;
    }
}

void sc_heap_count_unmatched(sc_heap *heap, uint32_t typed_stack) {
    const uint32_t origin = sc_heap_add_origin(heap, typed_stack);
    if (heap->play == NULL && heap->failure == NULL) {
        heap->origins[origin].unmatched_frees++;
    }
}
