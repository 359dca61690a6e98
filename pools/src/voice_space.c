/* How a sound at a position reaches the listener. */
#include "voice_internal.h"

#include <string.h>

/* Newton's method, so that a game need not link libm for one root. Halving the exponent guesses
 * within 7%, and each round doubles the correct digits. */
static double space_length(double x, double y, double z) {
    double square = x * x + y * y + z * z;
    if (square == 0) {
        return 0;
    }
    uint64_t bits;
    memcpy(&bits, &square, sizeof bits);
    bits = (bits >> 1) + (UINT64_C(1023) << 51);
    double root;
    memcpy(&root, &bits, sizeof root);
    for (int round = 0; round < 4; round++) {
        root = (root + square / root) / 2;
    }
    return root;
}

bool gp_position_is_finite(gp_position position) {
    return gp_float_is_finite(position.x) && gp_float_is_finite(position.y) &&
           gp_float_is_finite(position.z);
}

bool gp_listener_place(gp_listener *listener, gp_position position, gp_position right) {
    if (!gp_position_is_finite(position) || !gp_position_is_finite(right)) {
        return false;
    }
    double length = space_length(right.x, right.y, right.z);
    if (length == 0) {
        return false;
    }
    listener->position = position;
    listener->right = (gp_position){(float)(right.x / length), (float)(right.y / length),
                                    (float)(right.z / length)};
    return true;
}

bool gp_listener_hear(const gp_listener *listener, const gp_sound_desc *sound, gp_position position,
                      gp_voice *voice) {
    double x = (double)position.x - listener->position.x;
    double y = (double)position.y - listener->position.y;
    double z = (double)position.z - listener->position.z;
    double distance = space_length(x, y, z);

    /* Within min_distance the pan narrows, so that a sound passing overhead does not jump. */
    double rightward = x * listener->right.x + y * listener->right.y + z * listener->right.z;
    double reach = distance > sound->min_distance ? distance : sound->min_distance;
    double pan = reach == 0 ? 0 : rightward / reach;
    voice->pan = (float)(pan > 1 ? 1 : pan < -1 ? -1 : pan);

    voice->gain = sound->volume;
    if (sound->max_distance == 0 || distance <= sound->min_distance) {
        return true;
    }
    double falloff =
        (sound->max_distance - distance) / ((double)sound->max_distance - sound->min_distance);
    voice->gain = falloff > 0 ? (float)(sound->volume * falloff) : 0;
    return falloff > 0;
}
