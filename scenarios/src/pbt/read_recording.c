/* Reads the records that write_recording.c writes. */
#include "pbt/decoder.h"

#include "pbt/read_facts.h"
#include "recording/entries.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 1024, /* of a stack, and of the calls inlined at one location */
    MAX_INDEXES = 20000000,
    YOUNG_BLOCKS = 1 << 16
};

/* From the file's numbering to the heap's. */
typedef struct index_list {
    uint32_t *items;
    size_t count;
} index_list;

typedef struct recording_reader {
    sc_pbt_decoder *in;
    sc_heap *heap;
    index_list modules;
    index_list stacks;
    size_t heap_count;
    /* The live blocks of the process that is playing, by the number of their allocation. Most die
     * young, and never reach the map. */
    uint64_t allocations;
    uint32_t *young; /* a block + 1, at its number modulo YOUNG_BLOCKS */
    sc_id_map old;
} recording_reader;

static void append(recording_reader *reader, index_list *list, uint32_t index) {
    if (list->count == MAX_INDEXES) {
        sc_pbt_damaged(reader->in, "it has too many modules or stacks");
    } else {
        SC_APPEND(list->items, list->count) = index;
    }
}

static uint32_t read_text(recording_reader *reader) {
    return sc_heap_add_text(reader->heap, sc_text_of(sc_pbt_get_text(reader->in)));
}

static void read_location(recording_reader *reader) {
    uint32_t module = sc_pbt_get_below(reader->in, reader->modules.count);
    uint64_t offset = sc_pbt_get(reader->in);
    if (module < reader->modules.count) {
        sc_heap_add_location(reader->heap, reader->modules.items[module], offset);
    }
}

static void read_sources(recording_reader *reader) {
    uint32_t location = sc_pbt_get_below(reader->in, reader->heap->location_count);
    uint32_t count = sc_pbt_get_below(reader->in, MAX_DEPTH);
    for (uint32_t i = 0; i < count && reader->in->damage == NULL; i++) {
        sc_heap_source source = {.function = read_text(reader)};
        source.file = read_text(reader);
        source.line = sc_pbt_get_u32(reader->in);
        sc_heap_add_source(reader->heap, location, i == 0, source);
    }
}

static void read_stack(recording_reader *reader) {
    uint32_t stack = SC_HEAP_NONE;
    for (uint32_t depth = sc_pbt_get_below(reader->in, MAX_DEPTH); depth > 0; depth--) {
        uint32_t location = sc_pbt_get_below(reader->in, reader->heap->location_count);
        stack = sc_heap_add_stack(reader->heap, location, stack);
    }
    append(reader, &reader->stacks, stack);
}

static uint32_t read_stack_number(recording_reader *reader, uint64_t number) {
    if (number < reader->stacks.count) {
        return reader->stacks.items[number];
    }
    sc_pbt_damaged(reader->in, "an event names a stack or a block that does not exist");
    return SC_HEAP_NONE;
}

static uint16_t read_thread(recording_reader *reader) {
    return (uint16_t)(sc_pbt_get(reader->in) % SC_MAX_THREADS);
}

static void read_allocator_time(recording_reader *reader) {
    const uint16_t thread = read_thread(reader);
    uint64_t number = 0;
    for (uint32_t left = sc_pbt_get_u32(reader->in); left > 0 && !reader->in->damage; left--) {
        number += sc_pbt_get_u32(reader->in);
        const uint32_t origin = sc_heap_add_origin(reader->heap, read_stack_number(reader, number));
        uint64_t units = sc_pbt_get_u32(reader->in);
        units += sc_pbt_get_u32(reader->in);
        sc_heap_pass_on(reader->heap, (sc_entry){SC_ENTRY_ALLOCATOR_NS, thread, origin,
                                                 units * SC_PBT_TIME_UNIT_NS});
    }
}

static void read_usage(recording_reader *reader, sc_entry entry, uint32_t count) {
    for (; entry.subject < count; entry.subject++) {
        entry.value = sc_pbt_get(reader->in);
        if (entry.value > 0) {
            sc_heap_pass_on(reader->heap, entry);
        }
    }
}

