/* From a recording to its profile, by way of the model. It prints nothing. */
#ifndef BENCH_PROFILE_DESCRIBE_H
#define BENCH_PROFILE_DESCRIBE_H

#include "analysis/phases.h"

#include <reports/profile.h>

/* The stream is a recording, and the phases cover a frame of it that was shown. `detail_frame` is
 * such a frame, or RP_NO_INDEX. Sets all but the profile's format; free it on failure too. */
bool pb_describe_recording(sc_stream *stream, pb_phases phases, uint32_t detail_frame,
                           rp_profile *profile, sc_error *error);

#endif
