#include "pbt/encoder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void store_u32(uint8_t *at, size_t value) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(value >> 8 * i);
    }
}

void sc_pbt_encoder_fail(sc_pbt_encoder *encoder, const char *cause) {
    if (!encoder->failed) {
        encoder->failed = true;
        sc_fail(&encoder->failure, "%s", cause);
    }
}

static void write_bytes(sc_pbt_encoder *encoder, const uint8_t *bytes, size_t count) {
    if (fwrite(bytes, 1, count, encoder->file) != count || fflush(encoder->file) != 0) {
        sc_pbt_encoder_fail(encoder, strerror(errno));
    } else {
        encoder->written_bytes += count;
    }
}

void sc_pbt_encoder_start(sc_pbt_encoder *encoder, FILE *file, int level) {
    *encoder =
        (sc_pbt_encoder){.file = file, .zstd = sc_required(ZSTD_createCCtx()), .level = level};
    uint8_t header[SC_PBT_FILE_HEADER_BYTES] = SC_PBT_MAGIC;
    store_u32(header + SC_PBT_MAGIC_BYTES, SC_PBT_VERSION);
    write_bytes(encoder, header, sizeof header);
}

void sc_pbt_put_text(sc_pbt_encoder *encoder, const char *text) {
    size_t bytes = strlen(text) + 1;
    SC_RESERVE(encoder->plain, encoder->capacity, encoder->length + bytes);
    memcpy(encoder->plain + encoder->length, text, bytes);
    encoder->length += bytes;
}

void sc_pbt_put_real(sc_pbt_encoder *encoder, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    sc_pbt_put(encoder, bits);
}

void sc_pbt_write_sized(sc_pbt_encoder *encoder, sc_pbt_record record, const uint64_t *numbers,
                        size_t count, const char *text) {
    size_t bytes = count + (text != NULL ? strlen(text) + 1 : 0);
    for (size_t i = 0; i < count; i++) {
        for (uint64_t rest = numbers[i] >> 7; rest != 0; rest >>= 7) {
            bytes++;
        }
    }
    sc_pbt_begin(encoder, SC_PBT_OTHER, record);
    sc_pbt_put(encoder, bytes);
    for (size_t i = 0; i < count; i++) {
        sc_pbt_put(encoder, numbers[i]);
    }
    if (text != NULL) {
        sc_pbt_put_text(encoder, text);
    }
}

void sc_pbt_flush(sc_pbt_encoder *encoder) {
    size_t plain_bytes = encoder->length;
    encoder->length = 0;
    if (encoder->failed || plain_bytes == 0) {
        return;
    }
    size_t room = ZSTD_compressBound(plain_bytes);
    if (plain_bytes > SC_PBT_MAX_PART_BYTES) {
        sc_pbt_encoder_fail(encoder, "a name or note is too long for a .pbt file");
        return;
    }
    SC_RESERVE(encoder->packed, encoder->packed_capacity, SC_PBT_PART_HEADER_BYTES + room);
    uint8_t *header = encoder->packed;
    uint8_t *body = header + SC_PBT_PART_HEADER_BYTES;
    size_t packed_bytes =
        ZSTD_compressCCtx(encoder->zstd, body, room, encoder->plain, plain_bytes, encoder->level);
    if (ZSTD_isError(packed_bytes)) {
        sc_pbt_encoder_fail(encoder, ZSTD_getErrorName(packed_bytes));
        return;
    }
    store_u32(header, packed_bytes);
    store_u32(header + 4, plain_bytes);
    store_u32(header + 8, crc32(0, body, (uInt)packed_bytes));
    store_u32(header + 12, sc_pbt_header_checksum(header, encoder->part_count));
    encoder->part_count++;
    write_bytes(encoder, header, SC_PBT_PART_HEADER_BYTES + packed_bytes);
}

bool sc_pbt_encoder_finish(sc_pbt_encoder *encoder, sc_error *error) {
    sc_pbt_begin(encoder, SC_PBT_OTHER, SC_PBT_END);
    sc_pbt_flush(encoder);
    ZSTD_freeCCtx(encoder->zstd);
    free(encoder->plain);
    free(encoder->packed);
    if (encoder->failed) {
        *error = encoder->failure;
    }
    return !encoder->failed;
}
