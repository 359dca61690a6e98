/* Unpacks the records of a .pbt file. The first failure sticks: the reads then give zeros and empty
 * text, and there is no next record. */
#ifndef SCENARIOS_PBT_DECODER_H
#define SCENARIOS_PBT_DECODER_H

#include "pbt/format.h"
#include "text/input.h"

#include <scenarios/builder.h>
#include <scenarios/load.h>

typedef struct sc_pbt_decoder {
    sc_input *input;
    uint8_t *plain;
    const uint8_t *at, *end;
    uint32_t part_count;
    uint32_t whole_parts;
    uint32_t part_limit; /* 0 for none; a file that is still being written is read no further */
    bool ended;          /* the end record has been read; without it, the file was cut off */
    const char *damage;  /* a static text, once the file has proved to be damaged */
} sc_pbt_decoder;

/* Reads the file's header. Close the decoder either way: that gives `read`, or false after
 * reporting damage. */
bool sc_pbt_open(sc_pbt_decoder *decoder, sc_error *error);
bool sc_pbt_close(sc_pbt_decoder *decoder, bool read, sc_error *error);

/* Whether the input starts as a recording does. Consumes nothing. */
bool sc_pbt_is_recording(sc_input *input);

/* Gives the next record's first number, in its two halves. Gives false at the end record, at the
 * end of the last whole part, and on damage. */
bool sc_pbt_next(sc_pbt_decoder *decoder, sc_pbt_op *op, uint64_t *value);

/* These go round the fields of a record from SC_PBT_FIRST_SIZED on. Reading past its length is
 * damage, and what is left unread is skipped. Give the second what the first gave. */
const uint8_t *sc_pbt_enter_sized(sc_pbt_decoder *decoder);
void sc_pbt_leave_sized(sc_pbt_decoder *decoder, const uint8_t *part_end);

/* Always gives false. */
bool sc_pbt_damaged(sc_pbt_decoder *decoder, const char *cause);

uint64_t sc_pbt_get_long(sc_pbt_decoder *decoder);
static inline uint64_t sc_pbt_get(sc_pbt_decoder *decoder) {
    return decoder->at != decoder->end && *decoder->at < 0x80 ? *decoder->at++
                                                              : sc_pbt_get_long(decoder);
}
double sc_pbt_get_real(sc_pbt_decoder *decoder);

/* A number that is not below `limit` is damage. */
uint32_t sc_pbt_get_below(sc_pbt_decoder *decoder, uint64_t limit);
uint32_t sc_pbt_get_u32(sc_pbt_decoder *decoder);

/* Valid until the next record. */
const char *sc_pbt_get_text(sc_pbt_decoder *decoder);

/* Called after the number of its first record. Failures stay in the decoder and the builder. */
void sc_pbt_read_trace(sc_pbt_decoder *decoder, sc_builder *builder);

#endif
