/* What .NET loads as its profiler. poolbench names a library that is already preloaded in the
 * runtime's variables, so a game without .NET never comes here. */
#include "hooking/dotnet.h"

#include <string.h>

enum {
    OLDEST_VERSION = 8,
    INITIALIZE = 3,
    CALLBACK_COUNT = 89
};

#define NO_INTERFACE ((pb_result)0x80004002)
#define CANCEL_ACTIVATION ((pb_result)0x80131375)

static pb_result do_nothing(void) {
    return PB_DONE;
}

static bool is_recent(pb_interface *info) {
    uint16_t major = 0;
    PB_CALL(info, PB_GET_RUNTIME_INFORMATION,
            (void *, void *, uint16_t *, void *, void *, void *, uint32_t, void *, void *), NULL,
            NULL, &major, NULL, NULL, NULL, 0, NULL, NULL);
    return major >= OLDEST_VERSION;
}

bool pb_ask_for_events(pb_interface *info, uint32_t events, uint32_t high_events) {
    return PB_CALL(info, PB_SET_EVENT_MASK_2, (uint32_t, uint32_t), events, high_events) == PB_DONE;
}

static pb_result on_start(pb_interface *self, pb_interface *runtime) {
    (void)self;
    static const pb_guid info_13 = {
        0x6e6c7ee2, 0x0701, 0x4ec2, {0x9d, 0x29, 0x2e, 0x87, 0x33, 0xb6, 0x69, 0x34}};
    pb_interface *info = NULL;
    PB_CALL(runtime, PB_QUERY_INTERFACE, (const pb_guid *, pb_interface **), &info_13, &info);
    return pb_dotnet_starts(info != NULL && is_recent(info) ? info : NULL) ? PB_DONE
                                                                           : CANCEL_ACTIVATION;
}

static pb_result query_profiler(pb_interface *self, const pb_guid *wanted, pb_interface **given) {
    /* IUnknown, and ICorProfilerCallback 1 to 4. */
    static const pb_guid known[] = {
        {0, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}},
        {0x176fbed1, 0xa55c, 0x4796, {0x98, 0xca, 0xa9, 0xda, 0x0e, 0xf8, 0x83, 0xe7}},
        {0x8a8cc829, 0xccf2, 0x49fe, {0xbb, 0xae, 0x0f, 0x02, 0x22, 0x28, 0x07, 0x1a}},
        {0x4fd2ed52, 0x7731, 0x4b8d, {0x94, 0x69, 0x03, 0xd2, 0xcc, 0x30, 0x86, 0xc5}},
        {0x7b63b2e3, 0x107d, 0x4d48, {0xb2, 0xf6, 0xf6, 0x1e, 0x22, 0x94, 0x70, 0xd2}}};
    *given = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (memcmp(wanted, &known[i], sizeof *wanted) == 0) {
            *given = self;
        }
    }
    return *given != NULL ? PB_DONE : NO_INTERFACE;
}

/* The profiler lasts as long as the process, so nothing counts references to it. */
static pb_result create_profiler(pb_interface *factory, pb_interface *outer, const pb_guid *wanted,
                                 pb_interface **given) {
    (void)factory, (void)outer;
    static pb_function callbacks[CALLBACK_COUNT];
    static pb_interface profiler = {callbacks};
    for (size_t i = 0; i < CALLBACK_COUNT; i++) {
        callbacks[i] = (pb_function)do_nothing;
    }
    callbacks[PB_QUERY_INTERFACE] = (pb_function)query_profiler;
    callbacks[INITIALIZE] = (pb_function)on_start;
    pb_set_dotnet_callbacks(callbacks);
    return query_profiler(&profiler, wanted, given);
}

/* Gives an IClassFactory, of which the runtime calls only CreateInstance and Release. */
PB_EXPORT pb_result DllGetClassObject(const pb_guid *profiler, const pb_guid *wanted,
                                      pb_interface **given);
pb_result DllGetClassObject(const pb_guid *profiler, const pb_guid *wanted, pb_interface **given) {
    (void)profiler, (void)wanted;
    static const pb_function methods[] = {(pb_function)query_profiler, (pb_function)do_nothing,
                                          (pb_function)do_nothing, (pb_function)create_profiler,
                                          (pb_function)do_nothing};
    static pb_interface factory = {methods};
    *given = &factory;
    return PB_DONE;
}
