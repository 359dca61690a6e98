/* How a preloaded library stands in for a game's functions without exporting their names.
 *
 * In each library that defines a hooked name, the symbol is pointed at a stub, and so are the slots
 * already bound to it. The loader then searches as it always does, for a call, dlsym or a plug-in
 * with RTLD_DEEPBIND, and arrives at the stub of the definition that it would have given. A name
 * that no library defines stays undefined, and the program's own definitions are left alone.
 *
 * A library from dlopen is hooked at the next dlopen or dlsym. Several libraries that hook one name
 * all get the call. The last of them in LD_PRELOAD starts before any other constructor, libc's too;
 * a handler must cope with blocks from before its time. */
#ifndef BENCH_PRELOAD_HOOKING_HOOK_H
#define BENCH_PRELOAD_HOOKING_HOOK_H

#include "hooking/image.h"

#include <stdatomic.h>
#include <stdint.h>

#define PB_EXPORT __attribute__((visibility("default")))

enum {
    PB_HOOK_WAYS = 8 /* definitions of one name that can be hooked at once */
};

typedef void (*pb_function)(void);
typedef bool pb_hook_filter(const pb_image *definer);

typedef struct pb_hook {
    const char *name;
    pb_hook_filter *filter; /* NULL to hook every definition */
    pb_function stubs[PB_HOOK_WAYS];
    _Atomic(pb_function) reals[PB_HOOK_WAYS];
    const pb_symbol *definers[PB_HOOK_WAYS]; /* their tables of symbols */
} pb_hook;

/* A filter: jemalloc and its kind, which also supply new, delete and strdup without calling malloc.
 * libc's and the C++ runtime's do call it. */
bool pb_replaces_malloc(const pb_image *definer);

/* For a function that the game fetched by name in some way of its own. Gives what to hand it. */
pb_function pb_hook_wrap(const char *name, pb_function real);

/* Optional: define it to learn of a module whose calls, or some of them, cannot be hooked. */
void pb_hook_failed(const char *path) __attribute__((weak));

/* Optional too: it is shown each module, the program included, whenever any is new. */
void pb_module_seen(const pb_image *image) __attribute__((weak));

/* Does now what the next dlopen or dlsym would. It may wait for the loader's lock. */
void pb_hook_new_modules(void);

/* Each call of `name` becomes handler(real, arguments...), as a tail call, so the handler's return
 * address is the game's. `parameters` and `arguments` are lists in parentheses. */
#define PB_HOOK(name, handler, filter, result, parameters, arguments)                              \
    PB_HOOK_WITH(pb_hook_##name, #name, filter, return, handler, result, parameters, arguments)
#define PB_HOOK_VOID(name, handler, filter, parameters, arguments)                                 \
    PB_HOOK_WITH(pb_hook_##name, #name, filter, , handler, void, parameters, arguments)

/* Each call of `name` goes to `function`, which has its signature, and never to the real one. This
 * is for a variadic function, whose arguments cannot be passed on. */
#define PB_HOOK_INSTEAD(called, function)                                                          \
    static pb_hook pb_hook_##called = {.name = #called,                                            \
                                       .stubs = {PB_HOOK_EACH_WAY(PB_HOOK_SAME, function)}};       \
    PB_HOOK_REGISTER(pb_hook_##called)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PB_HOOK_LIST(...) __VA_ARGS__
#define PB_HOOK_EACH_WAY(each, ...)                                                                \
    each(0, __VA_ARGS__) each(1, __VA_ARGS__) each(2, __VA_ARGS__) each(3, __VA_ARGS__)            \
        each(4, __VA_ARGS__) each(5, __VA_ARGS__) each(6, __VA_ARGS__) each(7, __VA_ARGS__)
#define PB_HOOK_STUB(way, hook, give, handler, result, parameters, arguments)                      \
    static result hook##_##way parameters {                                                        \
        pb_function real_ = atomic_load_explicit(&hook.reals[way], memory_order_relaxed);          \
        give handler((result(*) parameters)real_, PB_HOOK_LIST arguments);                         \
    }
#define PB_HOOK_ADDRESS(way, hook) (pb_function) hook##_##way,
#define PB_HOOK_SAME(way, function) (pb_function) function,
#define PB_HOOK_REGISTER(hook)                                                                     \
    __attribute__((used, section("pb_hooks"))) static pb_hook *const hook##_entry = &hook;
#define PB_HOOK_WITH(hook, text, definers_filter, ...)                                             \
    static pb_hook hook;                                                                           \
    PB_HOOK_EACH_WAY(PB_HOOK_STUB, hook, __VA_ARGS__)                                              \
    static pb_hook hook = {.name = text,                                                           \
                           .filter = definers_filter,                                              \
                           .stubs = {PB_HOOK_EACH_WAY(PB_HOOK_ADDRESS, hook)}};                    \
    PB_HOOK_REGISTER(hook)
// NOLINTEND(bugprone-macro-parentheses)

#endif
