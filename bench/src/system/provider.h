/* Which library supplies malloc in this process. A wrong LD_PRELOAD runs on glibc and exits 0, so
 * nothing is measured on trust. */
#ifndef BENCH_SYSTEM_PROVIDER_H
#define BENCH_SYSTEM_PROVIDER_H

#include <limits.h>

typedef struct pb_provider {
    char path[PATH_MAX]; /* its real path; empty if the loader cannot say */
    char version[64];    /* empty if it does not say */
} pb_provider;

void pb_provider_identify(pb_provider *provider);

#endif
