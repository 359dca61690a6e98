/* Stands in for the twenty forms of C++ new and delete, under their mangled names, where an
 * allocator supplies them: jemalloc's, mimalloc's and tcmalloc's need not call malloc. The C++
 * runtime's do, and a game's own are its own affair. */
#include "blocks.h"

/* The thread is not marked busy meanwhile: an exception would leave it so, and a new handler is the
 * game's code. Throwing allocates, which clears new_caller. */
PB_HOOK_INLINE bool begin_new(pb_call *call, pb_caller caller) {
    if (pb_this_thread.new_caller != NULL || !pb_call_begin(call)) {
        return false;
    }
    pb_this_thread.new_caller = caller;
    pb_call_start(call);
    pb_recorder_leave();
    return true;
}

PB_HOOK_INLINE void end_new(pb_call *call, const void *block, size_t bytes) {
    pb_call_stop(call);
    pb_caller caller = pb_this_thread.new_caller;
    pb_this_thread.new_caller = NULL;
    if (caller != NULL && block != NULL && pb_recorder_enter()) {
        pb_end_allocation(call, SC_SLOT_ALLOCATE, block, bytes, caller);
    }
}

/* `parameters` and `arguments` are lists in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK_NEW(name, parameters, arguments)                                                      \
    static __attribute__((noinline)) void *on_##name(void *(*real)parameters,                      \
                                                     PB_HOOK_LIST parameters) {                    \
        pb_call call;                                                                              \
        if (!begin_new(&call, PB_CALLER())) {                                                      \
            return real arguments;                                                                 \
        }                                                                                          \
        void *block = real arguments;                                                              \
        end_new(&call, block, bytes);                                                              \
        return block;                                                                              \
    }                                                                                              \
    PB_HOOK(name, on_##name, pb_replaces_malloc, void *, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

#define HOOK_DELETE(name, parameters, arguments)                                                   \
    PB_HOOK_FREE(name, pb_replaces_malloc, parameters, arguments)

/* `new_` and `delete_` start the names of the scalar forms, or of the array forms. */
#define HOOK_FORMS(new_, delete_)                                                                  \
    HOOK_NEW(new_, (size_t bytes), (bytes))                                                        \
    HOOK_NEW(new_##RKSt9nothrow_t, (size_t bytes, const void *nothrow), (bytes, nothrow))          \
    HOOK_NEW(new_##St11align_val_t, (size_t bytes, size_t align), (bytes, align))                  \
    HOOK_NEW(new_##St11align_val_tRKSt9nothrow_t,                                                  \
             (size_t bytes, size_t align, const void *nothrow), (bytes, align, nothrow))           \
    HOOK_DELETE(delete_, (void *block), (block))                                                   \
    HOOK_DELETE(delete_##m, (void *block, size_t bytes), (block, bytes))                           \
    HOOK_DELETE(delete_##RKSt9nothrow_t, (void *block, const void *nothrow), (block, nothrow))     \
    HOOK_DELETE(delete_##St11align_val_t, (void *block, size_t align), (block, align))             \
    HOOK_DELETE(delete_##mSt11align_val_t, (void *block, size_t bytes, size_t align),              \
                (block, bytes, align))                                                             \
    HOOK_DELETE(delete_##St11align_val_tRKSt9nothrow_t,                                            \
                (void *block, size_t align, const void *nothrow), (block, align, nothrow))

HOOK_FORMS(_Znwm, _ZdlPv)
HOOK_FORMS(_Znam, _ZdaPv)