/* A record that belongs to the current process. */
static void read_entry(recording_reader *reader, uint64_t record) {
    sc_pbt_decoder *in = reader->in;
    sc_heap *heap = reader->heap;
    if (record == SC_PBT_RESIZE) {
        sc_heap_pass_on(heap, (sc_entry){.kind = SC_ENTRY_RESIZE});
    } else if (record == SC_PBT_STRAY_FREE) {
        sc_heap_release(heap, SC_HEAP_NONE);
    } else if (record == SC_PBT_CLOCK) {
        sc_heap_pass_time(heap, sc_pbt_get(in));
    } else if (record == SC_PBT_FRAME) {
        sc_heap_end_frame(heap, sc_pbt_get_below(in, SC_FRAME_SOURCE_COUNT));
    } else if (record == SC_PBT_ALLOCATOR_TIME) {
        read_allocator_time(reader);
    } else if (record == SC_PBT_THREAD_USAGE) {
        read_usage(reader, (sc_entry){SC_ENTRY_THREAD_USAGE, read_thread(reader), 0, 0},
                   SC_THREAD_USAGE_COUNT);
    } else if (record == SC_PBT_PROCESS_USAGE) {
        read_usage(reader, (sc_entry){.kind = SC_ENTRY_PROCESS_USAGE}, SC_PROCESS_USAGE_COUNT);
    } else if (record == SC_PBT_THREAD_NAME) {
        const uint16_t thread = read_thread(reader);
        sc_heap_name_thread(heap, thread, sc_pbt_get_text(in));
    } else {
        sc_pbt_damaged(in, "it has a record of an unknown kind");
    }
}

static void switch_process(sc_heap *heap, uint32_t process) {
    if (heap->process_count > 0) {
        heap->processes[heap->process].thread = heap->thread;
        heap->process = process;
        heap->thread = heap->processes[process].thread;
    }
}

/* Gives false for a record that is no definition. */
static bool read_definition(recording_reader *reader, uint64_t record) {
    sc_pbt_decoder *in = reader->in;
    sc_heap *heap = reader->heap;
    switch (record) {
    case SC_PBT_NOTE:
        sc_heap_add_note(heap, sc_pbt_get_text(in));
        return true;
    case SC_PBT_WRAPPER:
        sc_heap_add_wrapper(heap, sc_pbt_get_text(in));
        return true;
    case SC_PBT_PROCESS:
        switch_process(heap, sc_heap_add_process(heap, sc_text_of(sc_pbt_get_text(in))));
        return true;
    case SC_PBT_SWITCH:
        switch_process(heap, sc_pbt_get_below(in, heap->process_count));
        return true;
    case SC_PBT_MODULE:
        append(reader, &reader->modules, read_text(reader));
        return true;
    case SC_PBT_LOCATION:
        read_location(reader);
        return true;
    case SC_PBT_SOURCE:
        read_sources(reader);
        return true;
    case SC_PBT_STACK:
        read_stack(reader);
        return true;
    case SC_PBT_METHOD:
        heap->timed = true;
        heap->stack_depth = sc_pbt_get_u32(in);
        heap->fault_ns = sc_pbt_get(in);
        return true;
    default:
        return false;
    }
}

/* A kind from a later release is taken for an engine's. */
static void read_heap(recording_reader *reader) {
    const uint64_t kind = sc_pbt_get(reader->in);
    const uint32_t name = read_text(reader);
    if (reader->heap_count == SC_MAX_HEAPS) {
        sc_pbt_damaged(reader->in, "it has too many heaps");
        return;
    }
    reader->heap_count++;
    sc_heap_add_named_heap(reader->heap, name,
                           kind < SC_HEAP_KIND_COUNT ? (sc_heap_kind)kind : SC_HEAP_ENGINE);
}

static void read_typed_stack(recording_reader *reader) {
    const uint32_t stack = read_stack_number(reader, sc_pbt_get(reader->in));
    sc_heap_tag tag = {.heap = sc_pbt_get_below(reader->in, reader->heap_count)};
    tag.type = read_text(reader);
    if (reader->in->damage == NULL) {
        append(reader, &reader->stacks, sc_heap_add_typed_stack(reader->heap, stack, tag));
    }
}

static void read_backing(recording_reader *reader) {
    const uint32_t stack = read_stack_number(reader, sc_pbt_get(reader->in));
    const uint32_t named_heap = sc_pbt_get_below(reader->in, reader->heap_count);
    if (reader->in->damage == NULL) {
        sc_heap_mark_backing(reader->heap, stack, named_heap);
    }
}

/* A form from a later release is taken for a library's class. */
static void read_form(recording_reader *reader) {
    const uint32_t stack = read_stack_number(reader, sc_pbt_get(reader->in));
    const uint64_t form = sc_pbt_get(reader->in);
    if (reader->in->damage == NULL) {
        sc_heap_set_form(reader->heap, stack,
                         form < SC_FORM_COUNT ? (sc_object_form)form : SC_FORM_LIBRARY_CLASS);
    }
}

