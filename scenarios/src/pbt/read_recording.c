/* Reads the records that write_recording.c writes. */
#include "pbt/decoder.h"

#include "array.h"
#include "recording/heap.h"

enum {
    MAX_DEPTH = 1024, /* of a stack, and of the calls inlined at one location */
    MAX_INDEXES = 20000000
};

/* From the file's numbering to the heap's. */
typedef struct index_list {
    uint32_t *items;
    size_t count, capacity;
} index_list;

typedef struct recording_reader {
    sc_pbt_decoder *in;
    sc_builder *builder;
    sc_heap heap;
    index_list modules;
    index_list stacks;
    uint32_t process;
} recording_reader;

static void append(recording_reader *reader, index_list *list, uint32_t index) {
    if (list->count == MAX_INDEXES) {
        sc_pbt_damaged(reader->in, "it has too many modules or stacks");
    } else if (sc_array_reserve(&list->items, &list->capacity, list->count + 1, sizeof index)) {
        list->items[list->count++] = index;
    } else {
        reader->heap.failure = "out of memory";
    }
}

static uint32_t read_text(recording_reader *reader) {
    return sc_heap_add_text(&reader->heap, sc_text_of(sc_pbt_get_text(reader->in)));
}

static void read_location(recording_reader *reader) {
    uint32_t module = sc_pbt_get_below(reader->in, reader->modules.count);
    uint64_t offset = sc_pbt_get(reader->in);
    if (module < reader->modules.count) {
        sc_heap_add_location(&reader->heap, reader->modules.items[module], offset);
    }
}

static void read_sources(recording_reader *reader) {
    uint32_t location = sc_pbt_get_below(reader->in, reader->heap.location_count);
    uint32_t count = sc_pbt_get_below(reader->in, MAX_DEPTH);
    for (uint32_t i = 0; i < count && reader->in->damage == NULL; i++) {
        sc_heap_source source = {.function = read_text(reader)};
        source.file = read_text(reader);
        source.line = sc_pbt_get_u32(reader->in);
        sc_heap_add_source(&reader->heap, location, i == 0, source);
    }
}

static void read_stack(recording_reader *reader) {
    uint32_t stack = SC_HEAP_NONE;
    for (uint32_t depth = sc_pbt_get_below(reader->in, MAX_DEPTH); depth > 0; depth--) {
        uint32_t location = sc_pbt_get_below(reader->in, reader->heap.location_count);
        stack = sc_heap_add_stack(&reader->heap, location, stack);
    }
    append(reader, &reader->stacks, stack);
}

static bool has_process(recording_reader *reader) {
    if (reader->heap.processes == NULL) {
        sc_pbt_damaged(reader->in, "an event comes before any process");
        return false;
    }
    return true;
}

static void log_entry(recording_reader *reader, sc_heap_entry entry, uint64_t value) {
    if (has_process(reader)) {
        sc_heap_log(&reader->heap, reader->process, entry, value);
    }
}

static void skip_numbers(sc_pbt_decoder *in, uint64_t count) {
    for (; count > 0 && in->damage == NULL; count--) {
        sc_pbt_get(in);
    }
}

static void read_other(recording_reader *reader, uint64_t record) {
    sc_pbt_decoder *in = reader->in;
    switch (record) {
    case SC_PBT_NOTE:
        sc_builder_note(reader->builder, "%s", sc_pbt_get_text(in));
        break;
    case SC_PBT_WRAPPER:
        sc_heap_add_wrapper(&reader->heap, sc_pbt_get_text(in));
        break;
    case SC_PBT_PROCESS:
        reader->process = sc_heap_add_process(&reader->heap, sc_text_of(sc_pbt_get_text(in)));
        break;
    case SC_PBT_SWITCH:
        reader->process = sc_pbt_get_below(in, reader->heap.process_count);
        break;
    case SC_PBT_MODULE:
        append(reader, &reader->modules, read_text(reader));
        break;
    case SC_PBT_LOCATION:
        read_location(reader);
        break;
    case SC_PBT_SOURCE:
        read_sources(reader);
        break;
    case SC_PBT_STACK:
        read_stack(reader);
        break;
    case SC_PBT_RESIZE:
        log_entry(reader, SC_HEAP_RESIZE, 0);
        break;
    case SC_PBT_STRAY_FREE:
        if (has_process(reader)) {
            reader->heap.processes[reader->process].stray_frees++;
        }
        break;
    case SC_PBT_CLOCK:
        log_entry(reader, SC_HEAP_CLOCK, sc_pbt_get(in));
        break;
    case SC_PBT_FRAME:
        log_entry(reader, SC_HEAP_FRAME, sc_pbt_get_below(in, SC_FRAME_SOURCE_COUNT));
        break;
    case SC_PBT_METHOD:
        skip_numbers(in, 2);
        break;
    case SC_PBT_ALLOCATOR_TIME:
        skip_numbers(in, 1);
        skip_numbers(in, UINT64_C(3) * sc_pbt_get_u32(in));
        break;
    case SC_PBT_THREAD_USAGE:
        skip_numbers(in, 1 + SC_THREAD_USAGE_COUNT);
        break;
    case SC_PBT_PROCESS_USAGE:
        skip_numbers(in, SC_PROCESS_USAGE_COUNT);
        break;
    case SC_PBT_THREAD_NAME:
        skip_numbers(in, 1);
        sc_pbt_get_text(in);
        break;
    default:
        sc_pbt_damaged(in, "it has a record of an unknown kind");
    }
}

static void read_event(recording_reader *reader, sc_pbt_op op, uint64_t value) {
    uint64_t bytes = op == SC_PBT_SPAWN ? sc_pbt_get(reader->in) : 0;
    /* A full heap skips events, but goes on for the names, which come last. */
    if (reader->heap.full || !has_process(reader)) {
        return;
    }
    uint32_t allocations = reader->heap.processes[reader->process].allocation_count;
    if (op == SC_PBT_THREAD) {
        log_entry(reader, SC_HEAP_THREAD, value);
    } else if (op == SC_PBT_SPAWN && value < reader->stacks.count) {
        log_entry(reader, SC_HEAP_ALLOCATE,
                  sc_heap_add_request(&reader->heap, reader->stacks.items[value], bytes));
    } else if (op == SC_PBT_DESPAWN && value < allocations) {
        log_entry(reader, SC_HEAP_FREE, allocations - 1 - value);
    } else {
        sc_pbt_damaged(reader->in, "an event names a stack or a block that does not exist");
    }
}

bool sc_pbt_read_recording(sc_pbt_decoder *decoder, const sc_load_options *options,
                           sc_builder *builder, sc_error *error) {
    recording_reader reader = {.in = decoder, .builder = builder};
    sc_pbt_op op;
    uint64_t value;
    while (reader.heap.failure == NULL && sc_pbt_next(decoder, &op, &value)) {
        if (op == SC_PBT_OTHER) {
            read_other(&reader, value);
        } else {
            read_event(&reader, op, value);
        }
    }
    bool built = decoder->damage == NULL && sc_heap_build(&reader.heap, options, builder, error);
    free(reader.modules.items);
    free(reader.stacks.items);
    sc_heap_free(&reader.heap);
    return built;
}
