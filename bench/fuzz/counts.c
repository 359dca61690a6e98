#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(&sc_counts_importer, data, size);
    fuzz_workload(&sc_unreal_importer, data, size);
    return 0;
}
