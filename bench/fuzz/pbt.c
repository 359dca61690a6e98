/* Checksums and compression would reject nearly every change to a .pbt file, so most mutations are
 * made to its records, which are then packed again as one part. */
#include "fuzz.h"

#include "pbt/format.h"

#include <endian.h>
#include <zstd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum {
    HEADERS = SC_PBT_FILE_HEADER_BYTES + SC_PBT_PART_HEADER_BYTES
};

static void store_u32(uint8_t *at, uint64_t value) {
    uint32_t stored = htole32((uint32_t)value);
    memcpy(at, &stored, sizeof stored);
}

static size_t unpack(const uint8_t *data, size_t size, uint8_t *records, size_t room) {
    size_t used = 0;
    for (size_t at = HEADERS; at < size;) {
        size_t packed = ZSTD_findFrameCompressedSize(data + at, size - at);
        size_t plain = ZSTD_isError(packed)
                           ? packed
                           : ZSTD_decompress(records + used, room - used, data + at, packed);
        if (ZSTD_isError(plain)) {
            break;
        }
        used += plain;
        at += packed + SC_PBT_PART_HEADER_BYTES;
    }
    return used;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static uint8_t records[1 << 15];
    size_t plain = unpack(data, size, records, sizeof records);
    if (plain == 0 || seed % 8 == 0 || max_size <= HEADERS) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    plain = LLVMFuzzerMutate(records, plain, sizeof records);
    size_t packed = ZSTD_compress(data + HEADERS, max_size - HEADERS, records, plain, 1);
    if (ZSTD_isError(packed)) {
        return size < max_size ? size : max_size;
    }
    uint8_t *header = data + SC_PBT_FILE_HEADER_BYTES;
    store_u32(header, packed);
    store_u32(header + 4, plain);
    store_u32(header + 8, crc32(0, data + HEADERS, (uInt)packed));
    store_u32(header + 12, sc_pbt_header_checksum(header, 0));
    return HEADERS + packed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_workload(&sc_pbt_importer, &sc_pbt_recording_format, data, size);
    return 0;
}
