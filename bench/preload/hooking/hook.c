#include "hooking/hook.h"

#include "hooking/module_list.h"
#include "hooking/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The linker gathers what PB_HOOK defines. */
extern pb_hook *const __start_pb_hooks[] __attribute__((visibility("hidden")));
extern pb_hook *const __stop_pb_hooks[] __attribute__((visibility("hidden")));

typedef struct scan {
    unsigned long long loads; /* the loader's count, when no dlopen was under way */
    size_t visited;
    bool hooked;
} scan;

static _Atomic unsigned long long scanned_loads;

/* The functions that the running scan has hooked lie between these. */
static uintptr_t lowest_real, highest_real;

bool pb_replaces_malloc(const pb_image *definer) {
    return pb_image_function(definer, "malloc", NULL) != NULL &&
           pb_image_function(definer, "gnu_get_libc_version", NULL) == NULL;
}

static size_t way_of(pb_hook *hook, pb_function function) {
    size_t way = 0;
    while (way < PB_HOOK_WAYS && atomic_load(&hook->reals[way]) != function &&
           hook->stubs[way] != function) {
        way++;
    }
    return way;
}

/* Takes one that is unused, or whose library has been unloaded. PB_HOOK_WAYS if there is none. */
static size_t take_way(pb_hook *hook, pb_function real) {
    size_t way = way_of(hook, real);
    for (size_t next = 0; way == PB_HOOK_WAYS && next < PB_HOOK_WAYS; next++) {
        pb_function old = atomic_load(&hook->reals[next]);
        pb_module module;
        if ((old == NULL || !pb_module_find((uintptr_t)old, &module)) &&
            atomic_compare_exchange_strong(&hook->reals[next], &old, real)) {
            way = next;
        }
    }
    return way;
}

pb_function pb_hook_wrap(const char *name, pb_function real) {
    pb_module module;
    for (pb_hook *const *hook = __start_pb_hooks; real != NULL && hook < __stop_pb_hooks; hook++) {
        if (strcmp((*hook)->name, name) == 0 && pb_module_find((uintptr_t)real, &module)) {
            size_t way = take_way(*hook, real);
            return way < PB_HOOK_WAYS ? (*hook)->stubs[way] : real;
        }
    }
    return real;
}

static void report_failure(const pb_image *image) {
    if (pb_hook_failed != NULL) {
        pb_hook_failed(image->loaded->dlpi_name);
    }
}

static bool was_definer(const pb_hook *hook, const pb_image *image) {
    for (size_t way = 0; way < PB_HOOK_WAYS; way++) {
        if (hook->definers[way] == image->symbols) {
            return true;
        }
    }
    return false;
}

static void hook_definitions(pb_hook *hook, const pb_image *image, scan *state) {
    pb_symbol *symbol = pb_image_function(image, hook->name, NULL);
    if (symbol == NULL || (hook->filter != NULL && !hook->filter(image))) {
        return;
    }
    bool known = was_definer(hook, image);
    for (; symbol != NULL; symbol = pb_image_function(image, hook->name, symbol)) {
        uintptr_t real = image->loaded->dlpi_addr + symbol->st_value;
        /* One that points into a known library again has been loaded afresh. */
        if (known && !pb_image_holds(image, real)) {
            continue;
        }
        size_t way = take_way(hook, (pb_function)real);
        if (way == PB_HOOK_WAYS || !pb_image_redefine(image, symbol, (uintptr_t)hook->stubs[way])) {
            report_failure(image);
            continue;
        }
        hook->definers[way] = image->symbols;
        lowest_real = state->hooked && lowest_real < real ? lowest_real : real;
        highest_real = state->hooked && highest_real > real ? highest_real : real;
        state->hooked = true;
    }
}

/* The program comes first. It calls its own functions directly, so we would see only some calls. */
static int visit_definer(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    scan *state = context;
    pb_image image = pb_image_of(loaded);
    if (pb_module_seen != NULL) {
        pb_module_seen(&image);
    }
    if (state->visited++ > 0) {
        for (pb_hook *const *hook = __start_pb_hooks; hook < __stop_pb_hooks; hook++) {
            hook_definitions(*hook, &image, state);
        }
    }
    return 0;
}

static uintptr_t stub_for(const char *name, uintptr_t address) {
    if (address < lowest_real || address > highest_real) {
        return address;
    }
    for (pb_hook *const *hook = __start_pb_hooks; hook < __stop_pb_hooks; hook++) {
        size_t way = way_of(*hook, (pb_function)address);
        if (way < PB_HOOK_WAYS && (name == NULL || strcmp(name, (*hook)->name) == 0)) {
            return (uintptr_t)(*hook)->stubs[way];
        }
    }
    return address;
}

static int visit_importer(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size, (void)context;
    pb_image image = pb_image_of(loaded);
    if (!pb_image_rebind(&image, stub_for)) {
        report_failure(&image);
    }
    return 0;
}

/* Runs as a visitor for the sake of the loader's lock, which keeps modules from coming and going,
 * and lets one scan run at a time. */
static int scan_modules(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    scan *state = context;
    if (loaded->dlpi_adds == state->loads) {
        dl_iterate_phdr(visit_definer, state);
        if (state->hooked) {
            dl_iterate_phdr(visit_importer, NULL);
        }
        atomic_store(&scanned_loads, state->loads);
    }
    return 1;
}

static int count_loads(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    ((scan *)context)->loads = loaded->dlpi_adds;
    return 1;
}

/* Not inlined, since its locals would cost its callers their tail calls. */
__attribute__((noinline)) void pb_hook_new_modules(void) {
    if (pb_modules_may_be_locked()) {
        return;
    }
    int saved_errno = errno;
    scan state = {0};
    pb_visit_modules(count_loads, &state);
    while (state.loads != atomic_load(&scanned_loads)) {
        /* Modules are listed before they are bound. This waits for another thread's dlopen. */
        Dl_info unused;
        dladdr(&scanned_loads, &unused);
        pb_visit_modules(scan_modules, &state);
        pb_visit_modules(count_loads, &state);
    }
    errno = saved_errno;
}

/* Where these search depends on their return address, so they must end in a tail call. */
static void *open_library(void *(*real)(const char *, int), const char *path, int flags) {
    pb_hook_new_modules();
    return real(path, flags);
}

static void *look_up(void *(*real)(void *, const char *), void *library, const char *name) {
    pb_hook_new_modules();
    return real(library, name);
}

static void *look_up_version(void *(*real)(void *, const char *, const char *), void *library,
                             const char *name, const char *version) {
    pb_hook_new_modules();
    return real(library, name, version);
}

PB_HOOK(dlopen, open_library, NULL, void *, (const char *path, int flags), (path, flags))
PB_HOOK(dlsym, look_up, NULL, void *, (void *library, const char *name), (library, name))
PB_HOOK(dlvsym, look_up_version, NULL, void *,
        (void *library, const char *name, const char *version), (library, name, version))

/* Runs before the library's other constructors, and with -z initfirst before libc's. */
__attribute__((constructor(101))) static void start(int count, char **words, char **environment) {
    (void)count, (void)words;
    if (environ == NULL) {
        environ = environment;
    }
    pb_guard_module_visits();
    pb_hook_new_modules();
}
