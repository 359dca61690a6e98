/* Turns a channel's slots into records. An address becomes its block's age, as in write_trace.c. */
#include "pbt/writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    ZSTD_LEVEL = 1,
    CLOCK_STEP_US = 500,
    LEDGER_STEP_US = 20000,     /* how often times are written between frames */
    MAX_STACK_FRAMES = 16000000 /* these take about 150 MB */
};

/* With a thread's number, the key of a block that the thread is resizing. No address has it. */
#define RESIZING (UINT64_C(1) << 63)

sc_recording *sc_recording_create(FILE *file) {
    sc_recording *recording = sc_alloc(1, sizeof *recording);
    sc_pbt_encoder_start(&recording->out, file, ZSTD_LEVEL);
    sc_pbt_begin(&recording->out, SC_PBT_OTHER, SC_PBT_RECORDING);
    sc_stack_table_stack(&recording->stacks, &recording->out, NULL, NULL, NULL, 0);
    return recording;
}

bool sc_recording_finish(sc_recording *recording, uint64_t *file_bytes, sc_error *error) {
    bool finished = sc_pbt_encoder_finish(&recording->out, error);
    *file_bytes = recording->out.written_bytes;
    sc_stack_table_free(&recording->stacks);
    free(recording);
    return finished;
}

const char *sc_recording_failure(const sc_recording *recording) {
    return recording->out.failed ? recording->out.failure.message : NULL;
}

void sc_recording_flush(sc_recording *recording) {
    sc_pbt_flush(&recording->out);
}

static void write_text_record(sc_recording *recording, sc_pbt_record record, const char *text) {
    sc_pbt_begin(&recording->out, SC_PBT_OTHER, record);
    sc_pbt_put_text(&recording->out, text);
}

void sc_recording_add_method(sc_recording *recording, uint32_t depth, uint64_t fault_ns) {
    sc_pbt_begin(&recording->out, SC_PBT_OTHER, SC_PBT_METHOD);
    sc_pbt_put(&recording->out, depth);
    sc_pbt_put(&recording->out, fault_ns);
}

void sc_recording_set_quickest_call(sc_recording *recording, float ns) {
    recording->quickest_call_ns = ns;
}

void sc_recording_add_note(sc_recording *recording, const char *note) {
    write_text_record(recording, SC_PBT_NOTE, note);
}

void sc_recording_add_wrapper(sc_recording *recording, const char *pattern) {
    write_text_record(recording, SC_PBT_WRAPPER, pattern);
}

uint32_t sc_recording_location_count(const sc_recording *recording) {
    return recording->stacks.location_count;
}

sc_code_location sc_recording_location(const sc_recording *recording, uint32_t location) {
    return recording->stacks.locations[location];
}

void sc_recording_describe(sc_recording *recording, uint32_t location,
                           const sc_code_source *sources, size_t count) {
    sc_pbt_begin(&recording->out, SC_PBT_OTHER, SC_PBT_SOURCE);
    sc_pbt_put(&recording->out, location);
    sc_pbt_put(&recording->out, count);
    for (size_t i = 0; i < count; i++) {
        sc_pbt_put_text(&recording->out, sources[i].function);
        sc_pbt_put_text(&recording->out, sources[i].file);
        sc_pbt_put(&recording->out, sources[i].line);
    }
}

sc_recorded_process *sc_recording_open_process(sc_recording *recording, const char *name) {
    sc_recorded_process *process = sc_alloc(1, sizeof *process);
    process->recording = recording;
    process->ledger.out = &recording->out;
    process->ledger.quickest_call_ns = recording->quickest_call_ns;
    process->number = recording->process_count++;
    recording->current_process = process->number;
    write_text_record(recording, SC_PBT_PROCESS, name);
    return process;
}

const sc_recorded_totals *sc_recording_totals(const sc_recorded_process *process) {
    return &process->totals;
}

static void write_ledger(sc_recorded_process *process) {
    sc_output_of(process);
    sc_ledger_write(&process->ledger);
    process->ledger_us = process->clock_us;
}

void sc_recording_close_process(sc_recorded_process *process) {
    write_ledger(process);
    sc_address_space_free(&process->space);
    sc_id_map_free(&process->stacks);
    sc_live_blocks_free(&process->blocks);
    sc_reported_heaps_free(&process->heaps);
    sc_id_map_free(&process->windows);
    sc_ledger_free(&process->ledger);
    free(process);
}

/* A block that is already there was freed by a call that the recorder does not see. */
static inline void put_block(sc_recorded_process *process, uint32_t thread, uint64_t key,
                             sc_live_block block) {
    if (sc_live_blocks_put(&process->blocks, key, block)) {
        return;
    }
    sc_live_block earlier = {0};
    sc_live_blocks_take(&process->blocks, key, &earlier);
    sc_write_free(process, thread, earlier);
    sc_live_blocks_put(&process->blocks, key, block);
}

