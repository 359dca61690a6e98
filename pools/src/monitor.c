#include <gamepool/monitor.h>

#include "backing.h"
#include "platform.h"

static void *monitor_allocate(void *user, size_t size, size_t alignment) {
    gp_monitor *monitor = user;
    void *block = gp_allocate(&monitor->inner, size, alignment);
    gp_atomic_add(&monitor->total.allocations, 1);
    if (block == NULL) {
        gp_atomic_add(&monitor->total.failures, 1);
    } else {
        gp_atomic_add(&monitor->total.allocated_bytes, size);
    }
    return block;
}

static void monitor_release(void *user, void *block, size_t size, size_t alignment) {
    gp_monitor *monitor = user;
    gp_atomic_add(&monitor->total.releases, 1);
    gp_atomic_add(&monitor->total.released_bytes, size);
    gp_release(&monitor->inner, block, size, alignment);
}

gp_status gp_monitor_init(gp_monitor *monitor, const gp_allocator *inner) {
    if (monitor == NULL || (inner != NULL && !gp_allocator_is_valid(inner))) {
        return GP_ERROR_ARGUMENT;
    }
    *monitor = (gp_monitor){0};
    if (inner != NULL) {
        monitor->inner = *inner;
    }
    return GP_OK;
}

gp_allocator gp_monitor_allocator(gp_monitor *monitor) {
    return (gp_allocator){monitor_allocate, monitor_release, monitor};
}

gp_monitor_counts gp_monitor_total(const gp_monitor *monitor) {
    /* Releases first, so that other threads cannot make them seem to outrun the allocations. */
    gp_monitor_counts total;
    total.releases = gp_atomic_load(&monitor->total.releases);
    total.released_bytes = gp_atomic_load(&monitor->total.released_bytes);
    total.failures = gp_atomic_load(&monitor->total.failures);
    total.allocations = gp_atomic_load(&monitor->total.allocations);
    total.allocated_bytes = gp_atomic_load(&monitor->total.allocated_bytes);
    return total;
}

gp_monitor_counts gp_monitor_end_frame(gp_monitor *monitor) {
    gp_monitor_counts start = monitor->at_frame_start;
    gp_monitor_counts end = gp_monitor_total(monitor);
    monitor->at_frame_start = end;
    return (gp_monitor_counts){.allocations = end.allocations - start.allocations,
                               .failures = end.failures - start.failures,
                               .releases = end.releases - start.releases,
                               .allocated_bytes = end.allocated_bytes - start.allocated_bytes,
                               .released_bytes = end.released_bytes - start.released_bytes};
}
