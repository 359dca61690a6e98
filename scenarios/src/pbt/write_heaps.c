/* Writes the objects of a game's own heaps. Each heap has its own addresses, since an arena's first
 * object starts where its block does. An object is an ordinary spawn, of a typed stack. */
#include "pbt/writer.h"

#include <scenarios/module_owner.h>

#include <string.h>

typedef struct sc_reported_heap {
    uint32_t number; /* in the file */
    sc_heap_kind kind;
    sc_spans objects;
} reported_heap;

enum {
    NAME_WORDS = 2, /* before the text */
    ALLOCATION_WORDS = 5
};

void sc_reported_heaps_free(sc_reported_heaps *heaps) {
    for (size_t i = 0; i < heaps->count; i++) {
        sc_spans_free(&heaps->items[i].objects);
    }
    for (size_t i = 0; i < heaps->type_count; i++) {
        free(heaps->types[i].name);
    }
    free(heaps->items);
    free(heaps->types);
    sc_collected_free(&heaps->collected);
    sc_id_map_free(&heaps->heap_indexes);
    sc_id_map_free(&heaps->type_indexes);
    sc_id_map_free(&heaps->backing_stacks);
}

static void remember(sc_id_map *indexes, uint64_t key, size_t index) {
    bool added;
    sc_id_map_put(indexes, key, &added)->slot = (uint32_t)index;
}

static void add_heap(sc_recorded_process *process, uint64_t key, uint64_t kind, const char *name) {
    sc_recording *recording = process->recording;
    sc_reported_heaps *heaps = &process->heaps;
    if (kind >= SC_HEAP_KIND_COUNT || sc_id_map_find(&heaps->heap_indexes, key) != NULL) {
        return;
    }
    if (recording->heap_count == SC_MAX_HEAPS) {
        if (!recording->heaps_ran_out) {
            recording->heaps_ran_out = true;
            sc_recording_add_note(recording, "The game reports too many different heaps, so the "
                                             "objects of the later ones are left out.");
        }
        return;
    }
    process->seen.has_collected_heap |= kind == SC_HEAP_COLLECTED;
    remember(&heaps->heap_indexes, key, heaps->count);
    SC_APPEND(heaps->items, heaps->count) =
        (reported_heap){.number = recording->heap_count++, .kind = (sc_heap_kind)kind};
    SC_PBT_WRITE(sc_output_of(process), SC_PBT_HEAP, name, kind);
}

/* The recorder cannot tell whose a class is, and so gives its assembly. */
static sc_object_form form_of(const sc_recorded_process *process, uint64_t origin) {
    const uint8_t form = (uint8_t)origin;
    const sc_mapping *assembly = sc_address_space_find(&process->space, origin);
    if (form == SC_FORM_GAME_CLASS && assembly != NULL &&
        sc_module_owner_of(process->recording->stacks.modules[assembly->module].path) ==
            SC_MODULE_SYSTEM) {
        return SC_FORM_LIBRARY_CLASS;
    }
    return form < SC_FORM_COUNT ? (sc_object_form)form : SC_FORM_NONE;
}

/* Objects of the types beyond the limit have none. */
static void add_type(sc_recorded_process *process, uint64_t key, uint64_t origin,
                     const char *name) {
    sc_reported_heaps *heaps = &process->heaps;
    if (heaps->type_count < SC_MAX_TYPES && sc_id_map_find(&heaps->type_indexes, key) == NULL) {
        remember(&heaps->type_indexes, key, heaps->type_count);
        SC_APPEND(heaps->types, heaps->type_count) =
            (sc_reported_type){.name = sc_copy_text(name), .form = form_of(process, origin)};
    }
}

/* Gives 1 + the type's index, or 0. */
static uint32_t type_of_key(const sc_recorded_process *process, uint64_t key) {
    const sc_object *type = sc_id_map_find(&process->heaps.type_indexes, key);
    return type != NULL ? type->slot + 1 : 0;
}

/* Once the stacks have run out, each heap still gets one for the rest of its objects. */
static uint32_t typed_stack(sc_recorded_process *process, const reported_heap *heap,
                            uint64_t stack_key, uint32_t type) {
    sc_stack_table *table = &process->recording->stacks;
    sc_typed_stack wanted = {sc_stack_of_key(process, stack_key), heap->number, type};
    uint32_t number;
    if (sc_stack_table_find_typed(table, wanted, &number)) {
        return number;
    }
    if (table->stack_numbers.count >= SC_MAX_STACKS) {
        wanted = (sc_typed_stack){SC_EMPTY_STACK, heap->number, 0};
    }
    const sc_reported_type *known =
        wanted.type != 0 ? &process->heaps.types[wanted.type - 1] : NULL;
    number = sc_stack_table_typed(table, sc_output_of(process), wanted,
                                  known != NULL ? known->name : "");
    if (known != NULL && known->form != SC_FORM_NONE) {
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_FORM, NULL, number, known->form);
    }
    return number;
}

static void mark_as_backing(sc_recorded_process *process, const sc_live_block *block,
                            const reported_heap *heap) {
    if (block == NULL || block->stack == SC_EMPTY_STACK) {
        return;
    }
    bool added;
    sc_id_map_put(&process->heaps.backing_stacks, block->stack, &added);
    if (added) {
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_BACKING, NULL, block->stack, heap->number);
    }
}

/* The object may lie in a block from malloc, and in an object of another heap. One that is older
 * than the block is left over from memory that was freed without a report. */
