#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(&sc_event_log_importer, NULL, data, size);
    return 0;
}
