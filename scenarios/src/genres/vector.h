/* Plane geometry from the operations that IEEE 754 rounds exactly. libm's sin and cos differ in
 * the last bit between versions, and one bit is enough to change a trace. */
#ifndef SCENARIOS_GENRES_VECTOR_H
#define SCENARIOS_GENRES_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct sc_vector {
    double x;
    double y;
} sc_vector;

static inline sc_vector sc_vector_add(sc_vector a, sc_vector b) {
    return (sc_vector){a.x + b.x, a.y + b.y};
}

static inline double sc_vector_distance_squared(sc_vector a, sc_vector b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static inline bool sc_vector_near(sc_vector a, sc_vector b, double distance) {
    return sc_vector_distance_squared(a, b) <= distance * distance;
}

/* Whether the point is in the rectangle from the origin to `corner`. */
static inline bool sc_vector_inside(sc_vector point, sc_vector corner) {
    return point.x >= 0 && point.y >= 0 && point.x <= corner.x && point.y <= corner.y;
}

/* The velocity that heads from one point to another; along x when they are the same. */
static inline sc_vector sc_vector_towards(sc_vector from, sc_vector to, double speed) {
    const double distance = sqrt(sc_vector_distance_squared(from, to));
    if (distance == 0) {
        return (sc_vector){speed, 0};
    }
    return (sc_vector){(to.x - from.x) / distance * speed, (to.y - from.y) / distance * speed};
}

/* Moves towards a point without passing it. */
static inline sc_vector sc_vector_step(sc_vector from, sc_vector to, double speed) {
    if (sc_vector_near(from, to, speed)) {
        return to;
    }
    return sc_vector_add(from, sc_vector_towards(from, to, speed));
}

/* Bhaskara's approximation, within 0.002 of the sine. */
static inline double sc_sine_of_turns(double turns) {
    const double half_turns = 2 * (turns - floor(turns));
    const double part = half_turns < 1 ? half_turns : half_turns - 1;
    const double arch = part * (1 - part);
    const double size = 16 * arch / (5 - 4 * arch);
    return half_turns < 1 ? size : -size;
}

static inline sc_vector sc_vector_rotate(sc_vector vector, double turns) {
    const double sine = sc_sine_of_turns(turns);
    const double cosine = sc_sine_of_turns(turns + 0.25);
    return (sc_vector){vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine};
}

#endif
