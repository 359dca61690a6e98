#include "facts.h"

#include "dotnet/obstacles.h"
#include "hooking/dotnet.h"
#include "hooking/frames.h"
#include "hooking/hook.h"
#include "readable.h"
#include "timing.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* A reading takes some microseconds, and memory cannot grow by much in this time. */
    RESIDENT_READING_NS = 2 * 1000 * 1000,
    CORE_WAIT_READING_NS = 500 * 1000 /* of time off the processor */
};

static _Atomic uint64_t resident_read_ns;

void pb_send_fact(sc_slot_kind kind, uint64_t first, uint64_t second) {
    if (pb_recorder_enter()) {
        pb_connection *connection = pb_connected();
        if (connection != NULL) {
            pb_send_slot(connection, kind, first, second, 0);
        }
        pb_recorder_leave();
    }
}

/* The file's second number, or 0. libc's own calls for files are cancellation points. */
static uint64_t read_second_number(const char *path) {
    const long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    char text[48] = "";
    syscall(SYS_read, file, text, sizeof text - 1);
    syscall(SYS_close, file);
    const char *space = strchr(text, ' ');
    uint64_t number = 0;
    for (const char *at = space != NULL ? space + 1 : ""; *at >= '0' && *at <= '9'; at++) {
        number = number * 10 + (uint64_t)(*at - '0');
    }
    return number;
}

void pb_send_core_wait(pb_connection *connection) {
    pb_thread *thread = &pb_this_thread;
    const uint64_t idle_ns = thread->read_ns - thread->usage[SC_THREAD_CPU_NS];
    if ((int64_t)(idle_ns - thread->idle_ns_at_core_wait) < CORE_WAIT_READING_NS) {
        return;
    }
    thread->idle_ns_at_core_wait = idle_ns;
    const uint64_t wait_ns = read_second_number("/proc/thread-self/schedstat");
    if (thread->readings > 0 && wait_ns > thread->core_wait_ns) {
        pb_send_slot(connection, SC_SLOT_WAIT, thread->number, thread->number,
                     wait_ns - thread->core_wait_ns);
    }
    thread->core_wait_ns = wait_ns > 0 ? wait_ns : thread->core_wait_ns;
}

void pb_send_resident(pb_connection *connection, uint64_t now_ns) {
    if ((int64_t)(now_ns - atomic_load(&resident_read_ns)) < RESIDENT_READING_NS) {
        return;
    }
    atomic_store(&resident_read_ns, now_ns);
    const uint64_t pages = read_second_number("/proc/self/statm");
    if (pages > 0) {
        pb_send_slot(connection, SC_SLOT_RESIDENT, pages * getauxval(AT_PAGESZ), 0, 0);
    }
}

/* Gives 0 for a word that cannot be read. */
static uintptr_t word_at(uintptr_t address, size_t index) {
    const uintptr_t *word = (const uintptr_t *)(address + index * sizeof *word);
    pb_readable readable = pb_thread_stack;
    if (word == NULL || address % sizeof *word != 0) {
        return 0;
    }
    return pb_can_read(&readable, word) ? *word : 0;
}

uint64_t pb_recorded_window(sc_frame_source source, uintptr_t target) {
    return pb_window_of(source, target, word_at);
}

/* What poolbench_frame.h looks up. The clock goes first, to place the mark in time. */
PB_EXPORT void poolbench_recorder_loading(int is_loading);
void poolbench_recorder_loading(int is_loading) {
    if (!pb_recorder_enter()) {
        return;
    }
    pb_connection *connection = pb_connected();
    if (connection != NULL) {
        pb_send_slot(connection, SC_SLOT_CLOCK, sc_clock_ns(CLOCK_MONOTONIC), 0, 0);
        pb_send_slot(connection, SC_SLOT_LOADING, is_loading != 0, 0, 0);
    }
    pb_recorder_leave();
}

/* A game may have a runtime linked in, or may ship it under another name. */
void pb_module_seen(const pb_image *image) {
    static const struct {
        sc_runtime runtime;
        const char *file, *symbol;
    } signs[] = {{SC_RUNTIME_CORECLR, "libcoreclr.so", PB_CORECLR_SYMBOL},
                 {SC_RUNTIME_CORECLR, NULL, PB_SINGLE_FILE_SYMBOL},
                 {SC_RUNTIME_NATIVE_AOT, NULL, "DotNetRuntimeDebugHeader"},
                 {SC_RUNTIME_MONO, "libmonosgen-", "mono_jit_init"},
                 {SC_RUNTIME_LUAJIT, "libluajit-", "luaJIT_setmode"},
                 {SC_RUNTIME_JVM, "libjvm.so", "JNI_CreateJavaVM"},
                 {SC_RUNTIME_WINE, "ntdll.so", "__wine_main"}};
    const char *path = image->loaded->dlpi_name;
    const char *slash = strrchr(path, '/');
    const char *file = slash != NULL ? slash + 1 : path;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        const bool is_named =
            signs[i].file != NULL && strncmp(file, signs[i].file, strlen(signs[i].file)) == 0;
        if (is_named || pb_image_defines(image, signs[i].symbol)) {
            const bool is_dotnet = signs[i].runtime == SC_RUNTIME_CORECLR;
            pb_send_fact(SC_SLOT_RUNTIME, signs[i].runtime, is_dotnet ? pb_dotnet_obstacle() : 0);
        }
    }
}
