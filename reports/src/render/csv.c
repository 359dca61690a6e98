#include <reports/csv.h>

#include <reports/number.h>

#include <inttypes.h>
#include <string.h>

static void start_field(rp_csv *csv) {
    if (csv->in_row) {
        fputc(',', csv->out);
    }
    csv->in_row = true;
}

static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, " \n")];
    return first != '\0' && strchr("=+-@\t\r", first) != NULL;
}

void rp_csv_header(rp_csv *csv, const char *names) {
    fputs(names, csv->out);
    rp_csv_end_row(csv);
}

void rp_csv_text(rp_csv *csv, const char *text) {
    start_field(csv);
    if (!text) {
        return;
    }
    /* Spreadsheets in some locales also split at semicolons and tabs. */
    const char *quote = strpbrk(text, ",\"\r\n;\t") ? "\"" : "";
    fputs(quote, csv->out);
    if (looks_like_formula(text)) {
        fputc('\'', csv->out);
    }
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', csv->out);
        }
        fputc(*text, csv->out);
    }
    fputs(quote, csv->out);
}

void rp_csv_number(rp_csv *csv, double value, int decimals) {
    start_field(csv);
    fputs(rp_fixed(value, decimals).text, csv->out);
}

void rp_csv_integer(rp_csv *csv, uint64_t value) {
    start_field(csv);
    fprintf(csv->out, "%" PRIu64, value);
}

void rp_csv_end_row(rp_csv *csv) {
    fputs(csv->unix_lines ? "\n" : "\r\n", csv->out);
    csv->in_row = false;
}
