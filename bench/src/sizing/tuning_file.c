#include "sizing/tuning_file.h"

#include "system/message.h"

#include <errno.h>
#include <string.h>

bool pb_tuning_file_read(const char *path, rp_tuning_file *file) {
    *file = (rp_tuning_file){.path = path};
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return pb_error("cannot open %s: %s", path, strerror(errno));
    }
    sc_error error;
    const bool good = rp_read_tuning_file(stream, file, &error);
    fclose(stream);
    if (!good) {
        return pb_error("%s", error.message);
    }
    return true;
}
