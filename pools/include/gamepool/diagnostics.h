/* Diagnostics for any pools: snapshots, overlay text, warnings, and the event log that poolbench
 * reads. The game draws the text and writes the file.
 *
 * Call these from one thread at a time, which may also use the registered pools. */
#ifndef GAMEPOOL_DIAGNOSTICS_H
#define GAMEPOOL_DIAGNOSTICS_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bits of gp_snapshot.warnings. Each judges the time since the last reset, or all the time. */
enum {
    /* A get missed or was refused, or more than 95% was in use at the end of a frame or now. */
    GP_WARNING_TOO_SMALL = 1 << 0,
    /* It holds more than 32 objects, and its peak is under 10% of them. A pool that is too small is
     * never also too large. */
    GP_WARNING_TOO_LARGE = 1 << 1,
    /* The lowest live count of a window of frames keeps rising. */
    GP_WARNING_LEAKING = 1 << 2
};

typedef struct gp_snapshot {
    const char *name; /* lasts while the pool is registered */
    gp_stats stats;
    float use; /* live over live plus idle; 0 for a pool that holds nothing */
    unsigned warnings;
    /* The peak since the last reset, which the warnings judge and the overlay prints. Until the
     * pool passes stats.peak_live as it was at that reset, it is sampled at the ends of frames. */
    size_t recent_peak;
} gp_snapshot;

/* Zero means the default. */
typedef struct gp_diagnostics_desc {
    size_t leak_window_frames; /* 120 */
    /* A pool is leaking after this many rises without a fall, until as many windows pass without
     * a rise. 0: 5. */
    size_t leak_rises;
    gp_allocator allocator;
} gp_diagnostics_desc;

typedef struct gp_diagnostics gp_diagnostics;

/* A NULL description means all defaults. On failure *diagnostics is NULL. */
GP_API gp_status gp_diagnostics_create(gp_diagnostics **diagnostics,
                                       const gp_diagnostics_desc *desc);

/* Stops the log, if it is on, and leaves the pools alone. Ignores NULL. */
GP_API void gp_diagnostics_destroy(gp_diagnostics *diagnostics);

/* Copies the name and borrows the pool: unregister it before destroying it. While the log is on,
 * the pool joins it, or is refused as by gp_diagnostics_start_log. */
GP_API gp_status gp_diagnostics_register(gp_diagnostics *diagnostics, const char *name,
                                         gp_pool_ref pool);
GP_API gp_status gp_diagnostics_unregister(gp_diagnostics *diagnostics, const char *name);

/* Sets the warnings that a pool never gives, such as "too small" for a ring that is meant to be
 * full. */
GP_API gp_status gp_diagnostics_mute(gp_diagnostics *diagnostics, const char *name,
                                     unsigned warnings);

/* Call once a frame. Samples each pool, and moves the log on to the next frame. */
GP_API void gp_diagnostics_end_frame(gp_diagnostics *diagnostics);

/* Makes the warnings forget the past, as after a loading screen. The statistics stay. */
GP_API void gp_diagnostics_reset(gp_diagnostics *diagnostics);

/* Fills in the first `capacity` pools, in the order they were registered, and gives the number of
 * all of them. Never allocates. */
GP_API size_t gp_diagnostics_snapshot(const gp_diagnostics *diagnostics, gp_snapshot *snapshots,
                                      size_t capacity);

/* Writes a table for a fixed-width font: as many whole lines as fit `size` bytes, then a NUL.
 * Gives the length of the whole table, so it was cut unless that is below `size`. `text` may be
 * NULL when `size` is 0. Never allocates. */
GP_API size_t gp_diagnostics_overlay(const gp_diagnostics *diagnostics, char *text, size_t size);

/* Takes the next bytes of the log, and gives false if it could not. It is called by one thread at a
 * time, perhaps within a get or return, and must not use the diagnostics or their pools. Rows are
 * written once a frame, and whenever 16 KiB have gathered. */
typedef bool gp_log_write(const char *bytes, size_t size, void *user);

/* Starts a CSV log of every get and return of the registered pools, from frame 0. Those pools
 * leave their fast paths until it stops. No other thread may be using a pool at the moment that it
 * joins or leaves the log.
 *
 * Gives GP_ERROR_ARGUMENT if a pool cannot be observed, and GP_ERROR_EXISTS if the log is on or a
 * pool is in a log already.
 *
 * A bulk return has a row for each object, and a refused call has none. An object keeps its id when
 * a dense pool moves it. A pool's first row gives its gp_pool_kind to `poolbench tune`, but only if
 * its name consists of letters, digits and _./:#~ */
GP_API gp_status gp_diagnostics_start_log(gp_diagnostics *diagnostics, gp_log_write *write,
                                          void *user);

/* Writes what is left. A failure has ended the log where it happened, with the pools unharmed, and
 * is given here: GP_ERROR_WRITE or GP_ERROR_MEMORY. Does nothing when the log is off. */
GP_API gp_status gp_diagnostics_stop_log(gp_diagnostics *diagnostics);

#ifdef __cplusplus
}
#endif

#endif
