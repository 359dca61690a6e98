/* The recorder as a profiler of .NET. */
#include "boxes.h"
#include "collections.h"
#include "known_ids.h"
#include "objects.h"

pb_interface *pb_dotnet;

/* A failure ends the runtime's walk of the whole heap, which we have no use for. */
static pb_result refuse(void) {
    return PB_FAILED;
}

static pb_result on_module_unloaded(void) {
    pb_forget_ids();
    pb_connection *connection = atomic_load(&pb_process_connection);
    if (connection != NULL) {
        pb_forget_sent_keys(connection);
    }
    return PB_DONE;
}

void pb_set_dotnet_callbacks(pb_function *callbacks) {
    callbacks[PB_MODULE_LOAD_FINISHED] = (pb_function)pb_on_module_loaded;
    callbacks[PB_CACHED_FUNCTION_SEARCH_STARTED] = (pb_function)pb_on_precompiled_method;
    callbacks[PB_MODULE_UNLOAD_FINISHED] = (pb_function)on_module_unloaded;
    callbacks[PB_RUNTIME_SUSPEND_STARTED] = (pb_function)pb_on_suspending;
    callbacks[PB_RUNTIME_RESUME_STARTED] = (pb_function)pb_on_resuming;
    callbacks[PB_OBJECT_ALLOCATED] = (pb_function)pb_on_object;
    callbacks[PB_OBJECT_REFERENCES] = (pb_function)refuse;
    callbacks[PB_GARBAGE_COLLECTION_STARTED] = (pb_function)pb_on_collection_started;
    callbacks[PB_GARBAGE_COLLECTION_FINISHED] = (pb_function)pb_on_collection_finished;
    callbacks[PB_MOVED_REFERENCES_2] = (pb_function)pb_on_moved;
    callbacks[PB_SURVIVING_REFERENCES_2] = (pb_function)pb_on_surviving;
}

static bool attach(pb_connection *connection, pb_interface *info) {
    if (info == NULL) {
        pb_send_slot(connection, SC_SLOT_RUNTIME, SC_RUNTIME_CORECLR, SC_OBSTACLE_TOO_OLD, 0);
        return false;
    }
    const uint32_t events = PB_MONITOR_MODULE_LOADS | PB_MONITOR_OBJECT_ALLOCATED |
                            PB_MONITOR_SUSPENDS | PB_MONITOR_CACHE_SEARCHES |
                            PB_ENABLE_OBJECT_ALLOCATED | PB_ENABLE_STACK_SNAPSHOT;
    const bool sizes = connection->is_sizing_run;
    if (!pb_ask_for_events(info, sizes ? events | PB_MONITOR_GC : events,
                           sizes ? 0 : PB_HIGH_BASIC_GC)) {
        return false;
    }
    if (sizes && !pb_start_forcing_collections()) {
        return false;
    }
    pb_dotnet = info;
    pb_announce_managed_heap(connection);
    return true;
}

bool pb_dotnet_starts(pb_interface *info) {
    if (!pb_recorder_enter()) {
        return false;
    }
    pb_connection *connection = pb_connected();
    const bool attached = connection != NULL && attach(connection, info);
    pb_recorder_leave();
    return attached;
}
