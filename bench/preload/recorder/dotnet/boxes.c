/* RuntimeTypeHandle.InternalAllocNoChecks tries the short cut, and takes the ordinary way if that
 * gives null. So its call is replaced by null, and precompiled code that holds it is compiled anew.
 */
#include "boxes.h"

#include "names.h"

#include <string.h>

enum {
    MOST_OVERLOADS = 4,
    MOST_BODY_BYTES = 256,
    MOST_HOLDERS = 256,
    CALL_BYTES = 5,
    IL_NOP = 0x00,
    IL_LDNULL = 0x14,
    IL_POP = 0x26,
    IL_CALL = 0x28
};

typedef struct method_list {
    uint32_t count;
    pb_token tokens[MOST_OVERLOADS];
} method_list;

/* These are set before the runtime runs any managed code. */
static pb_runtime_id core_library;
static pb_token holders[MOST_HOLDERS];
static size_t holder_count;

static method_list find_methods(pb_interface *metadata, const pb_utf16 *name) {
    method_list methods = {0};
    pb_token type = 0;
    if (PB_CALL(metadata, PB_FIND_TYPE_DEF_BY_NAME, (const pb_utf16 *, pb_token, pb_token *),
                u"System.RuntimeTypeHandle", 0, &type) != PB_DONE) {
        return methods;
    }
    void *cursor = NULL;
    PB_CALL(metadata, PB_ENUM_METHODS_WITH_NAME,
            (void **, pb_token, const pb_utf16 *, pb_token *, uint32_t, uint32_t *), &cursor, type,
            name, methods.tokens, MOST_OVERLOADS, &methods.count);
    PB_CALL(metadata, PB_CLOSE_ENUM, (void *), cursor);
    return methods;
}

/* Gives false if the method makes no such call. */
static bool replace_call(pb_token method, pb_token short_cut) {
    static _Alignas(8) uint8_t body[MOST_BODY_BYTES];
    const uint8_t *original = NULL;
    uint32_t bytes = 0;
    const pb_result result = PB_CALL(pb_dotnet, PB_GET_IL_FUNCTION_BODY,
                                     (pb_runtime_id, pb_token, const uint8_t **, uint32_t *),
                                     core_library, method, &original, &bytes);
    if (result != PB_DONE || bytes > sizeof body) {
        return false;
    }
    uint8_t call[CALL_BYTES] = {IL_CALL};
    memcpy(call + 1, &short_cut, sizeof short_cut);
    memcpy(body, original, bytes);
    uint8_t *found = memmem(body, bytes, call, sizeof call);
    if (found == NULL) {
        return false;
    }
    memcpy(found, (const uint8_t[]){IL_POP, IL_LDNULL, IL_NOP, IL_NOP, IL_NOP}, CALL_BYTES);
    return PB_CALL(pb_dotnet, PB_SET_IL_FUNCTION_BODY, (pb_runtime_id, pb_token, const uint8_t *),
                   core_library, method, body) == PB_DONE;
}

/* The method itself, and those that it was inlined into. Gives false if some may be missing. */
static bool list_holders(pb_token method) {
    holders[holder_count++] = method;
    int is_incomplete = 0;
    pb_interface *list = NULL;
    if (PB_CALL(pb_dotnet, PB_ENUM_INLINERS,
                (pb_runtime_id, pb_runtime_id, pb_token, int *, pb_interface **), core_library,
                core_library, method, &is_incomplete, &list) != PB_DONE) {
        return false;
    }
    struct {
        pb_runtime_id module;
        pb_token token;
    } next;
    uint32_t taken;
    while (holder_count < MOST_HOLDERS &&
           PB_CALL(list, PB_NEXT, (uint32_t, void *, uint32_t *), 1, &next, &taken) == PB_DONE) {
        holders[holder_count++] = next.token;
    }
    PB_CALL_PLAIN(list, PB_RELEASE);
    return !is_incomplete && holder_count < MOST_HOLDERS;
}

/* Gives true too where there is none. */
static bool close_short_cut(pb_interface *metadata) {
    const method_list short_cut = find_methods(metadata, u"InternalAllocNoChecks_FastPath");
    if (short_cut.count == 0) {
        return true;
    }
    const method_list callers = find_methods(metadata, u"InternalAllocNoChecks");
    for (uint32_t i = 0; i < callers.count; i++) {
        if (replace_call(callers.tokens[i], short_cut.tokens[0])) {
            return list_holders(callers.tokens[i]);
        }
    }
    return false;
}

/* The first module is the core library. */
pb_result pb_on_module_loaded(pb_interface *self, pb_runtime_id module) {
    (void)self;
    if (core_library != 0) {
        return PB_DONE;
    }
    core_library = module;
    pb_interface *metadata = pb_open_metadata(module);
    if (metadata == NULL || !close_short_cut(metadata)) {
        pb_hook_failed("System.Private.CoreLib.dll");
    }
    if (metadata != NULL) {
        PB_CALL_PLAIN(metadata, PB_RELEASE);
    }
    return PB_DONE;
}

pb_result pb_on_precompiled_method(pb_interface *self, pb_runtime_id function, int *is_used) {
    (void)self;
    pb_runtime_id module = 0;
    pb_token token = 0;
    PB_CALL(pb_dotnet, PB_GET_FUNCTION_INFO, (pb_runtime_id, void *, pb_runtime_id *, pb_token *),
            function, NULL, &module, &token);
    for (size_t i = 0; module == core_library && i < holder_count; i++) {
        *is_used &= token != holders[i];
    }
    return PB_DONE;
}
