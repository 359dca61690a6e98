#include "check.h"

#include <reports/csv.h>
#include <reports/document.h>

static const char *escaped(rp_format format, const char *text) {
    FILE *out = capture_begin();
    rp_write_text(out, format, text);
    return capture_end(out);
}

static void numbers_read_well(void **state) {
    (void)state;
    assert_string_equal(rp_fixed(-0.001, 2).text, "0.00");
    assert_string_equal(rp_fixed(-1234.5, 1).text, "-1234.5");
    assert_string_equal(rp_fixed(1e300, 2).text, "1.00e+300");
    assert_string_equal(rp_count(-123456).text, "-123,456");
    assert_string_equal(rp_rounded(9.996).text, "10.0");
    assert_string_equal(rp_rounded(0.01234).text, "0.0123");
    assert_string_equal(rp_rounded(12345.6).text, "12,346");
    assert_string_equal(rp_bytes(12).text, "12 B");
    assert_string_equal(rp_bytes(1536).text, "1.50 KiB");
    assert_string_equal(rp_bytes(1048575).text, "1.00 MiB");
    assert_string_equal(rp_duration(45600000).text, "45.6 ms");
    assert_string_equal(rp_percent(0.031).text, "3.1%");
    assert_string_equal(rp_signed_percent(0.031).text, "+3.1%");
    assert_string_equal(rp_ratio_interval((rp_interval){1.5, 0.98, 12}).text, "1.50× (0.98–12.0)");
    assert_string_equal(rp_ratio_interval((rp_interval){1.5, NAN, NAN}).text, "1.50×");
    assert_string_equal(rp_bytes(NAN).text, "");
    assert_string_equal(rp_signed_percent(NAN).text, "");
    assert_string_equal(rp_duration(INFINITY).text, "");
}

static void text_stays_text(void **state) {
    (void)state;
    assert_string_equal(escaped(RP_FORMAT_TERMINAL, "a\x1b[2J\n\xc2\x9b\xff é"),
                        "a\\x1B[2J\\x0A\\u009B\\xFF é");
    assert_string_equal(escaped(RP_FORMAT_HTML, "<a b=\"'\">&\xef\xbf\xbf"),
                        "&lt;a b=&quot;&#39;&quot;&gt;&amp;\\uFFFF");
    assert_string_equal(escaped(RP_FORMAT_MARKDOWN, "a_b _c_ [d](e)|<f>"),
                        "a_b \\_c\\_ \\[d\\](e)\\|&lt;f&gt;");
    assert_string_equal(escaped(RP_FORMAT_MARKDOWN, "- a"), "\\- a");
    assert_string_equal(escaped(RP_FORMAT_MARKDOWN, "1. a"), "1\\. a");
    assert_string_equal(escaped(RP_FORMAT_MARKDOWN, "-1.5%"), "-1.5%");
    assert_int_equal(rp_text_width("弾é\n"), 7);
    assert_int_equal(rp_text_fit("弾弾", 3), 3);
    char *valid = rp_text_as_utf8("é\xe9\xed\xa0\x80\n");
    assert_string_equal(valid, "é\\xE9\\xED\\xA0\\x80\n");
    free(valid);
}

static void put_sample_row(rp_csv *csv, const char *text) {
    rp_csv_text(csv, "text", text);
    rp_csv_number(csv, "number", -1.5, 2);
    rp_csv_number(csv, "unmeasured", NAN, 2);
    rp_csv_integer(csv, "integer", UINT64_MAX);
    rp_csv_flag(csv, "flag", true);
    rp_csv_interval(csv, "ratio", (rp_interval){.value = 2, .low = 1, .high = 3}, 1);
    rp_csv_end_row(csv);
}

static void csv_names_its_columns_once(void **state) {
    (void)state;
    rp_csv csv = {.out = capture_begin(), .in_header = true};
    put_sample_row(&csv, "unseen");
    put_sample_row(&csv, "a");
    assert_string_equal(capture_end(csv.out),
                        "text,number,unmeasured,integer,flag,ratio,ratio_low,ratio_high\r\n"
                        "a,-1.50,,18446744073709551615,yes,2.0,1.0,3.0\r\n");
}

static void csv_quotes_and_defuses(void **state) {
    (void)state;
    rp_csv csv = {.out = capture_begin()};
    const char *fields[] = {"a", "b,\"c\"", "=1", "+1", "-1", "@a", " =1", "\t=1", "", NULL};
    for (size_t i = 0; i < SC_COUNT(fields); i++) {
        rp_csv_text(&csv, "text", fields[i]);
    }
    rp_csv_end_row(&csv);
    assert_string_equal(capture_end(csv.out),
                        "a,\"b,\"\"c\"\"\",'=1,'+1,'-1,'@a,' =1,\"'\t=1\",,\r\n");
}

static const char *small_document(rp_format format) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT}, {"bytes", RP_ALIGN_RIGHT}};
    rp_document document = {.out = capture_begin(), .format = format};
    rp_heading(&document, 2, "%s", "<T>");
    rp_item(&document, "One", "%d", 1);
    rp_item(&document, NULL, "two");
    rp_table table = RP_TABLE(columns);
    rp_table_text(&table, "弾|");
    rp_table_stress(&table);
    rp_table_number(&table, 2048, rp_bytes(2048));
    rp_table_printf(&table, "row %d", 2);
    rp_table_number(&table, NAN, rp_bytes(NAN));
    rp_document_table(&document, &table);
    assert_true(rp_document_finish(&document));
    return capture_end(document.out);
}

static void one_document_in_three_formats(void **state) {
    (void)state;
    assert_string_equal(small_document(RP_FORMAT_TERMINAL),
                        "<T>\n---\n\n- One: 1\n- two\n\ntype      bytes\n弾|    2.00 KiB\nrow 2\n");
    assert_string_equal(small_document(RP_FORMAT_MARKDOWN),
                        "## &lt;T&gt;\n\n- **One:** 1\n- two\n\n| type | bytes |\n| --- | ---: |\n"
                        "| **弾\\|** | 2.00 KiB |\n| row 2 |  |\n");
    const char *html = small_document(RP_FORMAT_HTML);
    assert_contains(html, "<h2>&lt;T&gt;</h2>\n<ul>\n<li><b>One:</b> 1</li>\n<li>two</li>\n</ul>");
    assert_contains(html, "<td class=\"n\" data-v=\"2048\">2.00 KiB</td></tr>");
}

static void a_ragged_table_is_refused(void **state) {
    (void)state;
    static const rp_column columns[] = {{"a", RP_ALIGN_LEFT}, {"b", RP_ALIGN_LEFT}};
    rp_document document = {.out = capture_begin(), .format = RP_FORMAT_MARKDOWN};
    rp_table table = RP_TABLE(columns);
    rp_table_text(&table, "only");
    rp_document_table(&document, &table);
    assert_false(rp_document_finish(&document));
    assert_string_equal(capture_end(document.out), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(csv_names_its_columns_once),
        cmocka_unit_test(csv_quotes_and_defuses),
        cmocka_unit_test(one_document_in_three_formats),
        cmocka_unit_test(a_ragged_table_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
