/* The little that we use of .NET's profiling interfaces. An interface is an object that starts with
 * a table of functions, and the numbers here are places in those tables. They, the flags and the
 * identifiers are those of corprof.idl and cor.h in dotnet/runtime. */
#ifndef BENCH_PRELOAD_HOOKING_DOTNET_H
#define BENCH_PRELOAD_HOOKING_DOTNET_H

#include "hooking/hook.h"

typedef struct pb_interface {
    const pb_function *methods;
} pb_interface;

typedef struct pb_guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} pb_guid;

typedef int32_t pb_result; /* negative for a failure */
typedef uintptr_t pb_runtime_id;
typedef uint32_t pb_token;
typedef uint16_t pb_utf16;

#define PB_DONE 0
#define PB_FAILED ((pb_result)0x80004005)

/* The runtime's library exports the first, and a game that is a single file the second. */
#define PB_CORECLR_SYMBOL "coreclr_initialize"
#define PB_SINGLE_FILE_SYMBOL "DotNetRuntimeInfo"

/* Calls a method, whose parameters after the object are listed in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PB_CALL(object, place, parameters, ...)                                                    \
    ((pb_result(*)(pb_interface *, PB_HOOK_LIST parameters))(object)->methods[place])(object,      \
                                                                                      __VA_ARGS__)
#define PB_CALL_PLAIN(object, place)                                                               \
    ((pb_result(*)(pb_interface *))(object)->methods[place])(object)
// NOLINTEND(bugprone-macro-parentheses)

enum {
    PB_QUERY_INTERFACE = 0,
    PB_RELEASE = 2,
    PB_NEXT = 7 /* of an enumerator */
};

/* ICorProfilerInfo13 */
enum {
    PB_IS_ARRAY_CLASS = 11,
    PB_GET_FUNCTION_INFO = 15,
    PB_GET_MODULE_INFO = 20,
    PB_GET_MODULE_METADATA = 21,
    PB_GET_IL_FUNCTION_BODY = 22,
    PB_SET_IL_FUNCTION_BODY = 24,
    PB_FORCE_GC = 28,
    PB_DO_STACK_SNAPSHOT = 36,
    PB_GET_CLASS_ID_INFO_2 = 41,
    PB_GET_GENERATION_BOUNDS = 54,
    PB_GET_RUNTIME_INFORMATION = 67,
    PB_GET_OBJECT_SIZE_2 = 80,
    PB_SET_EVENT_MASK_2 = 82,
    PB_ENUM_INLINERS = 83, /* EnumNgenModuleMethodsInliningThisMethod */
    PB_IS_FROZEN_OBJECT = 94,
    PB_CREATE_HANDLE = 108
};

/* IMetaDataImport2 */
enum {
    PB_CLOSE_ENUM = 3,
    PB_FIND_TYPE_DEF_BY_NAME = 9,
    PB_GET_SCOPE_PROPS = 10,
    PB_GET_TYPE_DEF_PROPS = 12,
    PB_ENUM_METHODS_WITH_NAME = 19,
    PB_GET_METHOD_PROPS = 30,
    PB_GET_NESTED_CLASS_PROPS = 62,
    PB_ENUM_GENERIC_PARAMS = 65,
    PB_GET_GENERIC_PARAM_PROPS = 66
};

/* ICorProfilerCallback4 */
enum {
    PB_MODULE_LOAD_FINISHED = 14,
    PB_MODULE_UNLOAD_FINISHED = 16,
    PB_CACHED_FUNCTION_SEARCH_STARTED = 25,
    PB_RUNTIME_SUSPEND_STARTED = 42,
    PB_RUNTIME_RESUME_STARTED = 45,
    PB_OBJECT_ALLOCATED = 50,
    PB_OBJECT_REFERENCES = 52,
    PB_GARBAGE_COLLECTION_STARTED = 73,
    PB_GARBAGE_COLLECTION_FINISHED = 75,
    PB_MOVED_REFERENCES_2 = 87,
    PB_SURVIVING_REFERENCES_2 = 88
};

/* Events to ask for. */
enum {
    PB_MONITOR_MODULE_LOADS = 0x4,
    PB_MONITOR_GC = 0x80, /* tells of survivors, and turns background collection off */
    PB_MONITOR_OBJECT_ALLOCATED = 0x100,
    PB_MONITOR_SUSPENDS = 0x10000,
    PB_MONITOR_CACHE_SEARCHES = 0x20000,
    PB_ENABLE_OBJECT_ALLOCATED = 0x800000,
    PB_ENABLE_STACK_SNAPSHOT = 0x10000000,
    PB_HIGH_BASIC_GC = 0x10
};

/* Reasons that the callbacks give. */
enum {
    PB_GC_INDUCED = 1,
    PB_SUSPEND_FOR_GC = 1,
    PB_SUSPEND_FOR_GC_PREP = 7 /* the later pause of a background collection */
};

/* A library that links poolbench_dotnet_hooks defines these two. The first replaces callbacks that
 * do nothing. The second gets the runtime's ICorProfilerInfo13, or NULL before .NET 8, and gives
 * false to be no profiler after all. */
void pb_set_dotnet_callbacks(pb_function *callbacks);
bool pb_dotnet_starts(pb_interface *info);

/* For the second of those. */
bool pb_ask_for_events(pb_interface *info, uint32_t events, uint32_t high_events);

#endif
