#include "runtime.h"

#include "fatal.h"

#include <dlfcn.h>
#include <stddef.h>

typedef void new_handler(void);

/* std::get_new_handler and std::__throw_bad_alloc. Naming them makes a program that has linked its
 * runtime statically export them. */
extern new_handler *_ZSt15get_new_handlerv(void) __attribute__((weak));
extern void _ZSt17__throw_bad_allocv(void) __attribute__((weak));

static const void *library_of(const void *address) {
    Dl_info library;
    return dladdr(address, &library) != 0 ? library.dli_fbase : NULL;
}

/* A plug-in of a program in C brings its own runtime, which no global search finds. */
static void *operator_beside(const char *name, const void *caller) {
    Dl_info library;
    if (dladdr(caller, &library) == 0) {
        return NULL;
    }
    void *handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == NULL) {
        return NULL;
    }
    void *function = dlsym(handle, name);
    dlclose(handle);
    static const char in_this_library = 0;
    return library_of(function) != library_of(&in_this_library) ? function : NULL;
}

void *gpm_runtime_operator(const char *name, const void *caller, void **known) {
    void *function = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (function == NULL) {
        function = dlsym(RTLD_NEXT, name);
        __atomic_store_n(known, function, __ATOMIC_RELAXED);
    }
    return function != NULL ? function : operator_beside(name, caller);
}

void gpm_runtime_handle_failure(void) {
    new_handler *handler = _ZSt15get_new_handlerv != NULL ? _ZSt15get_new_handlerv() : NULL;
    if (handler != NULL) {
        handler();
        return;
    }
    if (_ZSt17__throw_bad_allocv != NULL) {
        _ZSt17__throw_bad_allocv();
    }
    gpm_fatal("out of memory in operator new, with no C++ runtime to throw std::bad_alloc");
}
