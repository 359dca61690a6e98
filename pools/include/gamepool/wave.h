/* Wave preparation: uses a countdown to warm only what the next wave will be short of. */
#ifndef GAMEPOOL_WAVE_H
#define GAMEPOOL_WAVE_H

#include <gamepool/warmer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the warmer's plan: each pool is to have as many idle objects as its entries add up to,
 * on top of those that are live. gp_warmer_remaining then gives the shortfall. Every step looks at
 * the pools afresh, so objects that return during the countdown shrink it, and gets widen it.
 * Fails as gp_warmer_begin does. */
GP_API gp_status gp_wave_begin(gp_warmer *warmer, const gp_warm_hint *entries, size_t entry_count);

/* Call once a frame, up to and including the one that spawns the wave. Warms this frame's even
 * share of the shortfall, and all of it once `left_s` is no more than `frame_s`.
 * A frame of no length, as in a pause, warms nothing before then. Fails as gp_warmer_step does. */
GP_API gp_status gp_wave_step(gp_warmer *warmer, double left_s, double frame_s);

#ifdef __cplusplus
}
#endif

#endif
