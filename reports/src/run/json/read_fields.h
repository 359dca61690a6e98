/* Fills records from JSON by their lists of fields. An error names the key. After one, the record
 * is partly filled and still the caller's to free. Keys that are not listed are ignored. */
#ifndef REPORTS_JSON_READ_FIELDS_H
#define REPORTS_JSON_READ_FIELDS_H

#include "run/json/fields.h"

#include <scenarios/base.h>

#include <jansson.h>

bool rp_read_field(const json_t *value, const rp_field *field, void *record, sc_error *error);
bool rp_read_fields(const json_t *object, const rp_field *fields, void *record, sc_error *error);

typedef struct rp_records {
    void *items; /* from malloc */
    size_t count;
} rp_records;

/* Makes a zeroed record of `size` bytes for each element of the array under `key`. */
bool rp_make_records(const json_t *object, const char *key, size_t size, rp_records *records,
                     sc_error *error);

/* Reads records that are stored under `key` as one array for each field. */
bool rp_read_columns(const json_t *object, const char *key, const rp_field *fields, size_t size,
                     rp_records *records, sc_error *error);

/* Puts "key[index]." in front of the error's message, or "key." for SIZE_MAX. Gives false. */
bool rp_fail_inside(sc_error *error, const char *key, size_t index);

#endif
