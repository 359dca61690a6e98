#include "run/json/read_fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool rp_fail_inside(sc_error *error, const char *key, size_t index) {
    sc_error inner = *error;
    return index == SIZE_MAX ? sc_fail(error, "%s.%s", key, inner.message)
                             : sc_fail(error, "%s[%zu].%s", key, index, inner.message);
}

static bool is_count(const json_t *value, uint64_t largest) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           (uint64_t)json_integer_value(value) <= largest;
}

/* Each of these gives what is wrong with the value, or NULL. */

static const char *read_text(const json_t *value, char **text) {
    if (!json_is_string(value)) {
        return "is not text";
    }
    *text = sc_copy_text(json_string_value(value));
    return NULL;
}

static const char *read_hash(const json_t *value, uint64_t *hash) {
    const char *text = json_string_value(value);
    if (!text || strlen(text) != 16 || strspn(text, "0123456789abcdefABCDEF") != 16) {
        return "is not 16 hexadecimal digits";
    }
    *hash = strtoull(text, NULL, 16);
    return NULL;
}

static const char *read_amount(const json_t *value, bool may_be_negative, double *amount) {
    if (!json_is_number(value) && !json_is_null(value)) {
        return "is not a number";
    }
    *amount = json_is_null(value) ? NAN : json_number_value(value);
    if (fabs(*amount) > RP_LARGEST_AMOUNT) {
        return "is too large";
    }
    return *amount < 0 && !may_be_negative ? "is negative" : NULL;
}

static const char *read_role(const json_t *value, rp_role *role) {
    for (int i = 0; json_is_string(value) && rp_role_name((rp_role)i); i++) {
        if (strcmp(json_string_value(value), rp_role_name((rp_role)i)) == 0) {
            *role = (rp_role)i;
            return NULL;
        }
    }
    return "is not candidate, baseline, control or floor";
}

static const char *read_facts(const json_t *value, rp_facts *facts) {
    if (!json_is_object(value)) {
        return "is not an object";
    }
    json_t *object = (json_t *)value; /* jansson's iterators take no const */
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *text = json_string_value(json_object_iter_value(at));
        if (!text) {
            return "has a value that is not text";
        }
        rp_facts_add(facts, json_object_iter_key(at), text);
    }
    return NULL;
}

static const char *read_member(const json_t *value, rp_field_kind kind, void *member) {
    static const char not_a_count[] = "is not a whole number in range";
    switch (kind) {
    case RP_FIELD_TEXT:
        return read_text(value, member);
    case RP_FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value) ? NULL : "is not true or false";
    case RP_FIELD_U32:
        *(uint32_t *)member = (uint32_t)json_integer_value(value);
        return is_count(value, UINT32_MAX) ? NULL : not_a_count;
    case RP_FIELD_U64:
        *(uint64_t *)member = (uint64_t)json_integer_value(value);
        return is_count(value, UINT64_MAX) ? NULL : not_a_count;
    case RP_FIELD_SIZE:
        *(size_t *)member = (size_t)json_integer_value(value);
        return is_count(value, SIZE_MAX) ? NULL : not_a_count;
    case RP_FIELD_HASH:
        return read_hash(value, member);
    case RP_FIELD_AMOUNT:
    case RP_FIELD_DIFFERENCE:
        return read_amount(value, kind == RP_FIELD_DIFFERENCE, member);
    case RP_FIELD_SECONDS:
        *(double *)member = json_number_value(value);
        return json_number_value(value) > 0 ? NULL : "is not a positive number";
    case RP_FIELD_ROLE:
        return read_role(value, member);
    case RP_FIELD_FACTS:
        return read_facts(value, member);
    }
    return NULL;
}

bool rp_read_field(const json_t *value, const rp_field *field, void *record, sc_error *error) {
    const char *fault =
        value ? read_member(value, field->kind, (char *)record + field->offset) : "is missing";
    return !fault || sc_fail(error, "%s %s", field->name, fault);
}

bool rp_read_fields(const json_t *object, const rp_field *fields, void *record, sc_error *error) {
    for (const rp_field *field = fields; field->name; field++) {
        if (!rp_read_field(json_object_get(object, field->name), field, record, error)) {
            return false;
        }
    }
    return true;
}

bool rp_make_records(const json_t *object, const char *key, size_t size, rp_records *records,
                     sc_error *error) {
    const json_t *array = json_object_get(object, key);
    *records = (rp_records){0};
    if (!json_is_array(array)) {
        return sc_fail(error, "%s is %s", key, array ? "not a list" : "missing");
    }
    records->items = sc_alloc(json_array_size(array), size);
    records->count = json_array_size(array);
    return true;
}

bool rp_read_columns(const json_t *object, const char *key, const rp_field *fields, size_t size,
                     rp_records *records, sc_error *error) {
    const json_t *columns = json_object_get(object, key);
    if (!rp_make_records(columns, fields[0].name, size, records, error)) {
        return rp_fail_inside(error, key, SIZE_MAX);
    }
    for (const rp_field *field = fields; field->name; field++) {
        const json_t *column = json_object_get(columns, field->name);
        if (!json_is_array(column) || json_array_size(column) != records->count) {
            return sc_fail(error, "%s.%s is not a list of %zu values, as %s is", key, field->name,
                           records->count, fields[0].name);
        }
        for (size_t i = 0; i < records->count; i++) {
            void *record = (char *)records->items + i * size;
            if (!rp_read_field(json_array_get(column, i), field, record, error)) {
                return rp_fail_inside(error, key, i);
            }
        }
    }
    return true;
}
