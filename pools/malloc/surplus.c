#include "surplus.h"

#include "huge_pages.h"
#include "locks.h"

#include <time.h>

enum {
    MIB = (1 << 20) / GPM_UNIT_BYTES,
    ALWAYS_KEPT = 4 * MIB,
    LEAST_ALLOWANCE = 16 * MIB,
    MOST_ALLOWANCE = 64 * MIB,
    PERIOD_MS = 1000,
    /* Giving back a part of a huge page breaks it up, so the part must be worth that. */
    LEAST_IDLE_AT_ONCE = GPM_HUGE_PAGE_UNITS / 8 * 7,
    LEAST_IDLE_WHEN_AGED = GPM_HUGE_PAGE_UNITS / 2
};

/* Counts are of units. */
static struct {
    size_t allowance;
    size_t given_lately; /* what may yet turn out to be needed */
    uint64_t given_ms;
    /* So many were idle when none could go, being scattered or locked. */
    size_t stuck_at_once, stuck_when_aged;
    size_t least_idle; /* in this period */
    size_t aged;       /* stayed idle through the last period, and has yet to go */
    uint64_t period_start_ms, last_tick_ms;
} surplus = {.allowance = LEAST_ALLOWANCE};

/* What threads read without the lock. */
static struct {
    _Alignas(64) bool beyond_allowance;
    bool waits;
    unsigned epoch;
} signs;

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void set_sign(bool *sign, bool value) {
    if (*sign != value) {
        __atomic_store_n(sign, value, __ATOMIC_RELAXED);
    }
}

static void update(void) {
    const size_t idle = gpm_units.idle_count;
    surplus.least_idle = smaller(surplus.least_idle, idle);
    surplus.stuck_at_once = smaller(surplus.stuck_at_once, idle);
    surplus.stuck_when_aged = smaller(surplus.stuck_when_aged, idle);
    set_sign(&signs.beyond_allowance,
             idle > surplus.allowance && idle > surplus.stuck_at_once + GPM_HUGE_PAGE_UNITS);
    set_sign(&signs.waits, idle > surplus.stuck_when_aged + ALWAYS_KEPT);
    if (!signs.waits) {
        surplus.aged = 0;
    }
}

static void note_given(size_t count, uint64_t now_ms) {
    if (now_ms > surplus.given_ms + PERIOD_MS) {
        surplus.given_lately = 0;
        __atomic_store_n(&signs.epoch, signs.epoch + 1, __ATOMIC_RELAXED);
    }
    surplus.given_lately += count;
    surplus.given_ms = now_ms;
}

void gpm_surplus_note_taken(size_t fresh_count) {
    const size_t regretted = smaller(fresh_count, surplus.given_lately);
    if (regretted > 0 && gpm_surplus_clock_ms() > surplus.given_ms + PERIOD_MS) {
        surplus.given_lately = 0;
    } else {
        surplus.given_lately -= regretted;
        surplus.allowance = smaller(surplus.allowance + regretted, MOST_ALLOWANCE);
    }
    update();
}

void gpm_surplus_note_freed(void) {
    update();
}

bool gpm_surplus_limit(size_t most_pages) {
    if (!__atomic_load_n(&signs.beyond_allowance, __ATOMIC_RELAXED)) {
        return false;
    }
    gpm_lock(GPM_UNITS_LOCK);
    for (size_t page = 0; page < most_pages && signs.beyond_allowance; page++) {
        const size_t given = gpm_huge_pages_give_back(LEAST_IDLE_AT_ONCE);
        surplus.stuck_at_once = given == 0 ? gpm_units.idle_count : 0;
        note_given(given, gpm_surplus_clock_ms());
        update();
    }
    gpm_unlock(GPM_UNITS_LOCK);
    return true;
}

bool gpm_surplus_waits(void) {
    return __atomic_load_n(&signs.waits, __ATOMIC_RELAXED);
}

uint64_t gpm_surplus_clock_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void give_back_aged(uint64_t now_ms) {
    const size_t given = gpm_huge_pages_give_back(LEAST_IDLE_WHEN_AGED);
    surplus.stuck_when_aged = given == 0 ? gpm_units.idle_count : 0;
    surplus.aged -= smaller(surplus.aged, given);
    surplus.allowance -= smaller(surplus.allowance - LEAST_ALLOWANCE, given);
    note_given(given, now_ms);
    update();
}

void gpm_surplus_age(uint64_t now_ms) {
    gpm_lock(GPM_UNITS_LOCK);
    if (now_ms >= surplus.period_start_ms + PERIOD_MS) {
        surplus.aged = surplus.least_idle - smaller(surplus.least_idle, ALWAYS_KEPT);
        surplus.least_idle = gpm_units.idle_count;
        surplus.period_start_ms = now_ms;
    }
    if (surplus.aged > 0 && now_ms != surplus.last_tick_ms) {
        surplus.last_tick_ms = now_ms;
        give_back_aged(now_ms);
    }
    gpm_unlock(GPM_UNITS_LOCK);
}

bool gpm_surplus_trim(void) {
    gpm_lock(GPM_UNITS_LOCK);
    const size_t given = gpm_huge_pages_give_back_all();
    __atomic_store_n(&signs.epoch, signs.epoch + 1, __ATOMIC_RELAXED);
    update();
    gpm_unlock(GPM_UNITS_LOCK);
    return given > 0;
}

unsigned gpm_surplus_epoch(void) {
    return __atomic_load_n(&signs.epoch, __ATOMIC_RELAXED);
}
