/* The names of types and methods, as C# writes them. The namespaces under System are left out. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_NAMES_H
#define BENCH_PRELOAD_RECORDER_DOTNET_NAMES_H

#include "runtime.h"

#include <scenarios/coverage.h>

enum {
    PB_TEXT_BYTES = 1024
};

/* UTF-8 with its NUL, cut where it is full. Start from zero. */
typedef struct pb_text {
    size_t length;
    char bytes[PB_TEXT_BYTES];
} pb_text;

/* Gives an IMetaDataImport2 to release, or NULL. */
pb_interface *pb_open_metadata(pb_runtime_id module);

/* One that was not loaded from a file of its own is "./NAME.dll". */
void pb_write_assembly_path(pb_text *path, pb_runtime_id module);

/* These two fit pb_send_name. The second also gives the assembly of a type that is no array. */
void pb_write_method_name(pb_text *name, pb_runtime_id module, pb_token method);
sc_object_form pb_write_type_name(pb_text *name, pb_runtime_id class_id, pb_runtime_id *module);

#endif
