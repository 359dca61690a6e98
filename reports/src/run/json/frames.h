/* Frame times as a short string: they are nine tenths of a run's samples. Each time becomes the
 * step round(256 * log2(ns + 1)), or -1 if it was not measured, and the string holds each step's
 * difference from the one before as a Base64 VLQ, the number format of source maps. */
#ifndef REPORTS_JSON_FRAMES_H
#define REPORTS_JSON_FRAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Free the result. NULL without memory. A NULL `frame_ns` means that none was measured. */
char *rp_frames_pack(const double *frame_ns, size_t count);

/* Gives false unless the text holds exactly `count` times. */
bool rp_frames_unpack(const char *text, double *frame_ns, size_t count);

/* What a time reads back as. */
double rp_frame_as_stored(double ns);

#endif
