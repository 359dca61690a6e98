#include "allocators/scratch.h"

#include "system/message.h"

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

pid_t pb_scratch_start(const char *const *argv, const char *const *environment,
                       const pb_scratch *errors) {
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    const pb_process_desc desc = {.argv = argv,
                                  .environment = environment,
                                  .redirects = {{nowhere, STDIN_FILENO},
                                                {nowhere, STDOUT_FILENO},
                                                {fileno(errors->file), STDERR_FILENO}},
                                  .redirect_count = 3};
    const pid_t child = pb_process_start(&desc);
    close(nowhere);
    return child;
}

void pb_scratch_show_end(const pb_scratch *errors) {
    char text[4096];
    const int descriptor = fileno(errors->file);
    const off_t size = lseek(descriptor, 0, SEEK_END);
    const off_t start = size >= (off_t)sizeof text ? size - (off_t)sizeof text + 1 : 0;
    const ssize_t length = pread(descriptor, text, sizeof text - 1, start);
    if (length <= 0) {
        pb_notice("it wrote no error output");
        return;
    }
    for (char *zero = text; (zero = memchr(zero, 0, (size_t)(text + length - zero))) != NULL;) {
        *zero = '\n';
    }
    text[length] = '\0';
    pb_notice(start > 0 ? "the end of its error output:" : "its error output:");
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (line[strspn(line, " ")] != '\0') {
            pb_notice("  %s", line);
        }
    }
}
