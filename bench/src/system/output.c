#include "system/output.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct pending_file {
    struct pending_file *next;
    FILE *stream;
    char *path;
    char *temporary_path; /* NULL for a device or pipe, which is written in place */
} pending_file;

/* Global because the signal handler needs it. Changed only with those signals held. */
static pending_file *pending;
static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

static struct stat *inputs;
static size_t input_count;

static sigset_t hold_signals(void) {
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < SC_COUNT(ending_signals); i++) {
        sigaddset(&held, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

/* Drops every started file. */
static void discard(void) {
    sigset_t before = hold_signals();
    while (pending) {
        pending_file *file = pending;
        pending = file->next;
        fclose(file->stream);
        if (file->temporary_path) {
            unlink(file->temporary_path);
        }
        free(file->temporary_path);
        free(file->path);
        free(file);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void remove_files_and_end(int number) {
    for (const pending_file *file = pending; file; file = file->next) {
        if (file->temporary_path) {
            unlink(file->temporary_path);
        }
    }
    raise(number);
}

static void arrange_cleanup(void) {
    static bool arranged;
    if (arranged) {
        return;
    }
    arranged = true;
    atexit(discard);
    struct sigaction cleanup = {.sa_handler = remove_files_and_end, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < SC_COUNT(ending_signals); i++) {
        struct sigaction current;
        if (sigaction(ending_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
            sigaction(ending_signals[i], &cleanup, NULL);
        }
    }
}

static FILE *open_temporary(char *path_template) {
    int descriptor = mkostemp(path_template, O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    return fdopen(descriptor, "w");
}

FILE *pb_output_open(const char *folder, const char *name) {
    arrange_cleanup();
    pending_file file = {.path = folder ? sc_format("%s/%s", folder, name) : sc_copy_text(name)};
    sigset_t before = hold_signals();
    struct stat existing;
    if (stat(file.path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        file.stream = fopen(file.path, "we");
    } else {
        char *link_target = realpath(file.path, NULL);
        if (link_target) {
            free(file.path);
            file.path = link_target;
        }
        file.temporary_path = sc_format("%s.XXXXXX", file.path);
        file.stream = open_temporary(file.temporary_path);
    }
    if (file.stream) {
        file.next = pending;
        pending = memcpy(sc_alloc(1, sizeof file), &file, sizeof file);
    } else {
        pb_error("cannot write %s: %s", file.path, strerror(errno));
        free(file.path);
        free(file.temporary_path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return file.stream;
}

void pb_output_spare(FILE *input) {
    struct stat file;
    if (fstat(fileno(input), &file) == 0) {
        SC_APPEND(inputs, input_count) = file;
    }
}

static bool is_input(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return false;
    }
    for (size_t i = 0; i < input_count; i++) {
        if (inputs[i].st_dev == file.st_dev && inputs[i].st_ino == file.st_ino) {
            return true;
        }
    }
    return false;
}

static bool have_same_bytes(const char *path, const char *other_path) {
    FILE *files[] = {fopen(path, "rbe"), fopen(other_path, "rbe")};
    bool same = files[0] != NULL && files[1] != NULL;
    for (int byte = 0; same && byte != EOF;) {
        byte = getc_unlocked(files[0]);
        same = byte == getc_unlocked(files[1]);
    }
    for (size_t i = 0; i < SC_COUNT(files); i++) {
        if (files[i] != NULL) {
            fclose(files[i]);
        }
    }
    return same;
}

static bool would_change_input(const pending_file *file) {
    return file->temporary_path != NULL && is_input(file->path) &&
           !have_same_bytes(file->path, file->temporary_path);
}

bool pb_output_commit(void) {
    sigset_t before = hold_signals();
    bool written = true;
    for (pending_file *file = pending; file && written; file = file->next) {
        errno = 0;
        if (fflush(file->stream) != 0 || ferror(file->stream) ||
            (file->temporary_path && fsync(fileno(file->stream)) != 0 && errno != EINVAL)) {
            written = pb_error("cannot write %s: %s", file->path,
                               errno ? strerror(errno) : "a write failed; is the disk full?");
        } else if (would_change_input(file)) {
            written = pb_error("%s is this command's input, so it is kept and nothing is written; "
                               "choose another place for the output",
                               file->path);
        }
    }
    for (pending_file *file = pending; file && written; file = file->next) {
        if (file->temporary_path && rename(file->temporary_path, file->path) != 0) {
            written = pb_error("cannot replace %s: %s", file->path, strerror(errno));
        }
    }
    discard();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return written;
}

static bool open_failed;

FILE *pb_output_open_in(void *folder, const char *name) {
    FILE *out = pb_output_open(folder, name);
    open_failed = out == NULL;
    return out;
}

static bool a_write_failed(void) {
    for (const pending_file *file = pending; file; file = file->next) {
        if (ferror(file->stream)) {
            return true;
        }
    }
    return false;
}

bool pb_output_finish(bool written) {
    if (written || a_write_failed()) {
        return pb_output_commit(); /* which names the cause of a failed write */
    }
    if (!open_failed) {
        pb_error("the files could not be put together, so the earlier ones are kept");
    }
    discard();
    return false;
}

bool pb_output_prepare(const char *folder) {
    if (!*folder) {
        return pb_error("the output folder's name is empty");
    }
    char *probe = sc_format("%s/.poolbench.XXXXXX", folder);
    int cause = 0;
    for (char *slash = strchr(probe + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(probe, 0777) == 0 || errno == EEXIST) {
            cause = 0;
        } else if (cause == 0) {
            cause = errno; /* the first folder that cannot be made explains those below it */
        }
        *slash = '/';
    }
    int descriptor = mkstemp(probe);
    if (descriptor < 0) {
        pb_error("cannot write to the folder %s: %s", folder, strerror(cause ? cause : errno));
    } else {
        close(descriptor);
        unlink(probe);
    }
    free(probe);
    return descriptor >= 0;
}
