/* The file of a recording, which is read once for its survey and again for each play. */
#ifndef SCENARIOS_RECORDING_SOURCE_H
#define SCENARIOS_RECORDING_SOURCE_H

#include "recording/heap.h"

#include <sys/types.h>

typedef struct sc_source {
    const sc_heap_format *format;
    char *path;
    FILE *file;
    off_t start;  /* negative if the file cannot seek, as a pipe cannot */
    bool is_copy; /* our own, of such a file */
    bool cut_off; /* the compressed stream that was copied */
} sc_source;

/* Gives NULL unless the input is a recording or a heaptrack file. Consumes nothing. */
const sc_heap_format *sc_recognise_heap_format(sc_input *input);

/* Set the format, the file and the start first. `input` is over that file, and has only been peeked
 * at. Close the source on failure too. */
bool sc_source_open(sc_source *source, sc_input *input, sc_error *error);
void sc_source_close(sc_source *source);

/* Runs the reader from the file's start. The message of a failure begins with the path. */
bool sc_source_read(const sc_source *source, sc_heap *heap, sc_error *error);

#endif
