/* The twenty forms of C++'s new and delete, under their mangled names.
 *
 * The standard defines most forms by others: new[] calls new, and a sized delete calls the plain
 * one. A game may replace only the plain ones, and its blocks must then never come here. So those
 * forms take the short way to the heap only if the game has replaced none. */
#include "export.h"
#include "heap.h"
#include "runtime.h"

#include <dlfcn.h>

#define CALLER __builtin_return_address(0)

/* A call by one of these names goes wherever the loader has bound it. */
void *operator_new(size_t bytes) __asm__("_Znwm");
void *array_new(size_t bytes) __asm__("_Znam");
void *aligned_new(size_t bytes, size_t alignment) __asm__("_ZnwmSt11align_val_t");
void *aligned_array_new(size_t bytes, size_t alignment) __asm__("_ZnamSt11align_val_t");
void operator_delete(void *block) __asm__("_ZdlPv");
void array_delete(void *block) __asm__("_ZdaPv");
void aligned_delete(void *block, size_t alignment) __asm__("_ZdlPvSt11align_val_t");
void aligned_array_delete(void *block, size_t alignment) __asm__("_ZdaPvSt11align_val_t");

/* False until that is known, which is safe. */
static bool short_way;

/* A stub that a profiler has put in the way is no replacement: it leads back here. */
static bool is_replaced(void *bound, const void *this_library) {
    Dl_info definer;
    return dladdr(bound, &definer) != 0 && definer.dli_fbase != this_library &&
           definer.dli_saddr == bound;
}

__attribute__((constructor)) static void look_for_replacements(void) {
    void *const forms[] = {operator_new,    array_new,    aligned_new,    aligned_array_new,
                           operator_delete, array_delete, aligned_delete, aligned_array_delete};
    Dl_info self;
    bool replaced = dladdr(&short_way, &self) == 0;
    for (size_t i = 0; i < sizeof forms / sizeof *forms && !replaced; i++) {
        replaced = is_replaced(forms[i], self.dli_fbase);
    }
    short_way = !replaced;
}

/* Some runtimes round a size up to the alignment without looking for overflow. */
static size_t without_overflow(size_t bytes) {
    return bytes < PTRDIFF_MAX ? bytes : PTRDIFF_MAX;
}

/* An alignment of 0 stands for the forms that name none. */
static void *try_new(size_t bytes, size_t alignment) {
    return alignment == 0 ? gpm_allocate(bytes) : gpm_allocate_aligned(bytes, alignment);
}

static __attribute__((noinline)) void *new_or_throw(size_t bytes, size_t alignment,
                                                    const void *caller) {
    void *block = try_new(bytes, alignment);
    if (GPM_LIKELY(block != NULL)) {
        return block;
    }
    static void *known_plain, *known_aligned;
    void *runtime = alignment == 0
                        ? gpm_runtime_operator("_Znwm", caller, &known_plain)
                        : gpm_runtime_operator("_ZnwmSt11align_val_t", caller, &known_aligned);
    if (runtime != NULL && alignment == 0) {
        return ((void *(*)(size_t))runtime)(bytes);
    }
    if (runtime != NULL) {
        return ((void *(*)(size_t, size_t))runtime)(without_overflow(bytes), alignment);
    }
    for (; block == NULL; block = try_new(bytes, alignment)) {
        gpm_runtime_handle_failure();
    }
    return block;
}

GPM_EXPORT_HOT void *operator_new(size_t bytes) {
    void *block = gpm_allocate_quickly(bytes);
    return GPM_LIKELY(block != NULL) ? block : new_or_throw(bytes, 0, CALLER);
}

GPM_EXPORT_HOT void *array_new(size_t bytes) {
    if (GPM_UNLIKELY(!short_way)) {
        return operator_new(bytes);
    }
    void *block = gpm_allocate_quickly(bytes);
    return GPM_LIKELY(block != NULL) ? block : new_or_throw(bytes, 0, CALLER);
}

