#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

recorded record(const game *made, const run *how) {
    const int descriptor = memfd_create("recording", MFD_CLOEXEC);
    recorded one = {.file = sc_required(fdopen(descriptor, "wb"))};
    snprintf(one.path, sizeof one.path, "/proc/self/fd/%d", descriptor);
    one.known = record_run(made, how, one.file);
    fflush(one.file);
    return one;
}

void discard(recorded *one) {
    fclose(one->file);
    free(one->known.allocations);
}

pb_check_request request_for(const recorded *one) {
    return (pb_check_request){.path = one->path,
                              .tolerance = 0.1,
                              .most_per_frame = NAN,
                              .most_in_a_frame = NAN,
                              .most_growth_bytes = NAN,
                              .format = RP_FORMAT_TERMINAL};
}

pb_exit try_check(const pb_check_request *request, pb_exit expected, const char *label) {
    sc_string said = {0};
    const pb_exit status = pb_check(request, sc_string_stream(&said));
    char *text = sc_string_finish(&said);
    if (status != expected) {
        fprintf(stderr, "==== %s: status %d\n%s====\n", label, status, text);
    }
    free(text);
    return status;
}
