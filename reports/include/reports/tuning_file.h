/* Reads pool sizes back from tuning.csv or warm_hints.json. */
#ifndef REPORTS_TUNING_FILE_H
#define REPORTS_TUNING_FILE_H

#include <reports/error.h>

#include <stddef.h>
#include <stdint.h>

typedef struct rp_tuning_row {
    char *scenario; /* empty if the file names none */
    char *type;
    char *site;                                 /* empty unless the file gives a call site */
    char *verdict;                              /* as rp_verdict_name gives it, or empty */
    uint32_t object_size, initial, growth_step; /* 0 if not given */
    /* Only tuning.csv has these. The numbers are NAN if not given, and of a frame. */
    char *best_malloc;
    uint32_t max, max_live; /* 0 if not given */
    double spawns_per_frame, saved_us, saved_over_best_us;
} rp_tuning_row;

/* Start from a zeroed one with its path, and free it on failure too. */
typedef struct rp_tuning_file {
    const char *path;    /* borrowed, for messages */
    rp_tuning_row *rows; /* in order of scenario, then of type */
    size_t row_count;
} rp_tuning_file;

/* A table's cells, however a spreadsheet has saved them. The calls are those of
 * <scenarios/sheet.h>; whoever supplies them also learns of their failures. */
typedef struct rp_sheet {
    void *context;
    bool (*find_columns)(void *context, const char *const *names, size_t required);
    bool (*next)(void *context);
    char *(*text)(void *context, size_t column);
    bool (*count)(void *context, size_t column, uint32_t *value);
    void (*real)(void *context, size_t column, double *value);
} rp_sheet;

bool rp_read_tuning_csv(rp_sheet sheet, rp_tuning_file *file, rp_error *error);
bool rp_read_warm_hints(const char *text, size_t length, rp_tuning_file *file, rp_error *error);
void rp_tuning_file_free(rp_tuning_file *file);

#endif
