/* tuning.csv and warm_hints.json. */
#include "fuzz.h"

#include <reports/tuning_file.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    rp_tuning_file file = {.path = "fuzz"};
    sc_error error = {""};
    const bool read = rp_read_tuning_file(stream, &file, &error);
    /* A refusal names its cause, and what is accepted can be searched by name. */
    bool holds = read || error.message[0] != '\0';
    for (size_t i = 1; read && holds && i < file.row_count; i++) {
        const rp_tuning_row *row = &file.rows[i];
        const int order = strcmp(row[-1].scenario, row->scenario);
        holds = order < 0 || (order == 0 && strcmp(row[-1].type, row->type) < 0);
    }
    if (!holds) {
        abort();
    }
    rp_tuning_file_free(&file);
    fclose(stream);
    return 0;
}
