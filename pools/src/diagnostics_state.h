/* What the diagnostics' two files share. */
#ifndef GAMEPOOL_DIAGNOSTICS_STATE_H
#define GAMEPOOL_DIAGNOSTICS_STATE_H

#include "event_log.h"

/* What the warnings remember of a pool since the last reset. */
typedef struct gp_pool_history {
    gp_stats at_reset;
    size_t peak_live; /* at the ends of frames */
    bool crowded;
    size_t window_frames;
    size_t window_low; /* the lowest live count in this window */
    size_t previous_low;
    size_t rises;
    size_t flat_windows; /* since the last rise */
} gp_pool_history;

typedef struct gp_diagnosed {
    gp_registered registered;
    gp_pool_history history;
    gp_logged_pool logged;
    unsigned muted;
} gp_diagnosed;

struct gp_diagnostics {
    gp_registry registry; /* of gp_diagnosed */
    size_t leak_window_frames;
    size_t leak_rises;
    gp_event_log *log; /* NULL when off */
};

gp_snapshot gp_diagnose(const gp_diagnostics *diagnostics, const gp_registered *entry);

#endif