GPM_EXPORT void *aligned_new(size_t bytes, size_t alignment) {
    return new_or_throw(bytes, alignment, CALLER);
}

GPM_EXPORT void *aligned_array_new(size_t bytes, size_t alignment) {
    return short_way ? new_or_throw(bytes, alignment, CALLER) : aligned_new(bytes, alignment);
}

/* The runtime's nothrow form calls the throwing one, and catches what it throws. Each of these goes
 * there unless the short way gives a block. `throwing` is the call for want of a runtime. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define NOTHROW_NEW(name, parameters, arguments, alignment, throwing)                              \
    void *name parameters;                                                                         \
    GPM_EXPORT void *name parameters {                                                             \
        void *block = short_way ? try_new(bytes, alignment) : NULL;                                \
        if (GPM_LIKELY(block != NULL)) {                                                           \
            return block;                                                                          \
        }                                                                                          \
        static void *known;                                                                        \
        void *runtime = gpm_runtime_operator(#name, CALLER, &known);                               \
        if (runtime != NULL) {                                                                     \
            return ((void *(*)parameters)runtime)arguments;                                        \
        }                                                                                          \
        return short_way ? NULL : throwing;                                                        \
    }

/* `unused` is a size or std::nothrow. */
#define DELETE(name, parameters, long_way)                                                         \
    void name parameters;                                                                          \
    GPM_EXPORT_HOT void name parameters {                                                          \
        (void)unused;                                                                              \
        if (GPM_LIKELY(short_way)) {                                                               \
            gpm_free(block);                                                                       \
        } else {                                                                                   \
            long_way;                                                                              \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

NOTHROW_NEW(_ZnwmRKSt9nothrow_t, (size_t bytes, const void *nothrow), (bytes, nothrow), 0,
            operator_new(bytes))
NOTHROW_NEW(_ZnamRKSt9nothrow_t, (size_t bytes, const void *nothrow), (bytes, nothrow), 0,
            array_new(bytes))
NOTHROW_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t,
            (size_t bytes, size_t alignment, const void *nothrow),
            (without_overflow(bytes), alignment, nothrow), alignment, aligned_new(bytes, alignment))
NOTHROW_NEW(_ZnamSt11align_val_tRKSt9nothrow_t,
            (size_t bytes, size_t alignment, const void *nothrow),
            (without_overflow(bytes), alignment, nothrow), alignment,
            aligned_array_new(bytes, alignment))

GPM_EXPORT_HOT void operator_delete(void *block) {
    gpm_free(block);
}

GPM_EXPORT_HOT void array_delete(void *block) {
    if (GPM_LIKELY(short_way)) {
        gpm_free(block);
    } else {
        operator_delete(block);
    }
}

GPM_EXPORT void aligned_delete(void *block, size_t alignment) {
    (void)alignment;
    gpm_free(block);
}

GPM_EXPORT void aligned_array_delete(void *block, size_t alignment) {
    if (GPM_LIKELY(short_way)) {
        gpm_free(block);
    } else {
        aligned_delete(block, alignment);
    }
}

DELETE(_ZdlPvm, (void *block, size_t unused), operator_delete(block))
DELETE(_ZdaPvm, (void *block, size_t unused), array_delete(block))
DELETE(_ZdlPvRKSt9nothrow_t, (void *block, const void *unused), operator_delete(block))
DELETE(_ZdaPvRKSt9nothrow_t, (void *block, const void *unused), array_delete(block))
DELETE(_ZdlPvmSt11align_val_t, (void *block, size_t unused, size_t alignment),
       aligned_delete(block, alignment))
DELETE(_ZdaPvmSt11align_val_t, (void *block, size_t unused, size_t alignment),
       aligned_array_delete(block, alignment))
DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *unused),
       aligned_delete(block, alignment))
DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *unused),
       aligned_array_delete(block, alignment))