static void read_sized_entry(recording_reader *reader, uint64_t record) {
    if (record == SC_PBT_HEAP) {
        read_heap(reader);
    } else if (record == SC_PBT_TYPED_STACK) {
        read_typed_stack(reader);
    } else if (record == SC_PBT_FORM) {
        read_form(reader);
    } else if (record == SC_PBT_BACKING) {
        read_backing(reader);
    } else if (record == SC_PBT_UNMATCHED_FREE) {
        sc_heap_count_unmatched(reader->heap, read_stack_number(reader, sc_pbt_get(reader->in)));
    } else {
        sc_pbt_read_process_fact(reader->in, reader->heap, record);
    }
}

static void read_sized(recording_reader *reader, uint64_t record) {
    const uint8_t *part_end = sc_pbt_enter_sized(reader->in);
    sc_pbt_read_session_fact(reader->in, reader->heap, record);
    if (reader->heap->process_count > 0) {
        read_sized_entry(reader, record);
    }
    sc_pbt_leave_sized(reader->in, part_end);
}

static void read_allocation(recording_reader *reader, uint64_t stack_number) {
    sc_heap *heap = reader->heap;
    const uint64_t bytes = sc_pbt_get(reader->in);
    const uint32_t stack = read_stack_number(reader, stack_number);
    if (heap->play != NULL && !sc_heap_is_playing(heap)) {
        return;
    }
    const uint32_t block = sc_heap_allocate(heap, sc_heap_add_request(heap, stack, bytes));
    if (heap->play == NULL) {
        return;
    }
    const uint64_t number = reader->allocations++;
    uint32_t *young = &reader->young[number % YOUNG_BLOCKS];
    if (*young != 0) {
        bool added;
        sc_object *aged = sc_id_map_put(&reader->old, number - YOUNG_BLOCKS, &added);
        aged->slot = *young;
    }
    *young = block + 1;
}

static void read_free(recording_reader *reader, uint64_t age) {
    sc_object freed = {.slot = 1};
    if (sc_heap_is_playing(reader->heap)) {
        const uint64_t number = reader->allocations - 1 - age;
        freed.slot = 0;
        if (age < YOUNG_BLOCKS) {
            freed.slot = reader->young[number % YOUNG_BLOCKS];
            reader->young[number % YOUNG_BLOCKS] = 0;
        } else {
            sc_id_map_take(&reader->old, number, &freed);
        }
    }
    if (freed.slot == 0) {
        sc_pbt_damaged(reader->in, "a block is freed twice, or before it is allocated");
    } else {
        sc_heap_release(reader->heap, freed.slot - 1);
    }
}

static void read_records(recording_reader *reader) {
    sc_heap *heap = reader->heap;
    sc_pbt_op op;
    uint64_t value;
    while (!heap->stopped && sc_pbt_next(reader->in, &op, &value)) {
        if (op == SC_PBT_OTHER && read_definition(reader, value)) {
            continue;
        }
        if (op == SC_PBT_OTHER && value >= SC_PBT_FIRST_SIZED) {
            read_sized(reader, value);
        } else if (heap->process_count == 0) {
            sc_pbt_damaged(reader->in, "an event comes before any process");
        } else if (op == SC_PBT_SPAWN) {
            read_allocation(reader, value);
        } else if (op == SC_PBT_DESPAWN) {
            read_free(reader, value);
        } else if (op == SC_PBT_THREAD) {
            heap->thread = (uint16_t)(value % SC_MAX_THREADS);
        } else {
            read_entry(reader, value);
        }
    }
}

static bool read_recording(sc_input *input, sc_heap *heap, sc_error *error) {
    sc_pbt_decoder decoder = {
        .input = input, .part_limit = heap->play ? (uint32_t)heap->play->surveyed->extent : 0};
    recording_reader reader = {&decoder, heap, .young = sc_alloc(YOUNG_BLOCKS, sizeof(uint32_t))};
    sc_pbt_op op;
    uint64_t first_record;
    const bool opened = sc_pbt_open(&decoder, error);
    if (opened && sc_pbt_next(&decoder, &op, &first_record)) {
        read_records(&reader);
    }
    heap->cut_off = !decoder.ended;
    heap->extent = decoder.whole_parts;
    free(reader.modules.items);
    free(reader.stacks.items);
    free(reader.young);
    sc_id_map_free(&reader.old);
    return sc_pbt_close(&decoder, opened, error);
}

const sc_heap_format sc_pbt_recording_format = {"recording", sc_pbt_is_recording, read_recording};
