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
    RP_ADVISE_FASTEST,      /* ship its line */
    RP_ADVISE_SAME_MALLOC,  /* pools or another command gained, and no malloc did */
    RP_ADVISE_NOTHING_MORE, /* they gained, and no malloc was tried */
    RP_ADVISE_CANNOT_TELL
} rp_race_advice;

/* A wait that uses the processor, and so may hide a gain. */
typedef enum rp_spin {
    RP_SPIN_NONE,
    RP_SPIN_CLOCK,  /* it reads the clock until a frame's time is up */
    RP_SPIN_THREADS /* a worker never sleeps, or the game takes far longer on one core */
} rp_spin;

/* Who said which frames are loading. */
typedef enum rp_loading_source {
    RP_LOADING_GUESSED,
    RP_LOADING_GIVEN,
    RP_LOADING_MARKED,
    RP_LOADING_UNKNOWN /* a guess needs allocations that can be recorded */
} rp_loading_source;

typedef enum rp_finding {
    RP_FOUND_NOTHING, /* it was not measured */
    RP_FOUND_UNSURE,
    RP_FOUND_SAME,
    RP_FOUND_BETTER,
    RP_FOUND_WORSE
} rp_finding;

/* One entrant against another, in the rounds that both ran. Speedups are the other's time over this
 * one's. Figures of frames are those of one run's play, and NAN without frames. */
typedef struct rp_lead {
    uint32_t rounds;
    rp_interval speedup, loading_speedup, worst_speedup;
    rp_interval worst_us, over_budget; /* this one's own */
    rp_interval spared_frames;         /* the other's frames over budget, less this one's */
    rp_finding mean;
    rp_finding worst; /* by the worst frame and the frames over budget together */
} rp_lead;

/* All are processor time, of all threads. */
typedef struct rp_run_times {
    double cpu_seconds; /* of a whole run */
    double loading_seconds;
    double frame_p50_us, frame_p99_us, low_1_percent_fps;
} rp_run_times;

/* An entrant against the baseline, one copy at a time on all cores. */
typedef struct rp_alone {
    bool timed;
    bool by_cpu;
    rp_interval speedup;
    bool disagrees; /* with its speedup in the final */
} rp_alone;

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
    uint32_t mishaps; /* runs that failed, and were repeated */
    bool ineffective; /* a setting of its had no effect */
    bool other_work;  /* than the baseline, so its time says nothing */
    /* The rest is a race's. */
    char *launch;
    bool failed;
    rp_stage stage;
    uint32_t rounds;
    rp_run_times times;
    double play_frames;
    rp_lead lead; /* over the baseline */
    bool is_setting;
    /* A setting's: the entrant that is its malloc alone, and what it must gain over that. */
    size_t plain;
    double memory_price; /* a share, beyond the least gain */
    rp_lead over_plain;  /* with no rounds unless both were in the final */
    bool loses_to_plain; /* and would win otherwise */
    bool open;           /* it neither wins nor is ruled out */
    rp_alone alone;      /* of the fastest malloc, and of another build */
    /* By pools, in one run, over the malloc beneath them. */
    double saved_seconds, saved_share;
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
    bool hides_gains; /* the time that `allocators` judged includes waits for a frame limit */
    /* The rest is a race's. */
    size_t at_once;
    double budget_us;     /* of a frame */
    double limit_seconds; /* if --seconds ended the first run; or 0 */
    rp_loading_source loading_source;
    rp_spin spin;
    const rp_entrant *untried; /* it had earned a second final, for which no time was left */
    rp_race_advice advice;
    char *line_doubt; /* why the winner's line could not be proven, or NULL */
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
