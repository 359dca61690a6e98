#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(&sc_counts_importer, NULL, data, size);
    fuzz_workload(&sc_unreal_importer, NULL, data, size);
    return 0;
}
