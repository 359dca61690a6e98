/* The plain fields of each record, listed once for both the writer and the reader. */
#ifndef REPORTS_JSON_FIELDS_H
#define REPORTS_JSON_FIELDS_H

#include <reports/results.h>

#define RP_FORMAT_NAME "poolbench-results"

/* Far beyond any real time or size, and small enough that sums and products stay finite. */
#define RP_LARGEST_AMOUNT 1e18

typedef enum rp_field_kind {
    RP_FIELD_TEXT,       /* char *; NULL is stored as empty */
    RP_FIELD_FLAG,       /* bool */
    RP_FIELD_U32,        /* uint32_t */
    RP_FIELD_U64,        /* uint64_t */
    RP_FIELD_SIZE,       /* size_t */
    RP_FIELD_HASH,       /* uint64_t, as 16 hexadecimal digits: JSON numbers hold only 53 bits */
    RP_FIELD_AMOUNT,     /* double, as a whole number that is not negative; NAN is null */
    RP_FIELD_DIFFERENCE, /* the same, less a baseline, so that it may be negative */
    RP_FIELD_SECONDS,    /* double, exactly */
    RP_FIELD_ROLE,       /* rp_role, by name */
    RP_FIELD_FACTS       /* rp_facts, as an object */
} rp_field_kind;

/* A list of fields ends with a zeroed entry. */
typedef struct rp_field {
    const char *name;
    rp_field_kind kind;
    size_t offset;
} rp_field;

extern const rp_field rp_results_fields[];
extern const rp_field rp_scenario_fields[];
extern const rp_field rp_type_fields[];
extern const rp_field rp_omission_fields[];
extern const rp_field rp_entrant_fields[];
extern const rp_field rp_round_fields[];
extern const rp_field rp_memory_fields[];
extern const rp_field rp_memory_sample_fields[];

#endif
