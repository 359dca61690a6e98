/* What a pool does for its observer, which may be NULL. */
#ifndef GAMEPOOL_OBSERVER_H
#define GAMEPOOL_OBSERVER_H

#include <gamepool/common.h>

/* gp_pool_ref's observe, for the field that holds the pool's observer. */
static inline gp_status gp_observer_set(const gp_observer **field, const gp_observer *observer) {
    if (*field != NULL && observer != NULL) {
        return GP_ERROR_EXISTS;
    }
    *field = observer;
    return GP_OK;
}

static inline void gp_observe_get(const gp_observer *observer, uint64_t key) {
    if (observer != NULL) {
        observer->on_get(key, observer->user);
    }
}

static inline void gp_observe_return(const gp_observer *observer, uint64_t key) {
    if (observer != NULL) {
        observer->on_return(key, observer->user);
    }
}

#endif
