/* A progress bar with the time left, on standard error. Off a terminal it prints each label once,
 * and a line now and then. */
#ifndef BENCH_SYSTEM_PROGRESS_H
#define BENCH_SYSTEM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pb_progress {
    double total;
    double done;
    double weight; /* multiplies each advance, for steps of unequal cost; starts at 1 */
    int64_t started_ns;
    int64_t drawn_ns;
    bool on_terminal;
    char label[48];
} pb_progress;

void pb_progress_start(pb_progress *progress, double total);

/* These three accept NULL. */
void pb_progress_label(pb_progress *progress, const char *label);
void pb_progress_advance(pb_progress *progress, double amount);
void pb_progress_finish(pb_progress *progress);

/* Clears the bar's line for other output; the next advance draws it again. */
void pb_progress_erase(void);

#endif
