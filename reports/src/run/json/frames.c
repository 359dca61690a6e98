#include "run/json/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_DOUBLING = 256,
    LAST_STEP = 60 * STEPS_PER_DOUBLING,
    DIGIT_BITS = 5,
    MORE_FOLLOWS = 1 << DIGIT_BITS,
    MAX_DIGITS = 3 /* hold twice LAST_STEP */
};

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static int step_of(double ns) {
    return isnan(ns) ? -1 : (int)fmin(round(STEPS_PER_DOUBLING * log2(fmax(ns, 0) + 1)), LAST_STEP);
}

static double time_of(int step) {
    return step < 0 ? NAN : exp2((double)step / STEPS_PER_DOUBLING) - 1;
}

double rp_frame_as_stored(double ns) {
    return time_of(step_of(ns));
}

char *rp_frames_pack(const double *frame_ns, size_t count) {
    char *text = malloc(count * MAX_DIGITS + 1);
    if (!text) {
        return NULL;
    }
    char *end = text;
    int previous = 0;
    for (size_t i = 0; i < count; i++) {
        int step = step_of(frame_ns ? frame_ns[i] : NAN);
        int bits = abs(step - previous) * 2 + (step < previous);
        for (; bits >= MORE_FOLLOWS; bits >>= DIGIT_BITS) {
            *end++ = digits[MORE_FOLLOWS + bits % MORE_FOLLOWS];
        }
        *end++ = digits[bits];
        previous = step;
    }
    *end = '\0';
    return text;
}

static bool read_difference(const char **text, int *difference) {
    int bits = 0;
    for (int place = 0; place < MAX_DIGITS; place++) {
        const char *found = **text ? strchr(digits, **text) : NULL;
        if (!found) {
            return false;
        }
        ++*text;
        int digit = (int)(found - digits);
        bits += (digit % MORE_FOLLOWS) << (place * DIGIT_BITS);
        if (digit < MORE_FOLLOWS) {
            *difference = bits % 2 ? -(bits / 2) : bits / 2;
            return true;
        }
    }
    return false;
}

bool rp_frames_unpack(const char *text, double *frame_ns, size_t count) {
    int step = 0;
    for (size_t i = 0; i < count; i++) {
        int difference = 0;
        if (!read_difference(&text, &difference)) {
            return false;
        }
        step += difference;
        if (step < -1 || step > LAST_STEP) {
            return false;
        }
        frame_ns[i] = time_of(step);
    }
    return *text == '\0';
}
