#include "record/destination.h"

#include "system/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool pb_destination_open(pb_destination *destination, const char *path) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    *destination = (pb_destination){.path = path, .created = descriptor >= 0};
    if (descriptor < 0 && errno == EEXIST) {
        descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    }
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0) {
        return pb_error("cannot write %s: %s", path, strerror(errno));
    }
    /* A file system without locks is no reason to refuse. */
    if (S_ISREG(file.st_mode) && flock(descriptor, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK) {
        close(descriptor);
        return pb_error("another recording is being written to %s; give -o another file", path);
    }
    destination->descriptor = descriptor;
    destination->keeps_earlier = S_ISREG(file.st_mode) && file.st_size > 0;
    int first = destination->keeps_earlier ? memfd_create("recording", MFD_CLOEXEC)
                                           : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    destination->stream = first >= 0 ? fdopen(first, "wb") : NULL;
    if (destination->stream == NULL) {
        return pb_error("cannot write %s: %s", path, strerror(errno));
    }
    return true;
}

/* Gives 0, or else an error number and leaves the earlier content as it was. */
static int reserve_room(const pb_destination *destination) {
    if (fflush(destination->stream) != 0) {
        return errno;
    }
    if (ferror(destination->stream)) {
        return EIO;
    }
    struct stat earlier;
    if (fstat(destination->descriptor, &earlier) != 0) {
        return errno;
    }
    const off_t bytes = ftello(destination->stream);
    if (bytes <= earlier.st_size) {
        return 0;
    }
    const int error =
        posix_fallocate(destination->descriptor, earlier.st_size, bytes - earlier.st_size);
    if (error != 0 && ftruncate(destination->descriptor, earlier.st_size) != 0) {
        return errno;
    }
    return error;
}

/* Gives false with errno set. */
static bool move_to_file(pb_destination *destination) {
    const int memory = fileno(destination->stream);
    off_t offset = 0;
    ssize_t sent = 1;
    while (sent > 0) {
        sent = sendfile(destination->descriptor, memory, &offset, 1 << 30);
    }
    if (sent < 0 || ftruncate(destination->descriptor, offset) != 0) {
        return false;
    }
    return dup3(destination->descriptor, memory, O_CLOEXEC) >= 0;
}

void pb_destination_commit(pb_destination *destination) {
    if (!destination->keeps_earlier || destination->error != 0) {
        return;
    }
    destination->error = reserve_room(destination);
    if (destination->error != 0) {
        return;
    }
    destination->keeps_earlier = false;
    if (!move_to_file(destination)) {
        destination->error = errno;
    }
}

bool pb_destination_close(pb_destination *destination, bool wanted) {
    if (destination->created && !wanted) {
        unlink(destination->path);
    }
    if (fclose(destination->stream) != 0 && destination->error == 0) {
        destination->error = errno;
    }
    close(destination->descriptor);
    errno = destination->error;
    return destination->error == 0;
}
