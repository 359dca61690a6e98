#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(NULL, &sc_heaptrack_format, data, size);
    return 0;
}