static inline void add_allocation(sc_recorded_process *process, uint32_t thread,
                                  const uint64_t *words) {
    const uint32_t stack = sc_stack_of_key(process, words[2]);
    const sc_live_block block = {process->totals.allocations, stack, sc_slot_cost_bytes(words[1])};
    put_block(process, thread, words[0], block);
    sc_write_allocation(process, thread, block);
    sc_ledger_add_call(&process->ledger, thread, stack, SC_TIME_ALLOCATING, words[1]);
}

/* Gives the stack that allocated the block. */
static inline uint32_t end_block(sc_recorded_process *process, uint32_t thread, uint64_t key,
                                 bool resizes) {
    sc_live_block block;
    if (!sc_live_blocks_take(&process->blocks, key, &block)) {
        sc_pbt_begin(sc_output_of(process), SC_PBT_OTHER, SC_PBT_STRAY_FREE);
        return SC_EMPTY_STACK;
    }
    if (process->blocks.is_ordered && (key & RESIZING) == 0) {
        sc_end_pooled_objects(process, thread, key, block);
    }
    if (resizes) {
        sc_pbt_begin(sc_output_on(process, thread), SC_PBT_OTHER, SC_PBT_RESIZE);
    }
    sc_write_free(process, thread, block);
    return block.stack;
}

static inline void add_free(sc_recorded_process *process, uint32_t thread, const uint64_t *words) {
    sc_ledger_thread *freer = sc_ledger_find_thread(&process->ledger, thread);
    sc_ledger_add_call(&process->ledger, thread, freer->freed_stack, SC_TIME_FREEING, words[1]);
    if (words[0] != 0) {
        freer->freed_stack = end_block(process, thread, words[0], false);
    }
}

static void end_resize(sc_recorded_process *process, uint32_t thread, const uint64_t *words) {
    uint32_t stack = end_block(process, thread, RESIZING | thread, words[0] != 0);
    if (words[0] != 0) {
        add_allocation(process, thread, words);
    } else {
        sc_ledger_add_call(&process->ledger, thread, stack, SC_TIME_FREEING, words[1]);
    }
}

static void move_block(sc_recorded_process *process, uint32_t thread, uint64_t from, uint64_t to) {
    sc_live_block block;
    if (sc_live_blocks_take(&process->blocks, from, &block)) {
        put_block(process, thread, to, block);
    }
}

/* Threads may send their readings out of order. */
static void write_clock(sc_recorded_process *process, uint64_t now_ns, uint64_t least_step_us) {
    uint64_t now_us = now_ns / 1000;
    if (process->clock_us == 0) {
        process->clock_us = now_us;
        process->ledger_us = now_us;
    } else if (now_us >= process->clock_us + least_step_us) {
        sc_pbt_encoder *out = sc_output_of(process);
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_CLOCK);
        sc_pbt_put(out, now_us - process->clock_us);
        process->clock_us = now_us;
    }
}

static void add_clock(sc_recorded_process *process, uint64_t now_ns) {
    write_clock(process, now_ns, CLOCK_STEP_US);
    if (process->clock_us - process->ledger_us >= LEDGER_STEP_US) {
        write_ledger(process);
    }
}

static void add_frame(sc_recorded_process *process, uint32_t thread, const uint64_t *words) {
    uint64_t source = words[1];
    if (source < SC_FRAME_SOURCE_COUNT) {
        write_clock(process, words[0], 1);
        write_ledger(process);
        sc_write_window(process, words[2]);
        sc_pbt_encoder *out = sc_output_on(process, thread);
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_FRAME);
        sc_pbt_put(out, source);
        sc_loop_present(&process->loop, (sc_frame_source)source, process->window);
        process->totals.frames = sc_frames_of_loop(&process->loop);
    }
}

static void name_thread(sc_recorded_process *process, uint32_t thread, const char *name) {
    sc_ledger_thread *named = sc_ledger_find_thread(&process->ledger, thread);
    if (strncmp(named->name, name, sizeof named->name - 1) != 0) {
        memcpy(named->name, name, sizeof named->name - 1);
        sc_pbt_encoder *out = sc_output_of(process);
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_THREAD_NAME);
        sc_pbt_put(out, thread);
        sc_pbt_put_text(out, named->name);
    }
}

