#include "game/scratch.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes the descriptor over. It may be -1, with errno set. */
static bool open_stream(pb_scratch *scratch, int descriptor) {
    scratch->file = descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
    if (scratch->file == NULL) {
        return pb_error("cannot create a temporary file: %s", strerror(errno));
    }
    return true;
}

static bool open_unnamed(pb_scratch *scratch, int descriptor) {
    *scratch = (pb_scratch){0};
    snprintf(scratch->path, sizeof scratch->path, "/proc/%d/fd/%d", (int)getpid(), descriptor);
    snprintf(scratch->our_path, sizeof scratch->our_path, "%s", scratch->path);
    return open_stream(scratch, descriptor);
}

bool pb_scratch_open(pb_scratch *scratch) {
    FILE *file = tmpfile();
    const bool opened =
        open_unnamed(scratch, file != NULL ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1);
    if (file != NULL) {
        fclose(file);
    }
    return opened;
}

bool pb_scratch_open_for(pb_scratch *scratch, const pb_view *view) {
    if (view == NULL) {
        return open_unnamed(scratch, memfd_create("poolbench", MFD_CLOEXEC));
    }
    *scratch = (pb_scratch){.named = true};
    snprintf(scratch->our_path, sizeof scratch->our_path, "%s/XXXXXX", pb_view_shared(view));
    const int descriptor = mkostemp(scratch->our_path, O_CLOEXEC);
    snprintf(scratch->path, sizeof scratch->path, PB_VIEW_SHARED "%s",
             strrchr(scratch->our_path, '/'));
    if (descriptor >= 0) {
        fchmod(descriptor, DEFFILEMODE); /* only the view reaches it, as whichever user */
    }
    return open_stream(scratch, descriptor);
}

void pb_scratch_close(pb_scratch *scratch) {
    if (scratch->file == NULL) {
        return;
    }
    fclose(scratch->file);
    scratch->file = NULL;
    if (scratch->named) {
        unlink(scratch->our_path);
    }
}

bool pb_scratch_start(pb_family *family, const char *const *argv, const char *const *environment,
                      const cpu_set_t *cores, pb_view_use view, const pb_scratch *errors) {
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    const pb_process_desc desc = {.argv = argv,
                                  .environment = environment,
                                  .redirects = {{nowhere, STDIN_FILENO},
                                                {nowhere, STDOUT_FILENO},
                                                {fileno(errors->file), STDERR_FILENO}},
                                  .redirect_count = 3,
                                  .cores = cores};
    const bool started = pb_family_start(family, &desc, view);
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
