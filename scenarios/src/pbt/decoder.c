#include "pbt/decoder.h"

#include "import/importer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

static uint32_t load_u32(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

bool sc_pbt_damaged(sc_pbt_decoder *decoder, const char *cause) {
    if (decoder->damage == NULL) {
        decoder->damage = cause;
    }
    decoder->at = decoder->end;
    return false;
}

/* A file system that lost power leaves zeros where the last writes should have gone. */
static bool only_zeros_follow(sc_input *input) {
    for (sc_text rest = sc_input_peek(input, 1); rest.length > 0; rest = sc_input_peek(input, 1)) {
        for (size_t i = 0; i < rest.length; i++) {
            if (rest.start[i] != 0) {
                return false;
            }
        }
        sc_input_skip(input, rest.length);
    }
    return true;
}

/* `last_byte` is the last of those that failed their checksum. */
static bool mismatch(sc_pbt_decoder *decoder, uint8_t last_byte) {
    const bool may_be_cut = last_byte == 0 && sc_input_peek(decoder->input, 1).length > 0;
    if (may_be_cut && only_zeros_follow(decoder->input)) {
        return false;
    }
    return sc_pbt_damaged(decoder, "its checksum is wrong");
}

static bool read_part(sc_pbt_decoder *decoder) {
    uint8_t header[SC_PBT_PART_HEADER_BYTES];
    if (decoder->part_limit != 0 && decoder->whole_parts == decoder->part_limit) {
        return false;
    }
    if (sc_input_read(decoder->input, header, sizeof header) < sizeof header) {
        return false;
    }
    const uint32_t part = decoder->part_count++;
    if (load_u32(header + 12) != sc_pbt_header_checksum(header, part)) {
        return mismatch(decoder, header[sizeof header - 1]);
    }
    size_t packed_bytes = load_u32(header);
    size_t plain_bytes = load_u32(header + 4);
    if (plain_bytes == 0 || plain_bytes > SC_PBT_MAX_PART_BYTES || packed_bytes == 0 ||
        packed_bytes > ZSTD_compressBound(plain_bytes)) {
        return sc_pbt_damaged(decoder, "its size is impossible");
    }
    decoder->at = NULL;
    decoder->end = NULL;
    decoder->plain = sc_resize(decoder->plain, plain_bytes + packed_bytes, 1);
    uint8_t *packed = decoder->plain + plain_bytes;
    if (sc_input_read(decoder->input, packed, packed_bytes) < packed_bytes) {
        return false;
    }
    if (crc32(0, packed, (uInt)packed_bytes) != load_u32(header + 8)) {
        return mismatch(decoder, packed[packed_bytes - 1]);
    }
    if (ZSTD_decompress(decoder->plain, plain_bytes, packed, packed_bytes) != plain_bytes) {
        return sc_pbt_damaged(decoder, "it does not decompress");
    }
    decoder->whole_parts++;
    decoder->at = decoder->plain;
    decoder->end = decoder->plain + plain_bytes;
    return true;
}

uint64_t sc_pbt_get_long(sc_pbt_decoder *decoder) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && decoder->at != decoder->end; shift += 7) {
        uint8_t byte = *decoder->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    sc_pbt_damaged(decoder, "a number does not end");
    return 0;
}

uint32_t sc_pbt_get_below(sc_pbt_decoder *decoder, uint64_t limit) {
    uint64_t number = sc_pbt_get(decoder);
    if (number >= limit) {
        sc_pbt_damaged(decoder, "a number is out of range");
        return 0;
    }
    return (uint32_t)number;
}

uint32_t sc_pbt_get_u32(sc_pbt_decoder *decoder) {
    return sc_pbt_get_below(decoder, UINT64_C(1) << 32);
}

