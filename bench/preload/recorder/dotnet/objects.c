/* The runtime walks a stack in microseconds, so it is asked only for one that is new. Its walk also
 * says where each return address lies, and by those known_stacks.h recognises the stack later. */
#include "objects.h"

#include "known_ids.h"
#include "names.h"

#include "../heaps.h"
#include "../stacks.h"

#include <string.h>

enum {
    HEAP_KEY = 2, /* a key that is made from a name is odd */
    OBJECT_ALIGNMENT = 8,
    METHOD_TOKENS = 0x06000000,
    ROW_BITS = 24, /* of a token */
    HELPER_DEPTH = 24,
    SNAPSHOT_WITH_REGISTERS = 1,
    STRONG_HANDLE = 2,
    CONTEXT_RSP_OFFSET = 0x98
};

/* An assembly is given addresses that no code has, one for each of its methods. */
#define ASSEMBLY_ADDRESSES (UINT64_C(1) << 62)

/* .NET's own finalizers make objects after each full collection, as when they trim the array pools.
 * A sizing run forces those collections, so it leaves the objects out. */
#define LEFT_OUT_STACK_KEY UINT64_MAX
static _Atomic uint64_t finalizer_address; /* of the method that their stacks start with */

/* .NET holds what it knows of a type, as for `new T()` or an enum's names, only weakly. A sizing
 * run keeps that alive, or else it would be made anew after each forced collection. */
#define TYPE_CACHE "RuntimeType.RuntimeTypeCache"
static _Atomic uint64_t kept_type_key;

void pb_announce_managed_heap(pb_connection *connection) {
    pb_send_name(connection, SC_SLOT_HEAP, HEAP_KEY, SC_HEAP_COLLECTED, SC_MANAGED_HEAP);
}

static uint64_t assembly_address(pb_connection *connection, pb_runtime_id module) {
    uint64_t start = pb_value_of_id(module);
    if (start != 0) {
        return start;
    }
    uint64_t words[SC_CHANNEL_MODULE_WORDS + PB_TEXT_BYTES / 8] = {0};
    pb_text path = {0};
    pb_write_assembly_path(&path, module);
    start = ASSEMBLY_ADDRESSES | pb_key_of_name(0, path.bytes) >> (ROW_BITS + 3) << ROW_BITS;
    words[0] = start;
    words[1] = start + (1 << ROW_BITS);
    words[2] = start - METHOD_TOKENS;
    memcpy(&words[SC_CHANNEL_MODULE_WORDS], path.bytes, path.length);
    pb_send_message(connection, SC_SLOT_MODULE, words,
                    SC_CHANNEL_MODULE_WORDS + path.length / 8 + 1);
    pb_remember_id(module, start);
    return start;
}

/* The first is the outer one, where a version of .NET has it. */
static bool starts_finalizers(const char *method) {
    return strcmp(method, "GC.RunFinalizers") == 0 ||
           (finalizer_address == 0 && strcmp(method, "Gen2GcCallback.Finalize") == 0);
}

/* A finalizer of the game's has a call in another assembly. */
static bool is_runtime_finalizer(const uint64_t *calls, size_t depth) {
    const uint64_t start = finalizer_address;
    for (size_t i = 0; i < depth; i++) {
        if (calls[i] >> ROW_BITS != start >> ROW_BITS) {
            return false;
        }
    }
    return depth > 0 && calls[depth - 1] == start;
}

/* Every compiled form of a method has the one address. Gives 0 for a method without a name. */
static uint64_t method_address(pb_connection *connection, pb_runtime_id function) {
    uint64_t address = pb_value_of_id(function);
    if (address != 0) {
        return address;
    }
    pb_runtime_id module = 0;
    pb_token token = 0;
    PB_CALL(pb_dotnet, PB_GET_FUNCTION_INFO, (pb_runtime_id, void *, pb_runtime_id *, pb_token *),
            function, NULL, &module, &token);
    const uint32_t row = token % (1 << ROW_BITS);
    if (module == 0 || row == 0) {
        return 0;
    }
    pb_text name = {0};
    pb_write_method_name(&name, module, token);
    /* A return address lies just after its call. */
    address = assembly_address(connection, module) + row + 1;
    pb_send_name(connection, SC_SLOT_METHOD, address, 0, name.bytes);
    if (starts_finalizers(name.bytes)) {
        finalizer_address = address;
    }
    pb_remember_id(function, address);
    return address;
}

static __attribute__((noinline)) uint64_t send_type(pb_connection *connection,
                                                    pb_runtime_id class_id) {
    const uint64_t start_ticks = sc_ticks();
    const uint64_t stalled_ticks = pb_this_thread.stalled_ticks;
    pb_text name = {0};
    pb_runtime_id module = 0;
    const sc_object_form form = pb_write_type_name(&name, class_id, &module);
    const uint64_t origin = (module != 0 ? assembly_address(connection, module) : 0) | form;
    const uint64_t key = pb_key_of_name(origin, name.bytes);
    pb_send_name(connection, SC_SLOT_TYPE, key, origin, name.bytes);
    if (connection->is_sizing_run && strcmp(name.bytes, TYPE_CACHE) == 0) {
        kept_type_key = key;
    }
    pb_remember_id(class_id, key);
    pb_count_recorder_work(start_ticks, stalled_ticks);
    return key;
}

typedef struct snapshot {
    pb_caller caller;
    size_t most;
    size_t count;
    uint64_t *functions;
    pb_walk_reads reads;
} snapshot;

/* A frame's return address lies just below its stack pointer. If it is not found there, the stack
 * cannot be recognised later. */
