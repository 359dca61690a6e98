#include "check.h"

#include "render/chart/scale.h"

static const char *ticks_for(rp_axis axis, double low, double high) {
    rp_scale scale = rp_scale_begin(axis);
    rp_scale_include(&scale, low);
    rp_scale_include(&scale, high);
    rp_scale_finish(&scale, 5, true);
    FILE *out = capture_begin();
    for (size_t i = 0; i < scale.tick_count; i++) {
        fprintf(out, "%s|", rp_tick_label(axis.unit, scale.ticks[i]).text);
    }
    return capture_end(out);
}

static void ticks_are_round(void **state) {
    (void)state;
    assert_string_equal(ticks_for((rp_axis){.unit = RP_UNIT_RATIO}, 0, 1.8), "0|0.5×|1×|1.5×|2×|");
    assert_string_equal(ticks_for((rp_axis){.unit = RP_UNIT_COUNT}, 0, 2), "0|1|2|");
    assert_string_equal(ticks_for((rp_axis){.unit = RP_UNIT_BYTES}, 0, 1500000),
                        "0|512 KiB|1 MiB|1.5 MiB|");
    assert_string_equal(ticks_for((rp_axis){.unit = RP_UNIT_NS, .logarithmic = true}, 90, 2e5),
                        "100 ns|1 µs|10 µs|100 µs|");
    assert_string_equal(
        ticks_for((rp_axis){.unit = RP_UNIT_BYTES, .logarithmic = true}, 5000, 13500),
        "4 KiB|6 KiB|8 KiB|12 KiB|16 KiB|");
}

static double attribute_after(const char *text, const char *start, const char *name) {
    const char *at = strstr(text, start);
    assert_non_null(at);
    return strtod(strstr(strstr(at, "<rect"), name) + strlen(name), NULL);
}

static void bars_are_in_proportion(void **state) {
    (void)state;
    const rp_bar bars[] = {{.label = "one", .value = {1, NAN, NAN}},
                           {.label = "<three>", .value = {3, 2.9, 3.1}}};
    FILE *out = capture_begin();
    rp_write_bar_chart(out, &(rp_chart){.title = "\"t\""}, bars, 2);
    const char *svg = capture_end(out);
    double one = attribute_after(svg, ">one<", "width=\"");
    assert_true(one > 50);
    assert_near(attribute_after(svg, ">&lt;three&gt;<", "width=\""), 3 * one, 0.3);
    assert_contains(svg, "aria-label=\"&quot;t&quot;\"");
}

static void odd_values_leave_no_hole_in_the_markup(void **state) {
    (void)state;
    const double values[] = {NAN, INFINITY, 0, -5, 1e-300, 1e300, 7};
    const size_t count = sizeof values / sizeof *values;
    for (size_t i = 0; i < count * count * 2; i++) {
        double a = values[i % count];
        double b = values[i / count % count];
        rp_axis axis = {.logarithmic = i >= count * count};
        rp_chart chart = {.x = axis, .y = axis, .rules = &(rp_rule){b, "rule"}, .rule_count = 1};
        const rp_point points[] = {{a, b}, {b, a}};
        FILE *out = capture_begin();
        rp_write_line_chart(out, &chart, &(rp_series){.points = points, .point_count = 2}, 1);
        rp_write_bar_chart(out, &chart, &(rp_bar){.value = {a, b, b}}, 1);
        rp_write_scatter_chart(out, &chart, &(rp_dot){.label = "dot", .at = {a, b}}, 1);
        const char *svg = capture_end(out);
        assert_lacks(svg, "x=\"\"");
        assert_lacks(svg, "y=\"\"");
        assert_lacks(svg, "width=\"\"");
        assert_lacks(svg, "\"M ");
        assert_lacks(svg, "\"M,");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round),
        cmocka_unit_test(bars_are_in_proportion),
        cmocka_unit_test(odd_values_leave_no_hole_in_the_markup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
