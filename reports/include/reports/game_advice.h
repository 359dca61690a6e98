/* What `poolbench tune` advises for a recorded game. Every time in it was measured in that game,
 * and nothing is predicted. A double that is unknown is NAN. The record owns its array and its
 * `char *` strings, and refers to nothing else. */
#ifndef REPORTS_GAME_ADVICE_H
#define REPORTS_GAME_ADVICE_H

#include <reports/document.h>
#include <reports/garbage.h>

#include <stdint.h>

/* A change that serves better than a pool of one size, or as well for less. */
typedef enum rp_remedy {
    RP_REMEDY_NONE,
    RP_REMEDY_RESERVE,
    RP_REMEDY_HOIST,
    RP_REMEDY_ARENA,
    RP_REMEDY_SIZE_CLASSES,
    RP_REMEDY_VOICE,
    RP_REMEDY_COUNT
} rp_remedy;

/* Time in a mean frame of play. */
typedef struct rp_game_time {
    double us;        /* on all threads */
    double worker_us; /* the part of it that the frame does not wait for */
    /* Of processor time, which a busy machine does not change: the frame's part over the frame's,
     * or all of it over all threads' where workers make that the larger. */
    double share;
    bool is_of_all_threads;
} rp_game_time;

/* One change to the game's code, at one site. */
typedef struct rp_change {
    char *site;
    rp_remedy remedy;       /* RP_REMEDY_NONE is a pool for each size */
    size_t size_count;      /* of the site's sizes that it serves */
    uint32_t block_bytes;   /* the largest of those, or the size to reserve; 0 if that is unknown */
    uint64_t block_count;   /* that its pools start with */
    uint64_t memory_bytes;  /* that it holds; for a reserve, the most that it adds */
    bool is_shared;         /* by several threads */
    bool is_stated;         /* its saving is the cost that the user gave */
    double calls_per_frame; /* that it ends */
    rp_game_time saving;    /* at most; unknown where the site was not timed */
    double burst_us;        /* the same in its busiest frame, where that is a hitch; otherwise 0 */
} rp_change;

typedef enum rp_game_answer {
    RP_GAME_WORTH_CHANGING,
    RP_GAME_NEEDS_NO_CHANGE,
    RP_GAME_PARTLY_TIMED, /* malloc needs no change, but other heaps were not seen or timed */
    RP_GAME_NOT_TIMED
} rp_game_answer;

typedef struct rp_game_advice {
    rp_game_answer answer;
    char **blind_spots; /* what its recordings did not see, in sentences */
    size_t blind_spot_count;
    bool was_machine_busy; /* while a run was recorded */
    rp_garbage garbage;    /* all the rest is of the other heaps */
    bool has_unseen_heap;
    bool sliced; /* it has no frames, and "a frame" is a slice of the clock */
    double frame_seconds;
    rp_game_time allocator; /* all that malloc and free take */
    double calls_per_frame;
    double system_share;    /* of those calls, made by drivers and system libraries */
    double reported_share;  /* and made in the game's own heaps */
    double needless_faults; /* a frame: of memory that malloc may have given back */
    double fault_share;     /* what those take of the processor time */
    bool try_setting, try_malloc;
    rp_change *changes; /* those with a saving first, from the largest; then the busiest */
    size_t change_count;
} rp_game_advice;

/* What was not seen, the answer, what to race, and the first `most` changes. */
void rp_put_game_advice(rp_document *document, const rp_game_advice *advice, size_t most);

/* Only the changes to its code, or why there are none. */
void rp_put_code_advice(rp_document *document, const rp_game_advice *advice, size_t most);

/* A zeroed one may be freed. */
void rp_game_advice_free(rp_game_advice *advice);

#endif
