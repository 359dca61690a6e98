#include "next.h"

#include "events.h"
#include "hooks.h"
#include "modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

static _Atomic(sc_next *) newest_searched;

static sc_function as_function(void *symbol) {
    sc_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

sc_function sc_next_at_start(const char *name) {
    bool entered = sc_enter();
    void *symbol = dlsym(RTLD_NEXT, name);
    if (symbol == NULL) {
        /* The first call takes the message, which is not the game's; the second frees it. */
        (void)dlerror();
        (void)dlerror();
    }
    if (entered) {
        sc_leave();
    }
    return as_function(symbol);
}

void sc_next_prepare(sc_next *next) {
    atomic_store(&next->function, sc_next_at_start(next->name));
}

static int real_dlclose(void *handle) {
    static _Atomic(sc_function) real;
    if (atomic_load(&real) == NULL) {
        atomic_store(&real, sc_next_at_start("dlclose"));
    }
    return ((int (*)(void *))atomic_load(&real))(handle);
}

typedef struct nth_library {
    size_t skip;
    const char *path;
} nth_library;

static int take_nth(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    nth_library *nth = context;
    nth->path = info->dlpi_name;
    return nth->skip-- == 0;
}

static bool is_ours(void *symbol) {
    sc_module module;
    return sc_module_find((uintptr_t)symbol, &module) &&
           (uintptr_t)&newest_searched >= module.start && (uintptr_t)&newest_searched < module.end;
}

/* A plug-in opened with RTLD_LOCAL binds to our hook, while RTLD_NEXT cannot see the library that
 * it was linked against. dlopen must not run inside dl_iterate_phdr, hence one pass a library. */
static sc_function search_all_libraries(const char *name) {
    for (size_t index = 1;; index++) {
        nth_library nth = {.skip = index};
        if (dl_iterate_phdr(take_nth, &nth) == 0) {
            return NULL;
        }
        void *library = dlopen(nth.path, RTLD_LAZY | RTLD_NOLOAD);
        if (library != NULL) {
            void *symbol = dlsym(library, name);
            real_dlclose(library);
            if (symbol != NULL && !is_ours(symbol)) {
                return as_function(symbol);
            }
        }
    }
}

sc_function sc_next_search(sc_next *next) {
    int saved_errno = errno;
    bool entered = sc_enter();
    sc_function function = sc_next_at_start(next->name);
    if (function == NULL) {
        function = search_all_libraries(next->name);
    }
    if (!atomic_exchange(&next->listed, true)) {
        next->older = atomic_load(&newest_searched);
        while (!atomic_compare_exchange_weak(&newest_searched, &next->older, next)) {
        }
    }
    atomic_store(&next->function, function);
    if (entered) {
        sc_leave();
    }
    errno = saved_errno;
    return function;
}

/* Another library may be loaded at the same addresses, so whatever is keyed by one goes. dlopen is
 * left alone: where it searches depends on who calls it. */
SC_EXPORT int dlclose(void *handle) {
    int result = real_dlclose(handle);
    for (sc_next *next = atomic_load(&newest_searched); next != NULL; next = next->older) {
        atomic_store(&next->function, NULL);
    }
    sc_unwind_forget();
    sc_events_forget_code();
    return result;
}
