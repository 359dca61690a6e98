/* The numbers by which a C++ handle tells its own pool from one that took its place. */
#include <gamepool/common.h>

#include "platform.h"

static size_t issuer_count;

uint32_t gp_private_next_issuer(void) {
    return (uint32_t)(gp_atomic_add(&issuer_count, 1) % UINT32_MAX) + 1;
}
