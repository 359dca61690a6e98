#include "analysis/open.h"

#include "workload/select.h"

bool pb_open_for_model(const char *path, const pb_workload_request *request, pb_workload *workload,
                       pb_phases *phases) {
    pb_workload_request whole = *request;
    whole.has_frames = false;
    whole.shows_notes = true;
    if (!pb_workload_open(path, &whole, workload)) {
        return false;
    }
    sc_selection frames;
    if (!pb_select_frames(path, request, workload->outline, &frames)) {
        pb_workload_close(workload);
        return false;
    }
    *phases = pb_phases_between(workload->stream, frames.first, frames.end);
    return true;
}
