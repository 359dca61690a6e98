#include "replay/buffer.h"

#include <scenarios/base.h>

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LINE_BYTES = 64,
    BLOCK_BYTES = 256 * 1024
};

void *pb_buffer(size_t count, size_t size) {
    static unsigned char *next;
    static size_t left;
    if (size != 0 && count > (SIZE_MAX / 2) / size) {
        sc_out_of_memory();
    }
    size_t bytes = (count * size / LINE_BYTES + 1) * LINE_BYTES;
    if (!next || bytes > left) {
        left = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        next = mmap(NULL, left, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (next == MAP_FAILED) {
            sc_out_of_memory();
        }
    }
    void *buffer = memset(next, 0, bytes);
    next += bytes;
    left -= bytes;
    return buffer;
}
