/* Maps an axis's values to pixels, and chooses its ticks. */
#ifndef REPORTS_CHART_SCALE_H
#define REPORTS_CHART_SCALE_H

#include <reports/chart.h>
#include <reports/number.h>

enum {
    RP_SCALE_MAX_TICKS = 16
};

typedef struct rp_scale {
    rp_axis axis;
    double low;
    double high;
    double low_pixel;
    double high_pixel;
    double ticks[RP_SCALE_MAX_TICKS];
    size_t tick_count;
} rp_scale;

/* Begin, include every value, finish, then set the two pixels. */
rp_scale rp_scale_begin(rp_axis axis);
bool rp_scale_can_show(const rp_scale *scale, double value);
void rp_scale_include(rp_scale *scale, double value);

/* Chooses about `intervals` round steps. With `to_ticks` the range widens to whole steps. */
void rp_scale_finish(rp_scale *scale, double intervals, bool to_ticks);

/* Values beyond the range land on its ends. */
double rp_scale_pixel(const rp_scale *scale, double value);

rp_number rp_value_label(rp_unit unit, double value);

/* The same without trailing zeros. */
rp_number rp_tick_label(rp_unit unit, double value);

#endif
