/* Writes RFC 4180 CSV, with each column's name beside its value. One function puts a whole row. Its
 * first call writes the header: the names, and none of the values, which may be any record's.
 *
 *     rp_csv csv = {.out = stream, .in_header = true};
 *     put_row(&csv, &(record){0});
 *     for (size_t i = 0; i < count; i++) {
 *         put_row(&csv, &records[i]);
 *     }
 *
 * Write errors stay in the stream, for ferror. */
#ifndef REPORTS_CSV_H
#define REPORTS_CSV_H

#include <reports/statistics.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct rp_csv {
    FILE *out;
    bool in_header;  /* until the first row ends */
    bool unix_lines; /* ends rows with LF, not CRLF: for standard output */
    bool in_row;
} rp_csv;

/* Text that a spreadsheet would take for a formula gets an apostrophe in front. NULL is empty. */
void rp_csv_text(rp_csv *csv, const char *name, const char *text);

/* NAN is empty. */
void rp_csv_number(rp_csv *csv, const char *name, double value, int decimals);
void rp_csv_integer(rp_csv *csv, const char *name, uint64_t value);

/* "yes" or "no". */
void rp_csv_flag(rp_csv *csv, const char *name, bool value);

/* Three columns: NAME, NAME_low and NAME_high. */
void rp_csv_interval(rp_csv *csv, const char *name, rp_interval interval, int decimals);

void rp_csv_end_row(rp_csv *csv);

#endif