static void note_return_address(snapshot *walk, uintptr_t address, const uint8_t *registers,
                                uint32_t register_bytes) {
    uintptr_t pointer = 0;
    if (register_bytes >= CONTEXT_RSP_OFFSET + sizeof pointer) {
        memcpy(&pointer, registers + CONTEXT_RSP_OFFSET, sizeof pointer);
    }
    const size_t place = (pointer - (uintptr_t)walk->caller) / sizeof pointer - 1;
    pb_walk_reads *reads = &walk->reads;
    if (reads->count < PB_WALK_MAX_READS && place <= UINT16_MAX && walk->caller[place] == address) {
        reads->places[reads->count++] = (uint16_t)place;
    } else {
        reads->count = PB_WALK_MAX_READS + 1;
    }
}

/* A run of native frames has the function 0. */
static pb_result take_frame(pb_runtime_id function, uintptr_t address, uintptr_t frame,
                            uint32_t register_bytes, const uint8_t *registers, void *context) {
    (void)frame;
    snapshot *walk = context;
    if (function != 0) {
        note_return_address(walk, address, registers, register_bytes);
        walk->functions[walk->count++] = function;
    }
    return walk->count < walk->most ? PB_DONE : PB_FAILED;
}

typedef pb_result frame_taker(pb_runtime_id, uintptr_t, uintptr_t, uint32_t, const uint8_t *,
                              void *);

/* Our own walk goes first. It follows the runtime's helpers as far as the first managed frame. */
static __attribute__((noinline)) uint64_t walk_stack(pb_connection *connection, pb_caller caller,
                                                     uint64_t history, uint64_t type_key) {
    const uint64_t start_ticks = sc_ticks();
    const uint64_t stalled_ticks = pb_this_thread.stalled_ticks;
    uint64_t message[PB_STACK_WORDS + SC_CHANNEL_MAX_DEPTH];
    uint64_t *calls = &message[PB_STACK_WORDS];
    snapshot walk = {.caller = caller, .most = connection->depth, .functions = calls};
    pb_unwind(caller, calls, HELPER_DEPTH, &walk.reads);
    const pb_result walked =
        PB_CALL(pb_dotnet, PB_DO_STACK_SNAPSHOT,
                (pb_runtime_id, frame_taker *, uint32_t, void *, void *, uint32_t), 0, take_frame,
                SNAPSHOT_WITH_REGISTERS, &walk, NULL, 0);
    size_t depth = 0;
    for (size_t i = 0; i < walk.count; i++) {
        calls[depth] = method_address(connection, calls[i]);
        depth += calls[depth] != 0;
    }
    /* The walk fails like this on a thread that runs no managed code, as when the compiler's thread
     * makes room for a class's statics. A walk that is refused has other results. */
    const bool is_runtimes_own = walked == PB_FAILED && walk.count == 0;
    const bool is_forced = connection->is_sizing_run && is_runtime_finalizer(calls, depth);
    const bool is_left_out = is_runtimes_own || is_forced;
    const uint64_t key =
        is_left_out ? LEFT_OUT_STACK_KEY : pb_tell_stack(connection, message, depth);
    pb_known_stack_add(&connection->known_stacks, caller, history, &walk.reads, key);
    pb_known_stack_add(&connection->known_stacks, caller, type_key, &walk.reads, key);
    pb_count_recorder_work(start_ticks, stalled_ticks);
    return key;
}

/* Every stack ends in the same helper, so the type is the best clue to which it is. */
static inline uint64_t stack_key(pb_connection *connection, pb_caller caller, uint64_t type_key) {
    const uint64_t history = pb_this_thread.history ^ type_key;
    uint64_t key = pb_known_stack_find(&connection->known_stacks, caller, history);
    if (key == 0) {
        key = pb_known_stack_find(&connection->known_stacks, caller, type_key);
    }
    if (key == 0) {
        key = walk_stack(connection, caller, history, type_key);
    }
    pb_this_thread.history = pb_stack_history(pb_this_thread.history, key);
    return key;
}

/* The runtime keeps string literals and the like outside the collected heap, but reports them. */
static bool is_frozen(pb_runtime_id object) {
    int frozen = 0;
    PB_CALL(pb_dotnet, PB_IS_FROZEN_OBJECT, (pb_runtime_id, int *), object, &frozen);
    return frozen != 0;
}

pb_result pb_on_object(pb_interface *self, pb_runtime_id object, pb_runtime_id class_id) {
    (void)self;
    pb_call call;
    if (!pb_call_begin(&call)) {
        return PB_DONE;
    }
    pb_call_start(&call);
    pb_call_stop(&call);
    if (is_frozen(object)) {
        pb_call_end(&call);
        return PB_DONE;
    }
    size_t bytes = 0;
    PB_CALL(pb_dotnet, PB_GET_OBJECT_SIZE_2, (pb_runtime_id, size_t *), object, &bytes);
    bytes = (bytes + OBJECT_ALIGNMENT - 1) / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT;
    uint64_t type_key = pb_value_of_id(class_id);
    if (__builtin_expect(type_key == 0, 0)) {
        type_key = send_type(call.connection, class_id);
    }
    if (type_key == kept_type_key) {
        void *handle;
        PB_CALL(pb_dotnet, PB_CREATE_HANDLE, (pb_runtime_id, int, void **), object, STRONG_HANDLE,
                &handle);
    }
    const uint64_t stack = stack_key(call.connection, PB_CALLER(), type_key);
    if (stack != LEFT_OUT_STACK_KEY) {
        const uint64_t words[] = {object, HEAP_KEY, stack, bytes, type_key};
        pb_send_message(call.connection, SC_SLOT_OBJECT, words, sizeof words / sizeof *words);
    }
    pb_call_end(&call);
    return PB_DONE;
}
