#include "import/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Removes the leading digits, appends them to `value`, and gives their number. `value` wraps. */
static size_t take_digits(sc_text *text, uint64_t *value) {
    size_t count = 0;
    uint64_t sum = *value;
    for (; count < text->length && is_digit(text->start[count]); count++) {
        sum = sum * 10 + (uint64_t)(text->start[count] - '0');
    }
    *value = sum;
    *text = (sc_text){text->start + count, text->length - count};
    return count;
}

static bool take_letter(sc_text *text, char one, char other) {
    if (text->length == 0 || (text->start[0] != one && text->start[0] != other)) {
        return false;
    }
    *text = (sc_text){text->start + 1, text->length - 1};
    return true;
}

/* Removes a sign, and gives whether it was a minus. */
static bool take_sign(sc_text *text) {
    const bool negative = sc_text_starts(*text, "-");
    take_letter(text, '-', '+');
    return negative;
}

bool sc_parse_real(sc_text text, double *value) {
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double sign = take_sign(&text) ? -1 : 1;
    uint64_t digits = 0;
    const char *whole = text.start;
    size_t whole_count = take_digits(&text, &digits);
    take_letter(&text, '.', ',');
    const char *fraction = text.start;
    size_t fraction_count = take_digits(&text, &digits);
    size_t count = whole_count + fraction_count;
    if (count == 0 || count > 100) {
        return false;
    }
    if (text.length == 0 && count <= 15) {
        *value = sign * (double)digits / tens[fraction_count];
        return true;
    }
    int exponent = 0;
    if (take_letter(&text, 'e', 'E')) {
        bool negative = take_sign(&text);
        uint64_t size = 0;
        size_t size_count = take_digits(&text, &size);
        if (size_count == 0 || size_count > 4) {
            return false;
        }
        exponent = negative ? -(int)size : (int)size;
    }
    /* Without its point, the number means the same to strtod in every locale. */
    char plain[128];
    snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)whole_count, whole, (int)fraction_count,
             fraction, exponent - (int)fraction_count);
    *value = sign * strtod(plain, NULL);
    return text.length == 0 && isfinite(*value);
}

bool sc_looks_grouped(sc_text text) {
    uint64_t lead = 0;
    take_sign(&text);
    size_t count = take_digits(&text, &lead);
    if (count > 3 || lead == 0 || !take_letter(&text, '.', ',')) {
        return false;
    }
    const size_t group = take_digits(&text, &lead);
    return group == 3 && (text.length == 0 || text.start[0] == '.' || text.start[0] == ',');
}

const char *sc_parse_whole(sc_text text, int64_t *value) {
    sc_text rest = text;
    bool negative = take_sign(&rest);
    uint64_t digits = 0;
    size_t count = take_digits(&rest, &digits);
    if (count > 0 && rest.length == 0) {
        if (count > 19 || digits > INT64_MAX) {
            return "is too large";
        }
        *value = negative ? -(int64_t)digits : (int64_t)digits;
        return NULL;
    }
    double real;
    if (sc_looks_grouped(text)) {
        return "could be thousands or a fraction; write it without a separator";
    }
    if (!sc_parse_real(text, &real) || real != floor(real)) {
        return text.length == 0 ? "is empty" : "is not a whole number";
    }
    if (fabs(real) > 0x1p53) {
        return "is too large";
    }
    *value = (int64_t)real;
    return NULL;
}

/* Removes a number up to `most` and the mark after it. */
static bool take_part(sc_text *text, char mark, char other_mark, uint64_t most, int *part) {
    sc_text rest = *text;
    uint64_t value = 0;
    size_t count = take_digits(&rest, &value);
    if (count == 0 || count > 4 || value > most || !take_letter(&rest, mark, other_mark)) {
        return false;
    }
    *part = (int)value;
    *text = rest;
    return true;
}

bool sc_parse_clock(sc_text text, double *seconds) {
    struct tm date = {0};
    double total = 0;
    if (take_part(&text, '-', '-', 9999, &date.tm_year)) {
        if (!take_part(&text, '-', '-', 12, &date.tm_mon)) {
            return false;
        }
        if (!take_part(&text, 'T', ' ', 31, &date.tm_mday)) {
            return false;
        }
        date.tm_year -= 1900;
        date.tm_mon -= 1;
        total = (double)timegm(&date);
    }
    int minutes;
    int after_hours;
    if (!take_part(&text, ':', ':', 9999, &minutes)) {
        return false;
    }
    if (take_part(&text, ':', ':', 59, &after_hours)) {
        minutes = minutes * 60 + after_hours;
    }
    if (text.length > 0 && text.start[text.length - 1] == 'Z') {
        text.length--;
    }
    double rest;
    if (!sc_parse_real(text, &rest) || rest < 0 || rest >= 61) {
        return false;
    }
    *seconds = total + minutes * 60.0 + rest;
    return true;
}
