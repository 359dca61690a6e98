/* Whole programs compared under different mallocs, by `allocators` and by `race`. Every decision is
 * made before these writers are called. Start an entrant's figures from NAN, which means "not
 * measured". */
#ifndef REPORTS_ALLOCATORS_H
#define REPORTS_ALLOCATORS_H

#include <reports/destination.h>
#include <reports/document.h>
#include <reports/results.h>

typedef enum rp_entrant_role {
    RP_ENTRANT_BASELINE,
    RP_ENTRANT_CONTROL,   /* the baseline again */
    RP_ENTRANT_ALLOCATOR, /* or a setting of one */
    RP_ENTRANT_POOLS,
    RP_ENTRANT_COMMAND
} rp_entrant_role;

#define RP_CONTROL_NAME "system again"

/* What processor time is divided by, so that runs can be compared. */
typedef enum rp_work {
    RP_WORK_RUN,
    RP_WORK_FRAME,     /* of play */
    RP_WORK_ALLOCATION /* for a game without frames that a clock ends */
} rp_work;

/* How far an entrant came in a race. */
typedef enum rp_stage {
    RP_STAGE_NONE,    /* it failed, or ran no round */
    RP_STAGE_DROPPED, /* before the final */
    RP_STAGE_FINAL,
    RP_STAGE_WINNER
} rp_stage;

/* A race's last word. */
typedef enum rp_race_advice {
    RP_ADVISE_NO_CHANGE,
    RP_ADVISE_FASTEST,     /* ship its line */
    RP_ADVISE_SAME_MALLOC, /* pools or another command gained, and no malloc did */
    RP_ADVISE_NOTHING_MORE /* they gained, and no malloc was tried */
} rp_race_advice;

/* All are processor time, of all threads. */
typedef struct rp_run_times {
    double cpu_seconds; /* of a whole run */
    double loading_seconds;
    double frame_p50_us, frame_p99_us, low_1_percent_fps;
} rp_run_times;

typedef struct rp_entrant {
    const char *name;
    const char *provider; /* the library that was proven to supply malloc */
    rp_entrant_role role;
    rp_outcome outcome;
    rp_interval speedup; /* the baseline's time over this one's */
    rp_interval wall_seconds;
    double user_seconds;
    double system_seconds;
    double peak_rss_bytes;
    double peak_anonymous_bytes;
    double frames, allocations; /* of one run */
    char note[1280];
    bool ineffective; /* a setting of its had no effect */
    /* The rest is a race's. */
    char *launch;
    bool failed;
    rp_stage stage;
    uint32_t rounds;
    rp_run_times times;
    /* By pools, in one run, over the malloc beneath them. */
    double saved_seconds, saved_share, predicted_seconds;
} rp_entrant;

/* One command's entrants, the baseline first. */
typedef struct rp_race {
    char *title;
    double replays; /* of a workload in each process; 0 for a user's command */
    uint32_t rounds;
    rp_entrant *entrants;
    size_t entrant_count;
    const rp_entrant *fastest; /* NULL unless one is measurably faster than the baseline */
    const rp_entrant *leanest;
    double control_stray;
    bool disturbed;    /* the control's interval reaches beyond RP_CALM_SHARE */
    bool too_short;    /* starting the process outweighs its work */
    double least_gain; /* a share, below which there is no difference */
    bool by_cpu;       /* speedups are of processor time for the work, not of wall time */
    rp_work work;
    bool paced, backgrounded;
    /* The rest is a race's. */
    size_t at_once;
    rp_interval alone; /* the fastest's speedup, one process at a time on all cores */
    bool alone_by_cpu;
    bool disagree; /* its two intervals do not meet */
    rp_race_advice advice;
} rp_race;

#define RP_CALM_SHARE 0.10

/* These give false if a write failed. `run` has the machine and the versions. */

/* allocators.csv and allocators.md. */
bool rp_write_allocators(const rp_race *comparisons, size_t count, const rp_results *run,
                         rp_destination to);
bool rp_write_allocators_terminal(FILE *out, const rp_race *comparisons, size_t count);

/* race.html, race.md and race.csv. */
bool rp_write_race(const rp_race *race, const rp_results *run, rp_destination to);
bool rp_write_race_terminal(FILE *out, const rp_race *race);

#endif
