/* Numbers as text, with a decimal point in every locale. NAN and infinities give the empty string.
 * The result is a value, so `rp_bytes(n).text` may be passed straight to a call; it lasts until
 * the end of that statement. */
#ifndef REPORTS_NUMBER_H
#define REPORTS_NUMBER_H

#include <reports/statistics.h>

typedef struct rp_number {
    char text[96];
} rp_number;

/* 1234.50, with this many decimals (at most 12). Never "-0". */
rp_number rp_fixed(double value, int decimals);

/* Three significant digits, or every whole digit: 0.0123, 1.23, 123, 12,345. */
rp_number rp_rounded(double value);

/* A whole number with its thousands marked: 1,234,567. */
rp_number rp_count(double value);

/* The same with a noun whose plural adds an s: 1 frame, 2,000 frames. */
rp_number rp_counted(double count, const char *noun);

/* 512 B, 1.50 KiB, 12.3 MiB. */
rp_number rp_bytes(double bytes);

/* 12.3 ns, 1.23 µs, 45.6 ms, 1.50 s. */
rp_number rp_duration(double ns);

/* Nanoseconds as microseconds, without the unit: 0.51, 12.3, 1,234. */
rp_number rp_microseconds(double ns);

/* Below this share of a frame, reports call a saving negligible. */
#define RP_NEGLIGIBLE_SHARE 0.01

/* A share as a percentage: 0.031 gives 3.1%, and 0.00012 gives 0.012%. */
rp_number rp_percent(double share);

/* A change, with its sign: +3.1%, -0.4%. */
rp_number rp_signed_percent(double share);

/* 1.52×, and with its interval, when it has one, 1.52× (1.48–1.57). */
rp_number rp_ratio(double ratio);
rp_number rp_ratio_interval(rp_interval ratio);

#endif
