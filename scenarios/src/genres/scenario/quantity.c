#include "genres/scenario/quantity.h"

#include "import/number.h"

#include <ctype.h>
#include <math.h>

const sc_quantity sc_object_count = {
    "a whole number up to 200000000", 0, SC_MAX_EVENTS, true, {{"", 1}}};
const sc_quantity sc_spawn_rate = {"spawns a second, such as 120 or 30/min",
                                   0,
                                   1e9,
                                   false,
                                   {{"", 1}, {"/s", 1}, {"/min", 1 / 60.0}}};
const sc_quantity sc_duration = {"a time such as 2, 0.5 s or 300 ms",
                                 0,
                                 1e6,
                                 false,
                                 {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"min", 60}}};
const sc_quantity sc_play_time = {"a time above zero, such as 20 or 2 min",
                                  1e-3,
                                  1e6,
                                  false,
                                  {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"min", 60}}};
const sc_quantity sc_frame_rate = {"frames a second, from 1 to 10000", 1, 1e4, false, {{"", 1}}};
/* KB is 1,024 here and 1,000 in options. Both are released, so neither can change. */
const sc_quantity sc_byte_size = {"bytes, such as 48 or 2 KiB, from 1 and below 4 GiB",
                                  1,
                                  UINT32_MAX,
                                  true,
                                  {{"", 1},
                                   {"B", 1},
                                   {"bytes", 1},
                                   {"KiB", 1024},
                                   {"KB", 1024},
                                   {"MiB", 1 << 20},
                                   {"MB", 1 << 20}}};
const sc_quantity sc_cost_ns = {
    "a time with its unit, such as 800 ns, 20 us or 0.1 ms",
    0,
    SC_MAX_COST_NS,
    false,
    {{"ns", 1}, {"us", 1e3}, {"\xC2\xB5s", 1e3}, {"\xCE\xBCs", 1e3}, {"ms", 1e6}}};

/* `unit` is the one to assume if the text has none, and becomes the one that was used. */
static bool parse_one(sc_text text, const sc_quantity *quantity, const sc_unit **unit,
                      double *value) {
    text = sc_text_trim(text);
    size_t length = text.length;
    while (length > 0 && text.start[length - 1] != '.' &&
           !isdigit((unsigned char)text.start[length - 1])) {
        length--;
    }
    sc_text number = {text.start, length};
    sc_text name = sc_text_trim((sc_text){text.start + length, text.length - length});
    if (name.length > 0 || *unit == NULL) {
        *unit = NULL;
        for (size_t i = 0; i < SC_COUNT(quantity->units); i++) {
            if (quantity->units[i].name != NULL && sc_text_is(name, quantity->units[i].name)) {
                *unit = &quantity->units[i];
            }
        }
    }
    bool ambiguous =
        sc_looks_grouped(number) && (quantity->whole || memchr(number.start, ',', length) != NULL);
    if (*unit == NULL || ambiguous || !sc_parse_real(number, value)) {
        return false;
    }
    *value *= (*unit)->factor;
    return *value >= quantity->least && *value <= quantity->most &&
           (!quantity->whole || *value == floor(*value));
}

bool sc_parse_quantity(const char *text, const sc_quantity *quantity, double *value) {
    const sc_unit *unit = NULL;
    return strchr(text, ',') == NULL && parse_one(sc_text_of(text), quantity, &unit, value);
}

/* Removes what stands between a range's two ends. */
static bool take_range_mark(sc_text *text) {
    static const char *const marks[] = {"-", "..", "to", "\xE2\x80\x93"};
    for (size_t i = 0; i < SC_COUNT(marks); i++) {
        if (sc_text_take(text, marks[i])) {
            return true;
        }
    }
    return false;
}

bool sc_parse_range(sc_text text, const sc_quantity *quantity, sc_range *range) {
    const sc_unit *unit = NULL;
    if (parse_one(text, quantity, &unit, &range->low)) {
        range->high = range->low;
        return true;
    }
    for (size_t at = 1; at < text.length && text.length < 100; at++) {
        sc_text high = {text.start + at, text.length - at};
        unit = NULL;
        if (!take_range_mark(&high)) {
            continue;
        }
        /* The high end comes first, since its unit may serve both. */
        if (!parse_one(high, quantity, &unit, &range->high)) {
            continue;
        }
        if (parse_one((sc_text){text.start, at}, quantity, &unit, &range->low)) {
            return range->low <= range->high;
        }
    }
    return false;
}
