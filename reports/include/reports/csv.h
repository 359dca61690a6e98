/* Writes RFC 4180 CSV, a field at a time. Start from `rp_csv csv = {.out = stream};`. Write errors
 * stay in the stream, for ferror. */
#ifndef REPORTS_CSV_H
#define REPORTS_CSV_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct rp_csv {
    FILE *out;
    bool unix_lines; /* ends rows with LF, not CRLF: for standard output */
    bool in_row;
} rp_csv;

/* A whole row from names that need no quoting, such as "scenario,type,size". */
void rp_csv_header(rp_csv *csv, const char *names);

/* Text that a spreadsheet would take for a formula gets an apostrophe in front. NULL is empty. */
void rp_csv_text(rp_csv *csv, const char *text);

/* NAN is empty. */
void rp_csv_number(rp_csv *csv, double value, int decimals);
void rp_csv_integer(rp_csv *csv, uint64_t value);
void rp_csv_end_row(rp_csv *csv);

#endif
