/* Tells a file from whatever else has had its path, and from its own earlier contents. */
#ifndef SCENARIOS_FILE_STAMP_H
#define SCENARIOS_FILE_STAMP_H

#include <stdint.h>
#include <sys/stat.h>

/* Never 0. Renaming or unlinking the file leaves it the same. */
static inline uint64_t sc_file_stamp(const struct stat *file) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t written_ns =
        (uint64_t)file->st_mtim.tv_sec * 1000000000 + (uint64_t)file->st_mtim.tv_nsec;
    return ((file->st_ino * odd + (uint64_t)file->st_size) * odd + written_ns) * 2 + 1;
}

#endif
