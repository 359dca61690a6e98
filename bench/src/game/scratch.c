#include "game/scratch.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool pb_scratch_open(pb_scratch *scratch) {
    scratch->file = tmpfile();
    if (scratch->file == NULL) {
        return pb_error("cannot create a temporary file: %s", strerror(errno));
    }
    const int descriptor = fileno(scratch->file);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    snprintf(scratch->path, sizeof scratch->path, "/proc/%d/fd/%d", (int)getpid(), descriptor);
    return true;
}

void pb_scratch_close(pb_scratch *scratch) {
    if (scratch->file != NULL) {
        fclose(scratch->file);
        scratch->file = NULL;
    }
}

bool pb_scratch_start(pb_family *family, const char *const *argv, const char *const *environment,
                      const cpu_set_t *cores, const pb_scratch *errors) {
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    const pb_process_desc desc = {.argv = argv,
                                  .environment = environment,
                                  .redirects = {{nowhere, STDIN_FILENO},
                                                {nowhere, STDOUT_FILENO},
                                                {fileno(errors->file), STDERR_FILENO}},
                                  .redirect_count = 3,
                                  .cores = cores};
    const bool started = pb_family_start(family, &desc);
    close(nowhere);
    return started;
}

char *pb_scratch_end(const pb_scratch *errors) {
    char text[800];
    const int descriptor = fileno(errors->file);
    const off_t size = lseek(descriptor, 0, SEEK_END);
    const off_t start = size >= (off_t)sizeof text ? size - (off_t)sizeof text + 1 : 0;
    ssize_t length = pread(descriptor, text, sizeof text - 1, start);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ') {
        length--;
    }
    for (ssize_t i = 0; i < length; i++) {
        text[i] = (char)(text[i] == '\n' || text[i] == '\0' ? '|' : text[i]);
    }
    return length <= 0 ? sc_copy_text("it wrote no error output")
                       : sc_format("%sits error output: %.*s", start > 0 ? "the end of " : "",
                                   (int)length, text);
}
