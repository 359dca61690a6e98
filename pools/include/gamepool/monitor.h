/* The allocation monitor: a backing allocator that counts the calls it passes on, so that a game
 * can assert that its pools allocate nothing after warm-up. */
#ifndef GAMEPOOL_MONITOR_H
#define GAMEPOOL_MONITOR_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_monitor_counts {
    size_t allocations; /* calls, the failed ones included */
    size_t failures;
    size_t releases;
    size_t allocated_bytes;
    size_t released_bytes;
} gp_monitor_counts;

/* The fields are private. It holds no memory of its own, so there is nothing to destroy. */
typedef struct gp_monitor {
    gp_allocator inner;
    gp_monitor_counts total;
    gp_monitor_counts at_frame_start;
} gp_monitor;

/* Calls go on to `inner`, which is copied; NULL means the C library's heap. */
GP_API gp_status gp_monitor_init(gp_monitor *monitor, const gp_allocator *inner);

/* For the `allocator` of any number of descriptions. Any thread may use it if it may use `inner`.
 * The monitor must stay where it is until those pools are destroyed. */
GP_API gp_allocator gp_monitor_allocator(gp_monitor *monitor);

/* Gives the counts since the previous call, and starts the next frame. One thread at a time. */
GP_API gp_monitor_counts gp_monitor_end_frame(gp_monitor *monitor);

/* The counts since init. The pools hold allocated_bytes less released_bytes. */
GP_API gp_monitor_counts gp_monitor_total(const gp_monitor *monitor);

#ifdef __cplusplus
}
#endif

#endif
