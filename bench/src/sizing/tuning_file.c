#include "sizing/tuning_file.h"

#include "system/message.h"
#include "system/output.h"

#include <errno.h>
#include <string.h>

static bool read_file(const char *path, bool is_spared, rp_tuning_file *file) {
    *file = (rp_tuning_file){.path = path};
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return pb_error("cannot open %s: %s", path, strerror(errno));
    }
    if (is_spared) {
        pb_output_spare(stream);
    }
    sc_error error;
    const bool good = rp_read_tuning_file(stream, file, &error);
    fclose(stream);
    if (!good) {
        return pb_error("%s", error.message);
    }
    return true;
}

bool pb_tuning_file_read(const char *path, rp_tuning_file *file) {
    if (!read_file(path, true, file)) {
        return false;
    }
    return file->row_count > 0 || pb_error("%s lists no pools", path);
}

bool pb_tuning_file_read_advice(const char *path, rp_tuning_file *file) {
    return read_file(path, true, file);
}

bool pb_tuning_file_read_to_update(const char *path, rp_tuning_file *file) {
    return read_file(path, false, file);
}
