#include "check.h"

static char *open_text;
static size_t open_length;
static char *captured;

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, actual, tolerance, expected);
    }
}

void check_contains(const char *text, const char *part, int wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) != wanted) {
        fprintf(stderr, "%.6000s\n", text);
        fail_msg("%s:%d: the text above %s \"%s\"", file, line, wanted ? "lacks" : "has", part);
    }
}

FILE *capture_begin(void) {
    FILE *out = open_memstream(&open_text, &open_length);
    assert_non_null(out);
    return out;
}

const char *capture_end(FILE *out) {
    assert_int_equal(fclose(out), 0);
    free(captured);
    captured = open_text;
    open_text = NULL;
    return captured;
}
