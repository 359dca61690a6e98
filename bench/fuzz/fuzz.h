/* What the fuzz targets share. A finding is a sanitizer's report or an abort. */
#ifndef BENCH_FUZZ_FUZZ_H
#define BENCH_FUZZ_FUZZ_H

#include "import/importer.h"
#include "recording/heap.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* If the importer or the heap format recognises the bytes, loads them. Either may be NULL. A trace
 * must then be fit to replay, come back the same from CSV and from .pbt, and pass fuzz_analysis. */
void fuzz_workload(const sc_importer *importer, const sc_heap_format *format, const uint8_t *data,
                   size_t size);

#endif
