/* A trace compiled for replay. The parent makes it once, and every worker maps the same pages, so
 * it is neither on the measured heap nor in the measured resident memory. */
#ifndef BENCH_REPLAY_PLAN_H
#define BENCH_REPLAY_PLAN_H

#include "adapters/loops/shelf.h"

#include <scenarios/trace.h>

enum {
    PB_MAX_LANES = 2 /* a lane is a thread of the replay */
};

typedef struct pb_span {
    uint32_t first;
    uint32_t count;
} pb_span;

/* Ops that are timed as one. */
typedef struct pb_run {
    pb_span ops;
    uint32_t peak_op; /* live bytes are highest before this op */
    bool returns;     /* only returns, in the grouped script */
} pb_run;

/* What one sample covers. */
typedef struct pb_step {
    pb_span runs[PB_MAX_LANES];
    float cost_ns; /* a guess, for cutting turns */
    bool loading;
} pb_step;

/* The grouped script is easier for the processor to predict than a game is, so it gives only the
 * proportion between a get's time and a return's. */
typedef enum pb_script_kind {
    PB_SCRIPT_FRAMES,  /* a step is a frame, with one run on each lane */
    PB_SCRIPT_EVENTS,  /* the same ops, in steps long enough to dwarf the clock */
    PB_SCRIPT_GROUPED, /* reordered into runs of gets and runs of returns */
    PB_SCRIPT_COUNT
} pb_script_kind;

typedef struct pb_script {
    pb_span steps;
    pb_span drain[PB_MAX_LANES]; /* ops that return whatever the steps leave live */
} pb_script;

typedef struct pb_plan_type {
    uint32_t size;
    uint32_t slots; /* across the lanes, which never share one */
    bool stable;    /* needs stable addresses */
} pb_plan_type;

typedef struct pb_plan {
    uint32_t lane_count;
    bool skips_updates; /* a frame is its events alone */
    double frame_seconds;
    uint32_t peak_frame; /* where live bytes are highest */
    pb_script scripts[PB_SCRIPT_COUNT];
    uint32_t type_count;
    uint32_t op_count;
    uint32_t run_count;
    uint32_t step_count;
    uint32_t marker_count;
    pb_plan_type *types;
    pb_op *ops;
    pb_run *runs;
    pb_step *steps;
    sc_marker *markers;
} pb_plan;

/* The grouped script stays empty unless asked for. */
void pb_plan_compile(const sc_trace *trace, bool grouped, bool skip_updates, pb_plan *plan);
void pb_plan_free(pb_plan *plan);

static inline const pb_step *pb_plan_steps(const pb_plan *plan, pb_script_kind script) {
    return &plan->steps[plan->scripts[script].steps.first];
}

#endif
