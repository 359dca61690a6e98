/* What the probe library, preloaded into every process of a user's command, tells poolbench. The
 * two are built together and the log lasts for one run, so it has no version. */
#ifndef BENCH_GAME_PROBE_LOG_H
#define BENCH_GAME_PROBE_LOG_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define PB_PROBE_LIBRARY "libpoolbench_probe.so"
#define PB_PROBE_LOG_VARIABLE "POOLBENCH_PROBE_LOG"
/* Followed by a digit. Each holds a NAME=VALUE that should have reached the process. */
#define PB_PROBE_SETTING_VARIABLE "POOLBENCH_PROBE_SETTING_"

enum {
    PB_STATUS_BYTES = 8192 /* room for the text of /proc/PID/status */
};

typedef enum pb_probe_event {
    PB_PROBE_STARTED,     /* a program began with the probe in it */
    PB_PROBE_FORKED,      /* `id` is a copy of `parent` */
    PB_PROBE_EXECUTING,   /* it is about to become `program` */
    PB_PROBE_EXEC_FAILED, /* and did not */
    PB_PROBE_SPAWNED,     /* `id` was started as `program`; may follow its STARTED */
    PB_PROBE_ENDING
} pb_probe_event;

typedef struct pb_memory_sample {
    int64_t peak_kib;
    int64_t anonymous_kib;
    int64_t file_kib; /* shared memory included */
} pb_memory_sample;

typedef struct pb_probe_record {
    pb_probe_event event;
    int32_t id;
    int32_t parent;
    bool settings_arrived;
    pb_memory_sample memory;
    char program[PATH_MAX];
    char provider[PATH_MAX];
} pb_probe_record;

static inline void pb_memory_sample_raise(pb_memory_sample *highest,
                                          const pb_memory_sample *sample) {
    highest->peak_kib = MAX(highest->peak_kib, sample->peak_kib);
    highest->anonymous_kib = MAX(highest->anonymous_kib, sample->anonymous_kib);
    highest->file_kib = MAX(highest->file_kib, sample->file_kib);
}

static inline int64_t pb_status_field(const char *status, const char *name) {
    const char *field = strstr(status, name);
    return field != NULL ? strtoll(field + strlen(name), NULL, 10) : 0;
}

/* Reads an open /proc/ID/status, without allocating. Gives false once the process has ended. */
static inline bool pb_memory_sample_read(int status_file, char status[PB_STATUS_BYTES],
                                         pb_memory_sample *sample) {
    const ssize_t length = pread(status_file, status, PB_STATUS_BYTES - 1, 0);
    status[length > 0 ? length : 0] = '\0';
    sample->peak_kib = pb_status_field(status, "\nVmHWM:");
    sample->anonymous_kib = pb_status_field(status, "\nRssAnon:");
    sample->file_kib =
        pb_status_field(status, "\nRssFile:") + pb_status_field(status, "\nRssShmem:");
    return sample->peak_kib > 0;
}

#endif
