/* Tells a pool's misuse hook, which may be NULL, of a refused return. */
#ifndef GAMEPOOL_MISUSE_H
#define GAMEPOOL_MISUSE_H

#include <gamepool/common.h>

/* Gives the status back, and passes over GP_OK. */
static inline gp_status gp_misuse_report(gp_misuse_hook *hook, void *user, gp_misuse misuse) {
    if (misuse.status != GP_OK && hook != NULL) {
        hook(&misuse, user);
    }
    return misuse.status;
}

#endif
