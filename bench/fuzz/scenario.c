#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(&sc_scenario_importer, NULL, data, size);
    return 0;
}
