/* results.json. Whatever is accepted goes on through every writer, as in `report` and `compare`. */
#include "fuzz.h"

#include <reports/compare.h>
#include <reports/files.h>
#include <reports/json.h>
#include <reports/terminal.h>

static FILE *open_sink(void *sink, const char *path) {
    (void)path;
    return sink;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    rp_results results;
    sc_error error;
    if (rp_read_json(file, &results, &error)) {
        FILE *sink = fopen("/dev/null", "w");
        rp_write_files(&results, (rp_destination){.open = open_sink, .context = sink});
        rp_write_terminal(sink, &results);
        rp_write_frames_csv(sink, &results);
        rp_write_json(sink, &results, &error);
        rp_comparison comparison = rp_compare(&results, &results, 0.05);
        rp_write_comparison(sink, &comparison, RP_FORMAT_MARKDOWN);
        rp_comparison_free(&comparison);
        fclose(sink);
        rp_results_free(&results);
    }
    fclose(file);
    return 0;
}
