#include "convert/convert.h"

#include "system/message.h"
#include "system/output.h"

#include <scenarios/event_log.h>
#include <scenarios/pbt.h>

#include <string.h>
#include <strings.h>

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

pb_exit pb_convert(const char *workload, const pb_workload_request *request, const char *path) {
    const bool piped = strcmp(path, "-") == 0;
    const bool compact = ends_in(path, ".pbt");
    if (!piped && !compact && !ends_in(path, ".csv")) {
        pb_error("convert needs -o FILE, with a name that ends in .csv or .pbt");
        return PB_EXIT_USAGE;
    }
    FILE *out = piped ? stdout : pb_output_open(NULL, path);
    pb_workload input;
    if (out == NULL || !pb_workload_open(workload, request, &input)) {
        return PB_EXIT_FAILED;
    }
    const bool is_recording = input.is_recording;
    sc_trace trace;
    if (!pb_workload_finish(&input, &trace)) {
        return PB_EXIT_FAILED;
    }
    sc_error error;
    const bool written = (compact ? sc_pbt_write : sc_write_event_log)(&trace, out, &error) ||
                         pb_error("%s: %s", path, error.message);
    sc_trace_free(&trace);
    if (!written || !pb_output_commit()) {
        return PB_EXIT_FAILED;
    }
    if (is_recording) {
        pb_warning("%s is a recording. Its stacks, times, exact sizes and other processes are left "
                   "out, so keep it for profile, check and tune",
                   workload);
    }
    return PB_EXIT_OK;
}
