#include "run/compare.h"

#include "run/report_files.h"
#include "system/message.h"

#include <reports/compare.h>

static void warn(void *context, const char *sentence) {
    (void)context;
    pb_warning("%s", sentence);
}

static pb_exit compare(const rp_results *before, const rp_results *after, double threshold,
                       rp_format format) {
    rp_comparison comparison = rp_compare(before, after, threshold);
    pb_exit status = comparison.regression_count > 0 ? PB_EXIT_REGRESSION : PB_EXIT_OK;
    bool judged = false;
    for (size_t i = 0; i < comparison.change_count; i++) {
        const rp_entrant_change *change = &comparison.changes[i];
        judged |= change->time.judgement != RP_NOT_JUDGED ||
                  change->reserved.judgement != RP_NOT_JUDGED ||
                  change->resident.judgement != RP_NOT_JUDGED;
    }
    if (!rp_write_comparison(stdout, &comparison, format) || fflush(stdout) != 0) {
        pb_error("cannot print the comparison");
        status = PB_EXIT_FAILED;
    }
    rp_comparison_warnings(&comparison, warn, NULL);
    if (!judged) {
        pb_error("nothing could be judged: the runs share no entrant of one workload");
        status = PB_EXIT_FAILED;
    }
    rp_comparison_free(&comparison);
    return status;
}

pb_exit pb_compare(const char *old_path, const char *new_path, double threshold, rp_format format) {
    rp_results before = {0};
    rp_results after = {0};
    const bool read = pb_read_results(old_path, &before) && pb_read_results(new_path, &after);
    const pb_exit status = read ? compare(&before, &after, threshold, format) : PB_EXIT_FAILED;
    rp_results_free(&before);
    rp_results_free(&after);
    return status;
}
