/* Packs records into the compressed, checksummed parts of a .pbt file. The first failure sticks,
 * and nothing more is written. */
#ifndef SCENARIOS_PBT_ENCODER_H
#define SCENARIOS_PBT_ENCODER_H

#include "pbt/format.h"

#include <scenarios/base.h>

#include <stdio.h>
#include <zstd.h>

enum {
    SC_PBT_PART_BYTES = 256 << 10 /* a part ends with the record that passes this */
};

typedef struct sc_pbt_encoder {
    FILE *file;
    ZSTD_CCtx *zstd;
    int level;
    uint8_t *plain;
    uint8_t *packed;
    size_t length, capacity, packed_capacity;
    uint32_t part_count;
    uint64_t written_bytes;
    bool failed;
    sc_error failure;
} sc_pbt_encoder;

/* Writes the file's header. `level` is zstd's. */
void sc_pbt_encoder_start(sc_pbt_encoder *encoder, FILE *file, int level);

/* Writes the end record and releases the encoder. Gives the first failure, if there was one. */
bool sc_pbt_encoder_finish(sc_pbt_encoder *encoder, sc_error *error);

/* Ends the part and flushes the stream. Call only between records. */
void sc_pbt_flush(sc_pbt_encoder *encoder);

void sc_pbt_encoder_fail(sc_pbt_encoder *encoder, const char *cause);

void sc_pbt_put_text(sc_pbt_encoder *encoder, const char *text);
void sc_pbt_put_real(sc_pbt_encoder *encoder, double value);

/* Writes a whole record from SC_PBT_FIRST_SIZED on: its length, the numbers, and the text unless
 * that is NULL. */
#define SC_PBT_WRITE(encoder, record, text, ...)                                                   \
    sc_pbt_write_sized(encoder, record, (const uint64_t[]){__VA_ARGS__},                           \
                       SC_COUNT(((const uint64_t[]){__VA_ARGS__})), text)
void sc_pbt_write_sized(sc_pbt_encoder *encoder, sc_pbt_record record, const uint64_t *numbers,
                        size_t count, const char *text);

static inline void sc_pbt_put(sc_pbt_encoder *encoder, uint64_t number) {
    SC_RESERVE(encoder->plain, encoder->capacity, encoder->length + SC_PBT_MAX_NUMBER_BYTES);
    uint8_t *at = encoder->plain + encoder->length;
    for (; number >= 0x80; number >>= 7) {
        *at++ = (uint8_t)(number | 0x80);
    }
    *at++ = (uint8_t)number;
    encoder->length = (size_t)(at - encoder->plain);
}

/* Starts a record, which the put calls continue. */
static inline void sc_pbt_begin(sc_pbt_encoder *encoder, sc_pbt_op op, uint64_t value) {
    if (encoder->length >= SC_PBT_PART_BYTES) {
        sc_pbt_flush(encoder);
    }
    sc_pbt_put(encoder, value << SC_PBT_OP_BITS | op);
}

#endif
