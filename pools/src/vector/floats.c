/* Chooses the vector path, and offers its loops. */
#include "vector/vector_kernels.h"

const gp_vector_kernels *gp_vector_scalar(void) {
    static const gp_vector_kernels kernels = {"scalar",
                                              gp_scalar_add,
                                              gp_scalar_add_scaled,
                                              gp_scalar_accelerate,
                                              gp_scalar_count_down,
                                              gp_scalar_pack};
    return &kernels;
}

const gp_vector_kernels *gp_vector_best(void) {
    const gp_vector_kernels *kernels = gp_vector_avx2();
    if (kernels == NULL) {
        kernels = gp_vector_four_lanes();
    }
    return kernels == NULL ? gp_vector_scalar() : kernels;
}

const char *gp_floats_path(void) {
    return gp_vector_best()->name;
}

/* The count is tested first, since the columns of an empty pool may be NULL. */

void gp_floats_add(float *values, float amount, size_t count) {
    if (count > 0) {
        gp_vector_best()->add(values, amount, count);
    }
}

void gp_floats_add_scaled(float *values, const float *rates, float scale, size_t count) {
    if (count > 0) {
        gp_vector_best()->add_scaled(values, rates, scale, count);
    }
}

void gp_floats_count_down(float *values, float amount, size_t count, uint8_t *expired) {
    if (count > 0) {
        gp_vector_best()->count_down(values, amount, count, expired);
    }
}

void gp_particles_update(const gp_particles *particles, float dt_s) {
    size_t count = particles->count;
    if (count == 0) {
        return;
    }
    const gp_vector_kernels *kernels = gp_vector_best();
    float keep = 1 - gp_scalar_product(particles->drag_per_s, dt_s);
    for (size_t axis = 0; axis < 3; axis++) {
        float *positions = particles->position[axis];
        float *velocities = particles->velocity[axis];
        if (positions == NULL || velocities == NULL) {
            continue;
        }
        gp_vector_step step = {keep > 0 ? keep : 0, particles->acceleration[axis] * dt_s, dt_s};
        if (step.keep == 1 && step.gain == 0) {
            kernels->add_scaled(positions, velocities, dt_s, count);
        } else {
            kernels->accelerate(positions, velocities, step, count);
        }
    }
    if (particles->life_s != NULL && particles->expired != NULL) {
        kernels->count_down(particles->life_s, dt_s, count, particles->expired);
    } else if (particles->life_s != NULL) {
        kernels->add(particles->life_s, -dt_s, count);
    }
}
