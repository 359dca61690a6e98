#include <reports/number.h>

#include <scenarios/base.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static void append(rp_number *number, const char *text) {
    size_t length = strlen(number->text);
    snprintf(number->text + length, sizeof number->text - length, "%s", text);
}

static rp_number with_unit(rp_number number, const char *unit) {
    if (number.text[0]) {
        append(&number, unit);
    }
    return number;
}

rp_number rp_fixed(double value, int decimals) {
    rp_number number = {{0}};
    if (!isfinite(value)) {
        return number;
    }
    char local[64];
    if (fabs(value) < 1e20) {
        snprintf(local, sizeof local, "%.*f", decimals < 12 ? decimals : 12, value);
    } else {
        snprintf(local, sizeof local, "%.2e", value);
    }
    bool zero = !strpbrk(local, "123456789");
    size_t length = 0;
    /* Whatever else printf wrote is the locale's decimal mark, which may take several bytes. */
    for (const char *at = local + (zero && local[0] == '-'); *at; at++) {
        if (strchr("0123456789+-e", *at)) {
            number.text[length++] = *at;
        } else if (length > 0 && number.text[length - 1] != '.') {
            number.text[length++] = '.';
        }
    }
    return number;
}

rp_number rp_count(double value) {
    rp_number plain = rp_fixed(value, 0);
    if (strchr(plain.text, 'e')) {
        return plain;
    }
    rp_number number = {{0}};
    size_t length = 0;
    size_t left = strlen(plain.text);
    for (const char *at = plain.text; *at; at++) {
        number.text[length++] = *at;
        left--;
        if (left > 0 && left % 3 == 0 && *at != '-') {
            number.text[length++] = ',';
        }
    }
    return number;
}

/* The decimals that show `digits` significant ones, once rounding has carried. */
static int decimals_for(double value, int digits, int most) {
    double limit = pow(10, digits - 1) - 0.05;
    int decimals = 0;
    while (decimals < most && fabs(value) * pow(10, decimals) < limit) {
        decimals++;
    }
    return decimals;
}

rp_number rp_rounded(double value) {
    int decimals = value == 0 ? 0 : decimals_for(value, 3, 4);
    return decimals == 0 ? rp_count(value) : rp_fixed(value, decimals);
}

static rp_number scaled(double value, double step, const char *const *units, size_t unit_count) {
    size_t unit = 0;
    while (unit + 1 < unit_count && fabs(value) >= step - 0.5) {
        value /= step;
        unit++;
    }
    return with_unit(rp_rounded(value), units[unit]);
}

rp_number rp_counted(double count, const char *noun) {
    rp_number words;
    snprintf(words.text, sizeof words.text, "%.40s %.40s%s", rp_count(count).text, noun,
             count == 1 ? "" : "s");
    return words;
}

rp_number rp_bytes(double bytes) {
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB"};
    if (fabs(bytes) < 1023.5) {
        return with_unit(rp_count(bytes), units[0]);
    }
    return scaled(bytes, 1024, units, SC_COUNT(units));
}

rp_number rp_duration(double ns) {
    static const char *const units[] = {" ns", " µs", " ms", " s"};
    return scaled(ns, 1000, units, SC_COUNT(units));
}

rp_number rp_microseconds(double ns) {
    if (fabs(ns) >= 1000 || ns == 0) {
        return rp_rounded(ns / 1000);
    }
    return rp_fixed(ns / 1000, fabs(ns) < 100 ? 3 : 2);
}

rp_number rp_percent(double share) {
    int decimals = share == 0 ? 0 : decimals_for(share * 100, 2, 4);
    return with_unit(rp_fixed(share * 100, decimals), "%");
}

rp_number rp_signed_percent(double share) {
    rp_number percent = with_unit(rp_fixed(share * 100, 1), "%");
    rp_number number = {{0}};
    if (share > 0 && strpbrk(percent.text, "123456789")) {
        append(&number, "+");
    }
    append(&number, percent.text);
    return number;
}

static rp_number bare_ratio(double ratio) {
    return rp_fixed(ratio, ratio < 0.095 ? 3 : decimals_for(ratio, 3, 2));
}

rp_number rp_ratio(double ratio) {
    return with_unit(bare_ratio(ratio), "×");
}

rp_number rp_ratio_interval(rp_interval ratio) {
    rp_number number = rp_ratio(ratio.value);
    if (number.text[0] && isfinite(ratio.low) && isfinite(ratio.high)) {
        append(&number, " (");
        append(&number, bare_ratio(ratio.low).text);
        append(&number, "–");
        append(&number, bare_ratio(ratio.high).text);
        append(&number, ")");
    }
    return number;
}
