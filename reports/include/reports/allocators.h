/* Whole programs compared under different mallocs. Every decision is made before these writers are
 * called. Start an entrant's figures from NAN, which means "not measured". */
#ifndef REPORTS_ALLOCATORS_H
#define REPORTS_ALLOCATORS_H

#include <reports/document.h>
#include <reports/results.h>

typedef enum rp_entrant_role {
    RP_ENTRANT_BASELINE,
    RP_ENTRANT_CONTROL, /* the baseline again */
    RP_ENTRANT_ALLOCATOR
} rp_entrant_role;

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
    bool disturbed; /* the control's interval reaches beyond RP_CALM_SHARE */
    bool too_short; /* starting the process outweighs its work */
} rp_race;

#define RP_CALM_SHARE 0.10

void rp_write_allocators_csv(FILE *out, const rp_race *comparisons, size_t count);

/* These give false if memory ran out or a write failed. `run` has the machine and the versions. */
bool rp_write_allocators_terminal(FILE *out, const rp_race *comparisons, size_t count);
bool rp_write_allocators_markdown(FILE *out, const rp_race *comparisons, size_t count,
                                  const rp_results *run);

#endif
