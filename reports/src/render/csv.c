#include <reports/csv.h>

#include <reports/number.h>

#include <inttypes.h>
#include <string.h>

/* Writes the separator, and in the header the column's name. */
static void start_field(rp_csv *csv, const char *name, const char *suffix) {
    if (csv->in_row) {
        fputc(',', csv->out);
    }
    csv->in_row = true;
    if (csv->in_header) {
        fprintf(csv->out, "%s%s", name, suffix);
    }
}

static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, " \n")];
    return first != '\0' && strchr("=+-@\t\r", first) != NULL;
}

void rp_csv_text(rp_csv *csv, const char *name, const char *text) {
    start_field(csv, name, "");
    if (csv->in_header || text == NULL) {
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

static void put_number(rp_csv *csv, const char *name, const char *suffix, double value,
                       int decimals) {
    start_field(csv, name, suffix);
    if (!csv->in_header) {
        fputs(rp_fixed(value, decimals).text, csv->out);
    }
}

void rp_csv_number(rp_csv *csv, const char *name, double value, int decimals) {
    put_number(csv, name, "", value, decimals);
}

void rp_csv_integer(rp_csv *csv, const char *name, uint64_t value) {
    start_field(csv, name, "");
    if (!csv->in_header) {
        fprintf(csv->out, "%" PRIu64, value);
    }
}

void rp_csv_flag(rp_csv *csv, const char *name, bool value) {
    rp_csv_text(csv, name, value ? "yes" : "no");
}

void rp_csv_interval(rp_csv *csv, const char *name, rp_interval interval, int decimals) {
    put_number(csv, name, "", interval.value, decimals);
    put_number(csv, name, "_low", interval.low, decimals);
    put_number(csv, name, "_high", interval.high, decimals);
}

void rp_csv_end_row(rp_csv *csv) {
    fputs(csv->unix_lines ? "\n" : "\r\n", csv->out);
    csv->in_row = false;
    csv->in_header = false;
}
