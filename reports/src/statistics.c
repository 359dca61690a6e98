#include <reports/statistics.h>

#include <math.h>
#include <stdlib.h>

const char *rp_outcome_name(rp_outcome verdict) {
    static const char *const names[] = {[RP_OUTCOME_UNKNOWN] = "",
                                        [RP_OUTCOME_NO_DIFFERENCE] = "no difference",
                                        [RP_OUTCOME_FASTER] = "faster",
                                        [RP_OUTCOME_SLOWER] = "slower"};
    return names[verdict];
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double rp_quantile(double *samples, size_t count, double fraction) {
    if (count == 0) {
        return NAN;
    }
    for (size_t i = 0; i < count; i++) {
        if (isnan(samples[i])) {
            return NAN;
        }
    }
    qsort(samples, count, sizeof *samples, compare_doubles);
    double position = fmin(fmax(fraction, 0), 1) * (double)(count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= count) {
        return samples[count - 1];
    }
    return samples[below] + (position - (double)below) * (samples[below + 1] - samples[below]);
}

/* The chance that |t| is below sqrt(degrees) * tan(angle). For whole degrees of freedom it is a
 * finite series (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
static double student_coverage(double angle, size_t degrees) {
    bool odd = degrees % 2 == 1;
    double cosine = cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (size_t power = odd ? 1 : 0; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double rp_student_t(double confidence, size_t degrees_of_freedom) {
    if (degrees_of_freedom == 0) {
        return NAN;
    }
    /* Further degrees lengthen the series and narrow an interval by well under 1%. */
    size_t degrees = degrees_of_freedom < 1000 ? degrees_of_freedom : 1000;
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 48; step++) {
        double middle = (low + high) / 2;
        if (student_coverage(middle, degrees) < confidence) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sqrt((double)degrees) * tan(low);
}

void rp_moments_add(rp_moments *moments, double sample) {
    double distance = sample - moments->mean;
    moments->count++;
    moments->mean += distance / (double)moments->count;
    moments->squares += distance * (sample - moments->mean);
}

rp_interval rp_moments_interval(const rp_moments *moments) {
    if (moments->count < 2) {
        return (rp_interval){moments->count ? moments->mean : NAN, NAN, NAN};
    }
    double count = (double)moments->count;
    double standard_error = sqrt(moments->squares / (count - 1) / count);
    double margin = rp_student_t(0.95, moments->count - 1) * standard_error;
    return (rp_interval){moments->mean, moments->mean - margin, moments->mean + margin};
}

rp_interval rp_moments_ratio(const rp_moments *logarithms) {
    rp_interval interval = rp_moments_interval(logarithms);
    return (rp_interval){exp(interval.value), exp(interval.low), exp(interval.high)};
}

rp_interval rp_mean(const double *samples, size_t count) {
    rp_moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        rp_moments_add(&moments, samples[i]);
    }
    return rp_moments_interval(&moments);
}
