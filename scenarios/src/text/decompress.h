/* A file's bytes, decompressed if they start like gzip or zstd. The first stage of an sc_input. */
#ifndef SCENARIOS_DECOMPRESS_H
#define SCENARIOS_DECOMPRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

/* Zero it and set `file`. It must not move after the first read. */
typedef struct sc_decompressor {
    FILE *file;
    const char *failure; /* a static text, once reading has failed */
    bool truncated;

    bool started, is_gzip, mid_stream;
    z_stream gzip;
    ZSTD_DStream *zstd;
    size_t at, size;
    uint8_t packed[1 << 16];
} sc_decompressor;

/* Gives the number of bytes written: 0 only at the end or on failure. */
size_t sc_decompressor_read(sc_decompressor *source, void *out, size_t room);
void sc_decompressor_free(sc_decompressor *source);

#endif
