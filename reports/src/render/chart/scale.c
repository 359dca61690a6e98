#include "render/chart/scale.h"

#include <math.h>
#include <string.h>

rp_scale rp_scale_begin(rp_axis axis) {
    return (rp_scale){.axis = axis, .low = NAN, .high = NAN};
}

bool rp_scale_can_show(const rp_scale *scale, double value) {
    return fabs(value) < 1e100 && (!scale->axis.logarithmic || value > 1e-100);
}

void rp_scale_include(rp_scale *scale, double value) {
    if (rp_scale_can_show(scale, value)) {
        scale->low = fmin(scale->low, value);
        scale->high = fmax(scale->high, value);
    }
}

static void add_tick(rp_scale *scale, double value) {
    double slack = (scale->axis.logarithmic ? value : scale->high - scale->low) * 1e-9;
    if (value >= scale->low - slack && value <= scale->high + slack &&
        scale->tick_count < RP_SCALE_MAX_TICKS) {
        scale->ticks[scale->tick_count++] = value;
    }
}

static double round_step(rp_unit unit, double least) {
    if (unit == RP_UNIT_BYTES) {
        return exp2(ceil(log2(fmax(least, 1))));
    }
    least = fmax(least, unit == RP_UNIT_COUNT ? 1 : 1e-4);
    double decade = pow(10, floor(log10(least)));
    double digit = least / decade;
    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void finish_linear(rp_scale *scale, double intervals, bool to_ticks) {
    if (!(scale->high > scale->low)) {
        scale->low = fmin(scale->low, 0);
        scale->high = scale->high > 0 ? scale->high : 1;
    }
    double step = round_step(scale->axis.unit, (scale->high - scale->low) / intervals);
    double first = floor(scale->low / step);
    if (to_ticks) {
        scale->low = first * step;
        scale->high = fmax(ceil(scale->high / step), first + 1) * step;
    }
    for (int i = 0; i < RP_SCALE_MAX_TICKS; i++) {
        add_tick(scale, (first + i) * step);
    }
}

static void finish_logarithmic(rp_scale *scale, double intervals, bool to_ticks) {
    double margin = to_ticks || !(scale->high > scale->low) ? 1.25 : 1;
    scale->low = (isnan(scale->low) ? 1 : scale->low) / margin;
    scale->high = (isnan(scale->high) ? 1 : scale->high) * margin;
    if (scale->high < scale->low * 4) {
        /* Powers lie too far apart for so short a range. */
        finish_linear(scale, intervals, false);
        return;
    }
    double base = scale->axis.unit == RP_UNIT_BYTES ? 2 : 10;
    double powers = log(scale->high / scale->low) / log(base);
    double stride = ceil(powers / intervals);
    double first = floor(log(scale->low) / log(base) / stride);
    for (int i = 0; i < RP_SCALE_MAX_TICKS; i++) {
        double power = pow(base, (first + i) * stride);
        add_tick(scale, power);
        if (base == 10 && powers * 3 <= intervals + 1) {
            add_tick(scale, power * 2);
            add_tick(scale, power * 5);
        } else if (base == 2 && powers * 2 <= intervals) {
            add_tick(scale, power * 1.5);
        }
    }
}

void rp_scale_finish(rp_scale *scale, double intervals, bool to_ticks) {
    intervals = fmin(fmax(intervals, 2), RP_SCALE_MAX_TICKS - 4);
    if (scale->axis.logarithmic) {
        finish_logarithmic(scale, intervals, to_ticks);
    } else {
        finish_linear(scale, intervals, to_ticks);
    }
}

double rp_scale_pixel(const rp_scale *scale, double value) {
    double share = scale->axis.logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                           : (value - scale->low) / (scale->high - scale->low);
    return scale->low_pixel + fmin(fmax(share, 0), 1) * (scale->high_pixel - scale->low_pixel);
}

rp_number rp_value_label(rp_unit unit, double value) {
    switch (unit) {
    case RP_UNIT_COUNT:
        return rp_count(value);
    case RP_UNIT_BYTES:
        return rp_bytes(value);
    case RP_UNIT_NS:
        return rp_duration(value);
    case RP_UNIT_RATIO:
        return rp_ratio(value);
    default:
        return rp_rounded(value);
    }
}

rp_number rp_tick_label(rp_unit unit, double value) {
    rp_number label = rp_value_label(value == 0 ? RP_UNIT_COUNT : unit, value);
    char *point = strchr(label.text, '.');
    if (point) {
        char *end = point + 1 + strspn(point + 1, "0123456789");
        char *kept = end;
        while (kept[-1] == '0') {
            kept--;
        }
        memmove(kept - 1 == point ? point : kept, end, strlen(end) + 1);
    }
    return label;
}
