/* Sends each managed object, with its type and its stack of methods, as one of a collected heap. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_OBJECTS_H
#define BENCH_PRELOAD_RECORDER_DOTNET_OBJECTS_H

#include "runtime.h"

#include "../connection.h"

void pb_announce_managed_heap(pb_connection *connection);

/* The runtime's callback. */
pb_result pb_on_object(pb_interface *self, pb_runtime_id object, pb_runtime_id class_id);

#endif