static void add_stack(sc_recorded_process *process, uint64_t key, const uint64_t *addresses,
                      size_t depth) {
    sc_recording *recording = process->recording;
    uint32_t known = recording->stacks.stack_numbers.count;
    if (known >= SC_MAX_STACKS || recording->stack_frames > MAX_STACK_FRAMES) {
        if (!recording->stacks_ran_out) {
            recording->stacks_ran_out = true;
            sc_recording_add_note(recording, "The game has too many different stacks, so the later "
                                             "ones count as 'other sites'; try a lower --depth.");
        }
        return;
    }
    bool added;
    sc_object *stack = sc_id_map_put(&process->stacks, key, &added);
    stack->slot = sc_stack_table_stack(&recording->stacks, &recording->out, &process->space,
                                       &process->recent_locations, addresses, depth);
    if (stack->slot == known) {
        recording->stack_frames += depth;
    }
}

static void add_message_slot(sc_recorded_process *process, uint32_t thread, sc_slot_kind kind,
                             const uint64_t *words) {
    uint64_t *message = process->message;
    size_t count = process->message_words;
    if (count < SC_CHANNEL_MAX_MESSAGE_WORDS) {
        memcpy(message + count, words, SC_SLOT_WORDS * sizeof *words);
        count += SC_SLOT_WORDS;
    }
    process->message_words = kind == SC_SLOT_MORE ? count : 0;
    sc_recording *recording = process->recording;
    const char *path = (const char *)&message[SC_CHANNEL_MODULE_WORDS];
    if (kind == SC_SLOT_THREAD_USAGE && count >= SC_THREAD_USAGE_COUNT) {
        sc_ledger_add_thread_usage(&process->ledger, thread, message);
    } else if (kind == SC_SLOT_STACK && message[1] <= SC_CHANNEL_MAX_DEPTH &&
               message[1] + 2 <= count) {
        add_stack(process, message[0], message + 2, message[1]);
    } else if (kind >= SC_SLOT_HEAP && kind <= SC_SLOT_OBJECT) {
        sc_write_heap_message(process, thread, kind, message, count);
    } else if (kind == SC_SLOT_MODULE && count > SC_CHANNEL_MODULE_WORDS &&
               memchr(path, 0, (count - SC_CHANNEL_MODULE_WORDS) * sizeof *message)) {
        sc_code_file file = {path, message[3], (uint32_t)message[4]};
        sc_mapping mapping = {message[0], message[1], message[2],
                              sc_stack_table_module(&recording->stacks, &recording->out, file)};
        memset(&process->recent_locations, 0, sizeof process->recent_locations);
        if (!sc_address_space_map(&process->space, mapping)) {
            sc_pbt_encoder_fail(&recording->out, "the game has too many modules");
        }
    }
}

void sc_recording_add_slot(sc_recorded_process *process, uint32_t thread_and_kind,
                           const uint64_t words[SC_SLOT_WORDS]) {
    uint32_t thread = (thread_and_kind >> SC_SLOT_KIND_BITS) - 1; /* the recorder counts from 1 */
    sc_slot_kind kind = (sc_slot_kind)(thread_and_kind % (1 << SC_SLOT_KIND_BITS));
    if (kind == SC_SLOT_ALLOCATE) {
        add_allocation(process, thread, words);
    } else if (kind == SC_SLOT_FREE) {
        add_free(process, thread, words);
    } else if (kind == SC_SLOT_RESIZE_BEGIN) {
        move_block(process, thread, words[0], RESIZING | thread);
    } else if (kind == SC_SLOT_RESIZE_FAILED) {
        move_block(process, thread, RESIZING | thread, words[0]);
    } else if (kind == SC_SLOT_RESIZE_END) {
        end_resize(process, thread, words);
    } else if (kind == SC_SLOT_CLOCK) {
        add_clock(process, words[0]);
    } else if (kind == SC_SLOT_FRAME) {
        add_frame(process, thread, words);
    } else if (kind == SC_SLOT_PROCESS_USAGE) {
        sc_ledger_add_process_usage(&process->ledger, words);
    } else if (kind == SC_SLOT_WAIT) {
        sc_ledger_add_wait(&process->ledger, (uint32_t)words[0] - 1, (uint32_t)words[1] - 1,
                           words[2]);
    } else if (kind == SC_SLOT_THREAD_NAME) {
        name_thread(process, thread, (const char *)words);
    } else if (kind >= SC_SLOT_RESIDENT && kind <= SC_SLOT_PAUSE) {
        sc_write_fact(process, kind, words);
    } else if (kind >= SC_SLOT_OBJECT_FREE && kind <= SC_SLOT_OBJECT_MOVE) {
        sc_write_heap_message(process, thread, kind, words, SC_SLOT_WORDS);
    } else if (kind == SC_SLOT_SURVIVORS || kind == SC_SLOT_COLLECTED) {
        sc_write_collection(process, kind, words);
    } else {
        add_message_slot(process, thread, kind, words);
    }
}