static void find_backing(sc_recorded_process *process, const reported_heap *heap, uint64_t address,
                         uint64_t bytes) {
    sc_live_blocks_order(&process->blocks);
    const sc_live_block *block = sc_spans_around(&process->blocks.ordered, address, bytes);
    mark_as_backing(process, block, heap);
    for (size_t i = 0; i < process->heaps.count; i++) {
        const reported_heap *other = &process->heaps.items[i];
        if (other == heap || other->kind == SC_HEAP_ROWS) {
            continue;
        }
        const sc_live_block *outer = sc_spans_around(&other->objects, address, bytes);
        if (outer != NULL && (block == NULL || outer->allocation > block->allocation)) {
            mark_as_backing(process, outer, heap);
        }
    }
}

/* An object that is already there ended without a report. */
static void put_object(sc_recorded_process *process, uint32_t thread, reported_heap *heap,
                       uint64_t address, sc_live_block object) {
    sc_live_block earlier;
    if (sc_spans_take(&heap->objects, address, address, &earlier)) {
        sc_write_free(process, thread, earlier);
    }
    sc_spans_put(&heap->objects, address, object);
}

static void add_object(sc_recorded_process *process, uint32_t thread, reported_heap *heap,
                       const uint64_t *words) {
    const uint64_t address = words[0];
    const uint32_t type = type_of_key(process, words[4]);
    const sc_live_block object = {process->totals.allocations,
                                  typed_stack(process, heap, words[2], type), words[3]};
    if (heap->kind == SC_HEAP_COLLECTED) {
        sc_write_allocation(process, thread, object);
        sc_follow_collected(process, thread, address, type);
        return;
    }
    put_object(process, thread, heap, address, object);
    sc_write_allocation(process, thread, object);
    if (heap->kind == SC_HEAP_ENGINE || heap->kind == SC_HEAP_POOLS) {
        find_backing(process, heap, address, object.bytes);
    }
}

static void end_object(sc_recorded_process *process, uint32_t thread, reported_heap *heap,
                       uint64_t address, uint64_t stack_key) {
    sc_live_block object;
    if (sc_spans_take(&heap->objects, address, address, &object)) {
        sc_write_free(process, thread, object);
        return;
    }
    const uint32_t stack = typed_stack(process, heap, stack_key, 0);
    SC_PBT_WRITE(sc_output_of(process), SC_PBT_UNMATCHED_FREE, NULL, stack);
}

static int newest_first(const void *left, const void *right) {
    const uint64_t a = ((const sc_live_block *)left)->allocation;
    const uint64_t b = ((const sc_live_block *)right)->allocation;
    return (a < b) - (a > b);
}

/* The order is not that of the addresses, which differ from run to run. */
static void end_range(sc_recorded_process *process, uint32_t thread, reported_heap *heap,
                      uint64_t begin, uint64_t end) {
    sc_live_block *objects = NULL;
    size_t count = 0;
    sc_live_block object;
    while (begin < end && sc_spans_take(&heap->objects, begin, end - 1, &object)) {
        SC_APPEND(objects, count) = object;
    }
    if (count > 1) {
        qsort(objects, count, sizeof *objects, newest_first);
    }
    for (size_t i = 0; i < count; i++) {
        sc_write_free(process, thread, objects[i]);
    }
    free(objects);
}

static void move_object(sc_recorded_process *process, uint32_t thread, reported_heap *heap,
                        uint64_t from, uint64_t to) {
    sc_live_block object;
    if (sc_spans_take(&heap->objects, from, from, &object)) {
        put_object(process, thread, heap, to, object);
    }
}

void sc_end_pooled_objects(sc_recorded_process *process, uint32_t thread, uint64_t address,
                           sc_live_block block) {
    if (sc_id_map_find(&process->heaps.backing_stacks, block.stack) == NULL) {
        return;
    }
    for (size_t i = 0; i < process->heaps.count; i++) {
        if (process->heaps.items[i].kind == SC_HEAP_POOLS) {
            end_range(process, thread, &process->heaps.items[i], address, address + block.bytes);
        }
    }
}

static void add_name(sc_recorded_process *process, sc_slot_kind kind, const uint64_t *words,
                     size_t count) {
    const char *name = (const char *)&words[NAME_WORDS];
    if (memchr(name, 0, (count - NAME_WORDS) * sizeof *words) == NULL) {
        return;
    }
    if (kind == SC_SLOT_HEAP) {
        add_heap(process, words[0], words[1], name);
    } else if (kind == SC_SLOT_METHOD) {
        sc_recording *recording = process->recording;
        const uint32_t location = sc_stack_table_location(&recording->stacks, &recording->out,
                                                          &process->space, words[0] - 1);
        sc_recording_describe(recording, location, &(sc_code_source){name, "", 0}, 1);
    } else {
        add_type(process, words[0], words[1], name);
    }
}

void sc_write_heap_message(sc_recorded_process *process, uint32_t thread, sc_slot_kind kind,
                           const uint64_t *words, size_t count) {
    if (kind == SC_SLOT_HEAP || kind == SC_SLOT_TYPE || kind == SC_SLOT_METHOD) {
        add_name(process, kind, words, count);
        return;
    }
    const sc_object *known = sc_id_map_find(&process->heaps.heap_indexes, words[1]);
    if (known == NULL) {
        return;
    }
    reported_heap *heap = &process->heaps.items[known->slot];
    if (kind == SC_SLOT_OBJECT && count >= ALLOCATION_WORDS) {
        add_object(process, thread, heap, words);
    } else if (kind == SC_SLOT_OBJECT_FREE) {
        end_object(process, thread, heap, words[0], words[2]);
    } else if (kind == SC_SLOT_RANGE_FREE) {
        end_range(process, thread, heap, words[0], words[2]);
    } else if (kind == SC_SLOT_OBJECT_MOVE) {
        move_object(process, thread, heap, words[0], words[2]);
    }
}
