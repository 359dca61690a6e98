/* Stands in for the twenty forms of C++ new and delete, under their mangled names. The C++
 * runtime's call malloc and free, but jemalloc's, mimalloc's and tcmalloc's do not. Each call goes
 * on to the real operator, so new handlers, std::bad_alloc and a game's replacements all work. */
#include "events.h"
#include "hooks.h"
#include "next.h"

/* The thread is not marked busy meanwhile: an exception would leave it so. Throwing allocates,
 * which clears new_caller. Gives false inside another operator new. */
static inline bool begin_new(sc_caller caller) {
    if (sc_this_thread.new_caller != NULL || sc_this_thread.busy) {
        return false;
    }
    sc_this_thread.new_caller = caller;
    return true;
}

static inline __attribute__((always_inline)) void *end_new(bool outermost, void *block,
                                                           size_t bytes) {
    sc_caller caller = sc_this_thread.new_caller;
    if (outermost && caller != NULL) {
        sc_this_thread.new_caller = NULL;
        if (block != NULL && sc_enter()) {
            sc_send_block(SC_SLOT_ALLOCATE, block, bytes, caller);
            sc_leave();
        }
    }
    return block;
}

/* Gives what `deleted` is to be afterwards. */
static inline void *begin_delete(void *block) {
    void *outer = sc_this_thread.deleted;
    if (block != NULL && block != outer && sc_enter()) {
        sc_send_address(SC_SLOT_FREE, block);
        sc_leave();
    }
    sc_this_thread.deleted = block;
    return outer;
}

#define DECLARE_NEXT(symbol)                                                                       \
    static sc_next next##symbol = {.name = #symbol};                                               \
    __attribute__((constructor)) static void prepare##symbol(void) {                               \
        sc_next_prepare(&next##symbol);                                                            \
    }

/* `parameters` and `arguments` are lists in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK_NEW(symbol, parameters, arguments)                                                    \
    DECLARE_NEXT(symbol)                                                                           \
    SC_EXPORT void *symbol parameters;                                                             \
    void *symbol parameters {                                                                      \
        void *(*real)parameters = (void *(*)parameters)sc_next_get(&next##symbol);                 \
        bool outermost = begin_new(SC_CALLER());                                                   \
        return end_new(outermost, real arguments, bytes);                                          \
    }

#define HOOK_DELETE(symbol, parameters, arguments)                                                 \
    DECLARE_NEXT(symbol)                                                                           \
    SC_EXPORT void symbol parameters;                                                              \
    void symbol parameters {                                                                       \
        void(*real) parameters = (void(*) parameters)sc_next_get(&next##symbol);                   \
        void *outer = begin_delete(block);                                                         \
        real arguments;                                                                            \
        sc_this_thread.deleted = outer;                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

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
