#include "tune/tuning_file.h"

#include "system/message.h"

#include <scenarios/sheet.h>

#include <errno.h>
#include <string.h>

enum {
    MOST_JSON_BYTES = 256 << 20
};

typedef struct reader {
    sc_sheet *sheet;
    bool lacks_header;
} reader;

static bool find_columns(void *context, const char *const *names, size_t required) {
    reader *own = context;
    own->lacks_header = !sc_sheet_find_columns(own->sheet, names, required);
    return !own->lacks_header;
}

static bool next_row(void *context) {
    return sc_sheet_next(((reader *)context)->sheet);
}

static char *text_at(void *context, size_t column) {
    return sc_sheet_text(((reader *)context)->sheet, column);
}

static bool count_at(void *context, size_t column, uint32_t *value) {
    return sc_sheet_count(((reader *)context)->sheet, column, value);
}

static void real_at(void *context, size_t column, double *value) {
    sc_sheet_real(((reader *)context)->sheet, column, value);
}

bool pb_tuning_file_parse(FILE *stream, rp_tuning_file *file, rp_error *error) {
    sc_error cause;
    reader own = {.sheet = sc_sheet_open(stream, file->path, &cause)};
    if (own.sheet == NULL) {
        return rp_fail(error, "%s", cause.message);
    }
    size_t length = 0;
    const char *json = sc_sheet_other_text(own.sheet, '{', MOST_JSON_BYTES, &length);
    const rp_sheet cells = {&own, find_columns, next_row, text_at, count_at, real_at};
    const bool good = json != NULL ? rp_read_warm_hints(json, length, file, error)
                                   : rp_read_tuning_csv(cells, file, error);
    return sc_sheet_close(own.sheet)
               ? good
               : rp_fail(
                     error, "%s%s", cause.message,
                     own.lacks_header
                         ? "; --tuning takes a tuning.csv, or a warm_hints.json that starts with {"
                         : "");
}

bool pb_tuning_file_read(const char *path, rp_tuning_file *file) {
    *file = (rp_tuning_file){.path = path};
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return pb_error("cannot open %s: %s", path, strerror(errno));
    }
    rp_error error;
    const bool good = pb_tuning_file_parse(stream, file, &error);
    fclose(stream);
    return good || pb_error("%s", error.message);
}
