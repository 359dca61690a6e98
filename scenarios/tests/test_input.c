/* Compression and encodings, on a log that spans many of the stream's buffers. */
#include "loading_help.h"

#include <uchar.h>
#include <zlib.h>
#include <zstd.h>

enum {
    ROWS = 30000,
    ROOM = 4 << 20
};

static char text[ROOM];
static size_t text_size;
static uint8_t packed[ROOM];
static sc_trace expected;

static int write_log(void **state) {
    (void)state;
    text_size = (size_t)sprintf(text, "frame,op,type,id,size\r\n");
    for (int row = 0; row < ROWS; row++) {
        text_size +=
            (size_t)sprintf(text + text_size, "%d,spawn,\xF0\x9F\x9A\x80,%d,8\r\n", row, row);
    }
    expected = load_text(text);
    return 0;
}

static int free_log(void **state) {
    (void)state;
    sc_trace_free(&expected);
    return 0;
}

static void assert_whole(size_t size) {
    sc_trace trace = load_bytes(packed, size, (sc_load_options){0});
    assert_int_equal(trace.event_count, ROWS);
    assert_same_trace(&trace, &expected);
    sc_trace_free(&trace);
}

static size_t gzip_part(const char *from, size_t size, uint8_t *out) {
    z_stream stream = {
        .next_in = (Bytef *)from, .avail_in = size, .next_out = out, .avail_out = ROOM / 2};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

static size_t zstd_part(const char *from, size_t size, uint8_t *out) {
    return ZSTD_compress(out, ROOM / 2, from, size, 1);
}

static void compressed_files_may_be_joined_or_cut(void **state) {
    (void)state;
    size_t (*const packers[])(const char *, size_t, uint8_t *) = {gzip_part, zstd_part};
    for (size_t i = 0; i < SC_COUNT(packers); i++) {
        size_t size = packers[i](text, 1001, packed);
        size += packers[i](text + 1001, text_size - 1001, packed + size);
        assert_whole(size);
        sc_trace trace = load_bytes(packed, size / 2, (sc_load_options){0});
        assert_true(trace.event_count > ROWS / 4 && trace.event_count < ROWS);
        assert_true(has_note(&trace, "cut short"));
        sc_trace_free(&trace);
        memset(packed + size, 'x', 20);
        assert_bytes_refused(packed, size + 20, "damaged");
    }
}

static size_t put_unit(size_t at, unsigned unit, int big) {
    packed[at + big] = (uint8_t)unit;
    packed[at + 1 - big] = (uint8_t)(unit >> 8);
    return at + 2;
}

static void utf16_needs_no_mark(void **state) {
    (void)state;
    for (int form = 0; form < 4; form++) {
        int big = form % 2;
        size_t size = form < 2 ? put_unit(0, 0xFEFF, big) : 0;
        for (size_t at = 0; at < text_size; at++) {
            if (text[at] == '\xF0') {
                size = put_unit(put_unit(size, 0xD83D, big), 0xDE80, big);
                at += 3;
            } else {
                size = put_unit(size, (uint8_t)text[at], big);
            }
        }
        assert_whole(size);
    }
}

static void what_has_no_meaning_is_replaced(void **state) {
    (void)state;
    assert_types(load_text("frame,\x80\xE9 \x81 \xC3\xA9\xED\xA0\x80\n0,1\n"),
                 "€é \uFFFD éí\u00A0€ 64 1 0 1;");
    static const char16_t wide[] = u"\uFEFFframe,a\xD800z\xDC00\n\uFEFF7,1\n";
    sc_trace trace = load_bytes(wide, sizeof wide - 2, (sc_load_options){0});
    assert_int_equal(trace.outline.first_frame, 7);
    assert_types(trace, "a\uFFFDz\uFFFD 64 1 0 1;");
}

static void line_numbers_survive_buffer_ends(void **state) {
    (void)state;
    for (size_t shift = 0; shift < 32; shift++) {
        memset(packed, ' ', shift);
        memcpy(packed + shift, text, text_size);
        char *end = stpcpy((char *)packed + shift + text_size, "0,spawn,a,1,8\r\n");
        assert_bytes_refused(packed, end - (char *)packed, "in.csv:30002: ");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(compressed_files_may_be_joined_or_cut),
                                       cmocka_unit_test(utf16_needs_no_mark),
                                       cmocka_unit_test(what_has_no_meaning_is_replaced),
                                       cmocka_unit_test(line_numbers_survive_buffer_ends)};
    return cmocka_run_group_tests(tests, write_log, free_log);
}
