/* Reads pool sizes back from tuning.csv or warm_hints.json. */
#ifndef REPORTS_TUNING_FILE_H
#define REPORTS_TUNING_FILE_H

#include <scenarios/base.h>

#include <stddef.h>
#include <stdint.h>

/* What a spawn does once a type's cap is reached. */
typedef enum rp_at_cap {
    RP_AT_CAP_UNDECLARED,
    RP_AT_CAP_SKIP,
    RP_AT_CAP_REPLACE_OLDEST
} rp_at_cap;

/* skip or replace_oldest; otherwise NULL. */
const char *rp_at_cap_name(rp_at_cap at_cap);

typedef struct rp_tuning_row {
    char *scenario; /* empty if the file names none */
    char *type;
    char *site;     /* empty unless the file gives a call site */
    char *verdict;  /* as rp_verdict_name gives it, or empty */
    char *strategy; /* empty if not given */
    uint32_t object_size, initial, growth_step, max, max_live, peak_live; /* 0 if not given */
    rp_at_cap at_cap;
    /* Only tuning.csv has these. The numbers are NAN if not given, and of a frame. */
    char *best_malloc;
    double spawns_per_frame, saved_us, saved_over_best_us;
} rp_tuning_row;

/* Start from a zeroed one with its path, and free it on failure too. */
typedef struct rp_tuning_file {
    const char *path;    /* borrowed, for messages */
    rp_tuning_row *rows; /* in order of scenario, then of type */
    size_t row_count;
} rp_tuning_file;

/* The content decides the format. */
bool rp_read_tuning_file(FILE *stream, rp_tuning_file *file, sc_error *error);
void rp_tuning_file_free(rp_tuning_file *file);

#endif