double sc_pbt_get_real(sc_pbt_decoder *decoder) {
    uint64_t bits = sc_pbt_get(decoder);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

const char *sc_pbt_get_text(sc_pbt_decoder *decoder) {
    const uint8_t *text = decoder->at;
    const uint8_t *nul =
        text != decoder->end ? memchr(text, 0, (size_t)(decoder->end - text)) : NULL;
    if (nul == NULL) {
        sc_pbt_damaged(decoder, "a text does not end");
        return "";
    }
    decoder->at = nul + 1;
    return (const char *)text;
}

const uint8_t *sc_pbt_enter_sized(sc_pbt_decoder *decoder) {
    const uint8_t *part_end = decoder->end;
    const uint64_t bytes = sc_pbt_get(decoder);
    if (bytes > (uint64_t)(part_end - decoder->at)) {
        sc_pbt_damaged(decoder, "a record is longer than its part");
    } else {
        decoder->end = decoder->at + bytes;
    }
    return part_end;
}

void sc_pbt_leave_sized(sc_pbt_decoder *decoder, const uint8_t *part_end) {
    decoder->at = decoder->end;
    decoder->end = part_end;
}

bool sc_pbt_next(sc_pbt_decoder *decoder, sc_pbt_op *op, uint64_t *value) {
    if (decoder->damage != NULL) {
        return false;
    }
    if (decoder->at == decoder->end && !read_part(decoder)) {
        return false;
    }
    uint64_t number = sc_pbt_get(decoder);
    *op = (sc_pbt_op)(number % (1 << SC_PBT_OP_BITS));
    *value = number >> SC_PBT_OP_BITS;
    if (*op == SC_PBT_OTHER && *value == SC_PBT_END) {
        decoder->ended = true;
        if (decoder->at != decoder->end || sc_input_peek(decoder->input, 1).length > 0) {
            sc_pbt_damaged(decoder, "more data follows its end");
        }
    }
    return decoder->damage == NULL && !decoder->ended;
}

static bool recognises(sc_text head, const sc_load_options *options) {
    (void)options;
    return head.length >= 4 && memcmp(head.start, SC_PBT_MAGIC, 4) == 0;
}

bool sc_pbt_is_recording(sc_input *input) {
    const size_t start = SC_PBT_FILE_HEADER_BYTES + SC_PBT_PART_HEADER_BYTES;
    /* zstd gives nothing until it has a whole block, of at most 128 KiB. */
    const sc_text head = sc_input_peek(input, start + 2 * ZSTD_BLOCKSIZE_MAX);
    if (!recognises(head, NULL) || head.length <= start) {
        return false;
    }
    ZSTD_DCtx *context = sc_required(ZSTD_createDCtx());
    uint8_t first = 0;
    ZSTD_decompressStream(context, &(ZSTD_outBuffer){&first, 1, 0},
                          &(ZSTD_inBuffer){head.start + start, head.length - start, 0});
    ZSTD_freeDCtx(context);
    return first == (SC_PBT_RECORDING << SC_PBT_OP_BITS | SC_PBT_OTHER);
}

bool sc_pbt_open(sc_pbt_decoder *decoder, sc_error *error) {
    sc_input *input = decoder->input;
    uint8_t header[SC_PBT_FILE_HEADER_BYTES];
    if (sc_input_read(input, header, sizeof header) < sizeof header) {
        return sc_input_fail(input, 0, error, "the file is cut off inside its header");
    }
    uint32_t version = load_u32(header + SC_PBT_MAGIC_BYTES);
    if (memcmp(header, SC_PBT_MAGIC, SC_PBT_MAGIC_BYTES) != 0 || version == 0) {
        return sc_input_fail(input, 0, error,
                             "the header is damaged; was the file copied as text?");
    }
    if (version > SC_PBT_VERSION) {
        return sc_input_fail(input, 0, error,
                             "this is .pbt version %" PRIu32 ", and this poolbench reads up to "
                             "version %d; use a newer poolbench",
                             version, SC_PBT_VERSION);
    }
    return true;
}

bool sc_pbt_close(sc_pbt_decoder *decoder, bool read, sc_error *error) {
    free(decoder->plain);
    if (decoder->damage != NULL) {
        return sc_input_fail(decoder->input, 0, error, "part %" PRIu32 " is damaged: %s",
                             decoder->part_count, decoder->damage);
    }
    if (read && decoder->whole_parts == 0) {
        return sc_input_fail(decoder->input, 0, error,
                             "the file is cut off before the end of its first part");
    }
    return read;
}

/* Leaves any damage in the decoder. */
static void read_records(sc_pbt_decoder *decoder, sc_builder *builder) {
    sc_pbt_op op;
    uint64_t record;
    const bool has_record = sc_pbt_next(decoder, &op, &record);
    if (has_record && op == SC_PBT_OTHER && record == SC_PBT_TRACE) {
        sc_pbt_read_trace(decoder, builder);
    } else if (has_record || decoder->ended) {
        sc_pbt_damaged(decoder, "it starts neither a trace nor a recording");
    }
}

static bool read_pbt(sc_input *input, const sc_load_options *options, sc_builder *builder,
                     sc_error *error) {
    (void)options;
    sc_pbt_decoder decoder = {.input = input};
    const bool opened = sc_pbt_open(&decoder, error);
    if (opened) {
        read_records(&decoder, builder);
    }
    if (!sc_pbt_close(&decoder, opened, error)) {
        return false;
    }
    if (!decoder.ended) {
        const sc_outline *outline = sc_builder_outline(builder);
        sc_builder_note(builder,
                        "The file is cut off. It was read up to its last whole part: %" PRIu32
                        " events in %" PRIu32 " frames.",
                        sc_builder_event_count(builder), outline->frame_count);
    }
    return true;
}

const sc_importer sc_pbt_importer = {
    .format = ".pbt file", .recognises = recognises, .read = read_pbt};
